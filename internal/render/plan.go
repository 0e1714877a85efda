package render

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	extv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/plan"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const formatPlan = "plan"

// ErrFailOn is the error of a plan that has an effect which Options.FailOn lists.
var ErrFailOn = errors.New("the plan has what --fail-on lists")

// plan prints each XR's plan, and returns the verdict of --fail-on.
func (in *inputs) plan(p *printer, opts *Options) error {
	var plans []plan.Plan
	for _, xr := range in.xrs {
		one, err := in.planOf(xr)
		if err != nil {
			in.refuse(xr, err)
		} else {
			plans = append(plans, one)
		}
	}
	if opts.Prune {
		for _, d := range in.unlisted {
			plans = append(plans, plan.Prune(readXR(d)))
		}
	}
	for _, one := range plans {
		p.add("", "\n", one.Text)
	}
	plans = append(plans, slices.Repeat([]plan.Plan{{Outcome: plan.Refused}}, len(in.refusals))...)
	if len(plans) > 1 {
		p.add("", "\n", plan.Totals(plans))
	}

	unknown := slices.ContainsFunc(plans, func(p plan.Plan) bool { return p.Outcome == plan.NotPlanned })
	if unknown && len(opts.FailOn) > 0 {
		return errors.New("--fail-on cannot judge an XR that is not planned; see what its plan asks for")
	}
	if found := plan.Found(plans, opts.FailOn...); len(found) > 0 {
		return fmt.Errorf("%w: %s", ErrFailOn, report.List(found))
	}
	return nil
}

func readXR(d manifest.Document) *model.XR {
	return new(fields.As[model.XR](d.Object))
}

func (in *inputs) planOf(xr *composite) (plan.Plan, error) {
	if err := xr.checkImmutable(); err != nil {
		return plan.Plan{}, err
	}
	s, pinnedTo, err := in.stepOf(xr)
	if err != nil {
		return plan.Plan{}, err
	} else if s == nil {
		return plan.Pinned(readXR(xr.Document), pinnedTo), nil
	}
	result, err := in.reconcile(xr, s, true)
	if err != nil {
		return plan.Plan{}, err
	}
	return plan.Describe(result), nil
}

// checkImmutable refuses the edits that the XRD's root rules do. Unlike the function,
// those go by what the live XR has written, and not by what its Cluster runs with.
func (xr *composite) checkImmutable() error {
	live := model.XR{Written: xr.live}
	isRefused := live.Condition(xpv2.ConditionType(v1alpha1.ConditionSpecValid)).Status == corev1.ConditionFalse
	if !fields.Has(xr.live, "spec") || isRefused || xr.GroupVersionKind() != ourType() {
		return nil
	}
	var problems report.Problems
	for _, path := range k3k.ImmutableFields() {
		at := append([]string{"spec"}, path...)
		from, to := fields.Get[any](xr.live, at...), fields.Get[any](xr.Object, at...)
		if !reflect.DeepEqual(from, to) {
			problems.Add(field.NewPath("spec", path...), "is %s, and the live XR's is %s; it cannot be edited, "+
				"added or removed, so put it back, or make a new VirtualCluster", report.Value(to), report.Value(from))
		}
	}
	if problems.Len() > 0 {
		return errors.New(problems.Message("The API server would refuse this edit:"))
	}
	return nil
}

// stepOf returns the step that would compose an XR. That is its own revision's, if the XR
// does not follow the given Composition. It is nil if that revision is needed, and not known.
func (in *inputs) stepOf(xr *composite) (_ *step, revisionName string, _ error) {
	// Applying a file leaves the fields that Crossplane or others have set.
	settings := fields.Merge(fields.Get[fields.Map](xr.live, "spec", "crossplane"),
		fields.Get[fields.Map](xr.Object, "spec", "crossplane"))
	revisionName = fields.Get[string](settings, "compositionRevisionRef", "name")
	isManual := settings["compositionUpdatePolicy"] == string(xpv2.UpdateManual)
	pinned := revisionName != "" && (isManual || settings["compositionRevisionSelector"] != nil)
	given := in.step.place != ""

	revision, known := in.revisions[revisionName]
	if !known {
		if pinned && given {
			return nil, revisionName, nil
		}
		return in.step, revisionName, nil
	}
	own := label(revision.Unstructured, extv1.LabelCompositionName)
	stays := cmp.Or(fields.Get[string](settings, "compositionRef", "name"), own) == own
	if followsGiven := given && (in.step.bare || in.step.composition == own); !pinned && (followsGiven || !stays) {
		return in.step, revisionName, nil
	}
	steps, err := stepsOf(revision, func(string) {})
	if err == nil && len(steps) != 1 {
		err = fmt.Errorf("its revision %s does not use this function once; leave the XR out", report.Word(revisionName))
	}
	if err != nil {
		return nil, revisionName, err
	}
	return steps[0], revisionName, nil
}
