package access

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"github.com/go-json-experiment/json"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This annotation of the Cluster is a stored format: see docs/stored-format.md.
const annotationRecord = v1alpha1.Group + "/access"

// A record is an annotation of the Cluster that describes its logins. It is applied in the same write as the
// server argument and the mount that Entries returns, and so shows that we added them, and not a user. The record
// also lets a plan compare grants without reading a Secret.
type record struct {
	Enabled   bool             `json:"enabled"`
	Grants    []v1alpha1.Grant `json:"grants,omitempty"`
	Withdrawn []v1alpha1.Grant `json:"withdrawn,omitempty"`

	// Providers holds a digest of each provider's settings, by name.
	Providers map[v1alpha1.Name]string `json:"providers,omitempty"`
}

func recordOf(a *model.Access) record {
	r := record{Enabled: a.Enabled, Grants: a.Grants, Withdrawn: a.Withdrawn, Providers: map[v1alpha1.Name]string{}}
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
func IsOn(o *state.Observed) bool {
	cluster := o.Cluster.Object
	return cluster != nil && authconfig.HasArgument(cluster.Spec) &&
		(cluster.Annotations[annotationRecord] != "" || o.AccessSecret.Ownership == state.Composed)
}

// readRecord returns an empty record if there is none, so every grant is then new.
func readRecord(o *state.Observed) (r record) {
	if cluster := o.Cluster.Object; cluster != nil {
		_ = json.Unmarshal([]byte(cluster.Annotations[annotationRecord]), &r)
	}
	return r
}

// WasApplied reports whether the last edit that the Cluster accepted had a grant.
func WasApplied(o *state.Observed, g v1alpha1.Grant) bool {
	r := readRecord(o)
	return slices.Contains(r.Grants, g) || slices.Contains(r.Withdrawn, g)
}

// Changes is what an edit does to the logins, for a plan.
type Changes struct {
	// WasEnabled is whether the XR that was last applied had spec.access.
	WasEnabled bool

	// Lines has a line for each grant that is added or removed, and for each provider that is edited.
	Lines []string
}

// Compare returns how the wanted logins differ from the logins that are recorded on the existing Cluster.
func Compare(o *state.Observed, wanted *model.Access) Changes {
	before, after := readRecord(o), recordOf(wanted)
	lines := slices.Concat(
		describeMissing("add grant", after.Grants, before.Grants),
		describeMissing("remove grant", before.Grants, after.Grants))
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
		if subject := authconfig.SubjectOf(g); !slices.Contains(others, g) {
			lines = append(lines, fmt.Sprintf("%s: %s %q, %s", verb, strings.ToLower(subject.Kind), subject.Name,
				report.Word(cmp.Or(string(g.Role), "login-only"))))
		}
	}
	return lines
}
