package render

import (
	"cmp"
	"fmt"

	extv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A choice is what an XR says of its Composition.
type choice struct {
	CompositionRef              xpv2.Reference       `json:"compositionRef"`
	CompositionRevisionRef      xpv2.Reference       `json:"compositionRevisionRef"`
	CompositionRevisionSelector metav1.LabelSelector `json:"compositionRevisionSelector"`
	CompositionUpdatePolicy     xpv2.UpdatePolicy    `json:"compositionUpdatePolicy"`
}

func (c *choice) pinned() bool {
	return c.CompositionUpdatePolicy == xpv2.UpdateManual && c.CompositionRevisionRef.Name != ""
}

func (c *choice) selects(composition string, has labels.Set) bool {
	return cmp.Or(c.CompositionRef.Name, composition) == composition &&
		labels.SelectorFromSet(c.CompositionRevisionSelector.MatchLabels).Matches(has)
}

// stepFor returns the step that would compose an XR, or nil if that is not known. Crossplane
// takes the revision that the XR is pinned to, or else the newest that it selects. The
// given Composition counts as newer than any.
func (in *inputs) stepFor(xr *composite) (*step, error) {
	c, given := fields.As[choice](xr.crossplaneSettings()), in.step.place != ""
	name := in.step.composition
	if in.step.bare {
		name = c.CompositionRef.Name
	}
	if given && !c.pinned() && c.selects(name, in.step.labels) {
		return in.step, nil
	}
	if revision, found := in.revisionFor(&c); found {
		steps, err := stepsOf(revision, func(string) {})
		if err == nil && len(steps) != 1 {
			err = fmt.Errorf("its revision %s does not use this function once; leave the XR out",
				report.Word(revision.GetName()))
		}
		if err != nil {
			return nil, err
		}
		return steps[0], nil
	}

	// With no revision to go by, what is given stands for the Composition that the XR follows now.
	before := fields.As[choice](fields.Get[any](xr.live, "spec", "crossplane"))
	moves := xr.live != nil && (before.pinned() != c.pinned() || before.CompositionRef.Name != c.CompositionRef.Name)
	if moves || (given && (c.pinned() || len(c.CompositionRevisionSelector.MatchLabels) > 0)) {
		return nil, nil //nolint:nilnil // It is no error not to know.
	}
	return in.step, nil
}

func (in *inputs) revisionFor(c *choice) (newest manifest.Document, found bool) {
	if c.pinned() || c.CompositionRef.Name == "" {
		newest, found = in.revisions[c.CompositionRevisionRef.Name]
		return newest, found
	}
	number := func(d manifest.Document) float64 { return fields.Get[float64](d.Object, "spec", "revision") }
	for _, d := range in.revisions {
		selected := c.selects(label(d.Unstructured, extv1.LabelCompositionName), d.GetLabels())
		if selected && (!found || number(d) > number(newest)) {
			newest, found = d, true
		}
	}
	return newest, found
}
