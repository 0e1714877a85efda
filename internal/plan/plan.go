// Package plan tells a person what Crossplane would do with a composed result.
package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

type plan struct {
	*compose.Result

	out   strings.Builder
	steps int
}

// Describe returns the plan for a result that is no refusal. It shows no credential.
func Describe(result *compose.Result) string {
	p, xr := &plan{Result: result}, &result.Observed.XR
	p.line("%s %s/%s", report.Word(xr.Kind), xr.Namespace, xr.Name)
	servers := p.cluster()
	p.loadBalancers()
	p.route()
	p.secret()
	p.others()
	if p.steps == 0 {
		p.line("  No changes.")
	}
	p.urls()
	p.line("  Servers: %s", servers)
	p.warnings()
	return p.out.String()
}

// line is the only way out, so no text of anyone's can steer the terminal.
func (p *plan) line(format string, args ...any) {
	p.out.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (p *plan) step(verb, what string, changes ...report.Change) {
	p.steps++
	p.line("  %-8s %s", verb, what)
	for _, c := range changes {
		p.detail("%s: %s -> %s", c.Path, c.From, c.To)
	}
}

func (p *plan) detail(format string, args ...any) {
	p.line("             "+format, args...)
}

// cluster returns what becomes of the servers.
func (p *plan) cluster() string {
	slot := p.Observed.Cluster
	name := "Cluster " + slot.Name
	if slot.Object == nil {
		p.step("create", name)
		return "start."
	}
	spec := fields.Get[fields.Map](p.Parts.Cluster.Resources[0].Object, "spec")
	// Taking a Cluster over is refused if it would remove anything.
	changes, restartedBy := k3k.Changes(spec, slot.Object, !ownership.TakesOver(p.Observed))
	if ownership.TakesOver(p.Observed) {
		p.step("adopt", name+", whose data then "+p.fateOfData(), changes...)
	} else if changes = append(changes, p.deletionPolicyChange()...); len(changes) > 0 {
		p.step("change", name, changes...)
	}
	switch {
	case len(restartedBy) == 0:
		return "do not restart."
	case k3k.Ephemeral(slot.Object):
		return "restart, for " + report.List(restartedBy) + ". The cluster is ephemeral, so ALL ITS DATA IS LOST."
	default:
		return "restart, for " + report.List(restartedBy) + "."
	}
}

func (p *plan) fateOfData() string {
	fate := "goes"
	if p.Wanted.DeletionPolicy == v1alpha1.DeletionRetain {
		fate = "stays"
	}
	return fate + " if the " + report.Word(p.Observed.XR.Kind) + " is deleted"
}

func (p *plan) deletionPolicyChange() []report.Change {
	from, to := v1alpha1.DeletionDelete, p.Wanted.DeletionPolicy
	if ownership.Retained(p.Observed) {
		from = v1alpha1.DeletionRetain
	}
	if from == to {
		return nil
	}
	return []report.Change{{Path: "deletionPolicy", From: string(from), To: string(to)}}
}

// secret names keys, and never shows their values.
func (p *plan) secret() {
	name, live := "Secret "+p.Observed.Secret.Name, p.Observed.Secret.Object
	if len(p.Parts.Kubeconfig.Resources) == 0 {
		p.step("create", name+", once k3k has issued credentials")
		return
	}
	if live == nil {
		p.step("create", name)
		return
	}
	eventual, _ := kubeconfig.Compose(p.Observed, p.eventualWays(), p.Wanted.Kubeconfig)
	now := changedKeys(live, p.Parts.Kubeconfig)
	later := slices.DeleteFunc(changedKeys(live, eventual), func(key string) bool { return slices.Contains(now, key) })
	metadata := slices.Concat(changedEntries("labels", live.Labels, p.Wanted.Kubeconfig.Labels),
		changedEntries("annotations", live.Annotations, p.Wanted.Kubeconfig.Annotations))
	if len(metadata) > 0 {
		p.step("change", name, metadata...)
	}
	if len(now) > 0 {
		p.step("change", name+": keys "+report.List(now))
	}
	if len(later) > 0 {
		p.step("change", name+", once the edit has reached the "+p.carriers()+": keys "+report.List(later))
	}
}

// changedEntries cannot tell of one that is removed, since nothing records which were ours.
func changedEntries(name string, live, wanted map[string]string) []report.Change {
	var changes []report.Change
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		value, isSet := live[key]
		change := report.Change{Path: "metadata." + name + "[" + key + "]", To: report.Quote(wanted[key])}
		if change.From = report.Value(nil); isSet {
			change.From = report.Quote(value)
		}
		if !isSet || value != wanted[key] {
			changes = append(changes, change)
		}
	}
	return changes
}

func changedKeys(live *corev1.Secret, part model.Part) []string {
	data := fields.As[corev1.Secret](part.Resources[0].Object).Data
	unchanged := func(key string) bool { return slices.Equal(data[key], live.Data[key]) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(data)), unchanged)
}

func (p *plan) others() {
	for _, key := range slices.Sorted(maps.Keys(p.Observed.Others)) {
		o := p.Observed.Others[key]
		p.step("delete", report.Word(o.Kind)+" "+report.Word(o.Name)+", unless another step composes it")
	}
}

func (p *plan) warnings() {
	for _, c := range p.Conditions {
		if c.NeedsAttention() {
			for line := range strings.SplitSeq(c.Type+": "+c.Message, "\n") {
				p.line("  %s", line)
			}
		}
	}
}
