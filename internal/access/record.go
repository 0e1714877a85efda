package access

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This annotation of the Cluster is a stored format: see docs/stored-format.md.
const annotationRecord = v1alpha1.Group + "/access"

// A record goes out in one write with our entries of the Cluster's spec. It tells those entries from the
// same entries written by hand, and lets a plan compare grants without reading a Secret.
type record struct {
	Enabled bool             `json:"enabled"`
	Grants  []v1alpha1.Grant `json:"grants,omitempty"`

	// Providers holds a digest of each provider's settings, by name.
	Providers map[v1alpha1.Name]string `json:"providers,omitempty"`
}

func recordOf(a *model.Access) record {
	r := record{Enabled: a.Enabled, Grants: a.Grants, Providers: map[v1alpha1.Name]string{}}
	for _, p := range a.Providers {
		text, _ := json.Marshal(p, json.Deterministic(true)) // Checked text always encodes.
		sum := sha256.Sum256(text)
		r.Providers[p.Name] = hex.EncodeToString(sum[:8])
	}
	return r
}

// Annotations returns the record for a Cluster, if the Cluster is sent our entries.
func Annotations(wanted *model.Blueprint) map[string]string {
	if wanted.AddedEntries == nil {
		return nil
	}
	text, _ := json.Marshal(recordOf(wanted.Access), json.Deterministic(true)) // Checked text always encodes.
	return map[string]string{annotationRecord: string(text)}
}

// IsOn reports whether the existing Cluster has our entries. If someone has removed the record,
// the composed Secret still shows that the entries are ours.
func IsOn(o *model.Observed) bool {
	cluster := o.Cluster.Object
	return cluster != nil && slices.Contains(argumentsOf(cluster.Spec), serverArgument) &&
		(cluster.Annotations[annotationRecord] != "" || o.AccessSecret.Ownership == model.Composed)
}

// Changes is what an edit does to the logins, for a plan.
type Changes struct {
	// WasEnabled is whether the XR that was last applied had spec.access.
	WasEnabled bool

	// Lines has a line for each grant that is added or removed, and for each provider that is edited.
	Lines []string
}

// Compare holds the wanted logins against the existing Cluster's record.
func Compare(o *model.Observed, wanted *model.Access) Changes {
	var before record
	if cluster := o.Cluster.Object; cluster != nil {
		_ = json.Unmarshal([]byte(cluster.Annotations[annotationRecord]), &before) // With no record, every grant is new.
	}
	after := recordOf(wanted)
	lines := slices.Concat(
		describeMissing("add grant", after.Grants, before.Grants), describeMissing("remove grant", before.Grants, after.Grants))
	for _, p := range wanted.Providers {
		if digest, found := before.Providers[p.Name]; found && digest != after.Providers[p.Name] {
			lines = append(lines, "change identity provider "+report.Word(string(p.Name)))
		}
	}
	return Changes{WasEnabled: before.Enabled, Lines: lines}
}

// describeMissing returns a line for each grant that some other grants lack.
func describeMissing(verb string, grants, others []v1alpha1.Grant) []string {
	var lines []string
	for _, g := range grants {
		if subject := subjectOf(g); !slices.Contains(others, g) {
			lines = append(lines, fmt.Sprintf("%s: %s %q, %s", verb, strings.ToLower(subject.Kind), subject.Name,
				report.Word(cmp.Or(string(g.Role), "login-only"))))
		}
	}
	return lines
}
