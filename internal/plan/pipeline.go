package plan

import (
	"maps"
	"reflect"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Pipeline holds what a plan knows of the Composition's other steps, which the plan does not run.
type Pipeline struct {
	// Any step can compose objects of its own. Only a later step can patch our objects.
	EarlierSteps, LaterSteps []string

	// BeforeEdit is what our step composes for the live XR. It is nil if that is not known.
	BeforeEdit *compose.Result
}

// withFieldsOfLaterSteps returns a spec in which each field that the edit leaves alone has the
// existing Cluster's value. If such a field differs from what we send, a later step is taken to set it.
func (p *plan) withFieldsOfLaterSteps(spec fields.Map) fields.Map {
	if len(p.pipeline.LaterSteps) == 0 {
		return spec
	}
	cluster, kept := p.Observed.Cluster.Object, maps.Clone(spec)
	var before fields.Map
	if p.pipeline.BeforeEdit != nil {
		before = k3kcluster.AfterApply(clusterSpecOf(p.pipeline.BeforeEdit), cluster)
	}
	for name, value := range cluster.Spec {
		if reflect.DeepEqual(before[name], spec[name]) {
			kept[name] = value
		}
	}
	sent, _ := k3kcluster.Changes(spec, cluster, true)
	edited, _ := k3kcluster.Changes(kept, cluster, true)
	for _, change := range sent {
		if !slices.Contains(edited, change) {
			p.ofLaterSteps = append(p.ofLaterSteps, change.Path)
		}
	}
	return kept
}

// others tells of the XR's objects that are not ours.
func (p *plan) others() {
	if len(p.pipeline.EarlierSteps)+len(p.pipeline.LaterSteps) > 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(p.Observed.Others)) {
		o := p.Observed.Others[key]
		p.note(Delete)
		p.step("delete", report.Word(o.Kind)+" "+report.Word(o.Name)+", unless another step composes it")
	}
}

func (p *plan) otherSteps() {
	if steps := slices.Concat(p.pipeline.EarlierSteps, p.pipeline.LaterSteps); len(steps) > 0 {
		p.line("  The plan cannot know what other steps set or compose: %s.", report.List(steps))
	}
	if len(p.ofLaterSteps) > 0 {
		p.line("  It takes a later step to set the Cluster's %s. If no step does, the servers may restart.",
			report.List(p.ofLaterSteps))
	}
}
