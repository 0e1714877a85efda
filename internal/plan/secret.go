package plan

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// secretUnseen reports whether the XR has run, and the plan was given neither its Secret nor k3k's.
func (p *plan) secretUnseen() bool {
	o := p.Observed
	return o.Secret.Object == nil && o.K3kSecret == nil && o.Cluster.Ownership == state.Composed &&
		(o.XR.Status.KubeconfigSecretRef != nil || p.Parts.Cluster.Condition.OK)
}

// unseenChanges returns a caveat for "No changes" if the XR was edited and the plan was not given the Secret,
// because the edit may have changed the Secret's labels or annotations. Otherwise it returns "".
func (p *plan) unseenChanges() string {
	if p.secretUnseen() && !p.clusterHasEdit() {
		return " The Secret was not given, so its labels and annotations were not compared."
	}
	return ""
}

// secret names keys, and never shows their values.
func (p *plan) secret() {
	name, live := "Secret "+p.Observed.Secret.Name, p.Observed.Secret.Object
	if p.secretUnseen() {
		return
	}
	if len(p.Parts.Kubeconfig.Resources) == 0 {
		p.step("create", name+", once k3k has issued credentials")
		return
	}
	if live == nil {
		p.step("create", name)
		return
	}
	moved := *p.Parts.Endpoints.Choice
	moved.Publish, moved.Contexts = moved.Eventual, moved.EventualContexts
	eventual := kubeconfig.Compose(p.Observed, &moved, p.Wanted.Kubeconfig)
	now := changedKeys(live, p.Parts.Kubeconfig)
	later := slices.DeleteFunc(changedKeys(live, eventual.Part),
		func(key string) bool { return slices.Contains(now, key) })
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

// changedEntries cannot report a removed entry, because nothing records which entries were ours.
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
