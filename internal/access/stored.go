package access

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// These annotations are a stored format: see docs/stored-format.md.
const (
	// annotationGrants is on the Secret, and has a digest of each grant that the Secret admits.
	annotationGrants = v1alpha1.Group + "/grants"

	// annotationFormat3 is on a Cluster of format 3.
	annotationFormat3 = v1alpha1.Group + "/access"
)

func digestOf[T any](value T) string {
	const digits = 16
	text, _ := json.Marshal(value, json.Deterministic(true)) // Checked text always encodes.
	return model.Hash(text)[:digits]
}

func fingerprints(grants []v1alpha1.Grant) string {
	digests := make([]string, len(grants))
	for i, g := range grants {
		digests[i] = digestOf(g)
	}
	return strings.Join(digests, ",")
}

// AsLastSent withdraws each grant that the existing Secret does not admit. If a reconcile has written the
// Secret but not the Cluster, the record still has a grant that is revoked, and a hold must not bring that grant back.
func AsLastSent(o *state.Observed, held *model.Access) *model.Access {
	if o.AccessSecret.Object == nil {
		return held
	}
	admitted, isKnown := o.AccessSecret.Object.Annotations[annotationGrants]
	given := slices.Clone(held.Given)
	for i, g := range given {
		given[i].Withdrawn = g.Withdrawn || (isKnown && !strings.Contains(admitted, digestOf(g.Grant)))
	}
	return model.NewAccess(held.Enabled, given, held.Providers)
}

// format3 is what a Cluster of format 3 says of its logins.
type format3 struct {
	Enabled   bool             `json:"enabled"`
	Grants    []v1alpha1.Grant `json:"grants"`
	Withdrawn []v1alpha1.Grant `json:"withdrawn"`

	// Providers holds a digest of each provider's settings, by name.
	Providers map[v1alpha1.Name]string `json:"providers"`
}

func readFormat3(o *state.Observed) format3 {
	stored := format3{Providers: map[v1alpha1.Name]string{}}
	if cluster := o.Cluster.Object; cluster != nil {
		_ = json.Unmarshal([]byte(cluster.Annotations[annotationFormat3]), &stored) // Garbled text counts as none.
	}
	return stored
}

// Provisional returns the logins of an existing Cluster that has no trusted record, or nil. An XR can write our
// server argument too, so the argument counts only beside another sign that we added it. claimed is such a sign.
func Provisional(o *state.Observed, claimed bool) *model.Access {
	cluster := o.Cluster.Object
	isFormat3 := cluster.Annotations[annotationFormat3] != ""
	hasSecret := o.AccessSecret.Object != nil && isOurs(o, o.AccessSecret.Object)
	if !authconfig.HasArgument(cluster.Spec) || (!claimed && !isFormat3 && !hasSecret) {
		return nil
	}
	stored := readFormat3(o)
	if !isFormat3 {
		// Any of the XR's grants may run. To refuse a grant whose provider is gone would keep that grant working.
		stored.Withdrawn = fields.As[[]v1alpha1.Grant](fields.Get[any](o.XR.Written, "spec", "access", "grants"))
	}
	return &model.Access{Enabled: stored.Enabled, Grants: stored.Grants, Withdrawn: stored.Withdrawn}
}
