package render

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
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
	return new(model.ReadXR(d.Object))
}

func (in *inputs) planOf(xr *composite) (plan.Plan, error) {
	if err := xr.checkEdit(); err != nil {
		return plan.Plan{}, err
	}
	if kind, resource := in.unexportedKind(xr); kind != "" {
		return plan.Unknown(readXR(xr.Document), "it has a "+kind+", and none was given", resource), nil
	}
	s, err := in.stepFor(xr)
	if err != nil {
		return plan.Plan{}, err
	} else if s == nil {
		const cause = "it is pinned to a revision, or selects one, that was not given"
		return plan.Unknown(readXR(xr.Document), cause, "compositionrevisions"), nil
	}
	result, err := in.reconcile(xr, s, true)
	if err != nil {
		return plan.Plan{}, err
	}
	described := plan.Describe(result, in.pipelineOf(xr, s))
	if s != in.step && in.step.place != "" {
		described.Text += "  It uses revision " + report.Word(s.composition) + ", and not the Composition given.\n"
	}
	return described, nil
}

// pipelineOf tells a plan about the other steps. If there are later steps, it also composes the live
// XR, with the revision that the live XR has now, to learn what our step sends before the edit.
func (in *inputs) pipelineOf(xr *composite, s *step) plan.Pipeline {
	pipeline := plan.Pipeline{EarlierSteps: s.earlier, LaterSteps: s.later}
	if len(s.later) == 0 || !fields.Has(xr.live, "spec") {
		return pipeline
	}
	name := fields.Get[string](xr.live, "spec", "crossplane", "compositionRevisionRef", "name")
	if revision, found := in.revisions[name]; found {
		if steps, err := stepsOf(revision, func(string) {}); err == nil && len(steps) == 1 {
			s = steps[0]
		}
	}
	live := *xr
	live.Unstructured = &unstructured.Unstructured{Object: fields.With(xr.Object, xr.live["spec"], "spec")}
	if result, err := in.reconcile(&live, s, true); err == nil {
		pipeline.BeforeEdit = result
	}
	return pipeline
}

// unexportedKind returns a kind that the live XR lists, and of which nothing at all was given.
// Its objects would be planned as new.
func (in *inputs) unexportedKind(xr *composite) (kind, resource string) {
	resources := map[string]string{k3k.Kind: "clusters.k3k.io", "Service": "services", gateway.Kind: "tlsroutes"}
	refs := fields.Get[any](xr.live, "spec", "crossplane", "resourceRefs")
	for _, ref := range fields.As[[]corev1.ObjectReference](refs) {
		if resources[ref.Kind] != "" && !in.existing.kinds[ref.Kind] {
			return ref.Kind, resources[ref.Kind]
		}
	}
	return "", ""
}
