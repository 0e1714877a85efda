package k3kcluster

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// KeepImmutable returns the spec with what k3k cannot change held at an
// existing Cluster's values. A differing value is a problem if the user wrote
// it, and gives way if it is only the platform's default.
func KeepImmutable(spec, written fields.Map, cluster *state.Cluster, problems *report.Problems) fields.Map {
	for _, path := range k3k.ImmutableFields() {
		asked, running := fields.Get[any](written, path...), effective(cluster, path)
		if asked != nil && !k3k.Same(asked, running, path) {
			problems.Add(fieldPath(path),
				"%s differs from the Cluster's %s, which k3k cannot change; put it back, or make a new VirtualCluster",
				report.Value(asked), report.Value(running))
		}
		switch stored := fields.Get[any](cluster.Spec, path...); {
		case stored == k3k.Default(path...) && !fields.Has(spec, path...): // k3k fills in the same again.
		case stored == nil && asked != nil: // The user restates what k3k chose.
		default: // A field that we stop sending is removed. If the Cluster has none, neither may we.
			spec = fields.With(spec, stored, path...)
		}
	}
	return spec
}

// CheckAdoption records every value of an existing Cluster that the XR would
// change, and every name that its certificate would lose. hosts are the names and IPs of the load balancers and
// the gateway, which we add to tlsSANs.
func CheckAdoption(wanted *model.Blueprint, hosts []string, cluster *state.Cluster, problems *report.Problems) {
	spec := fields.Without(k3k.WithoutEntries(WithImageTag(wanted.Cluster, cluster), wanted.AddedEntries), "tlsSANs")
	changes, _ := Changes(spec, cluster.WithSpec(k3k.WithoutEntries(cluster.Spec, wanted.AddedEntries)), false)
	for _, c := range changes {
		problems.Add(field.NewPath(c.Path), "adopting the Cluster would change it from %s to %s; "+
			"copy the Cluster's value here, and edit it once adopted", c.From, c.To)
	}

	hasIngress := wanted.Exposure.Ingress != nil || cluster.Exposure.Ingress != nil
	kept := subjectNames(wanted.Exposure.TLSSANs, nil, wanted.NodePortAddress, hosts, hasIngress)
	isKept := func(name string) bool { return slices.Contains(kept, name) }
	lost := slices.DeleteFunc(slices.Clone(cluster.Exposure.TLSSANs), isKept)
	if len(lost) > 0 {
		problems.Add(field.NewPath("spec", "tlsSANs"), "adopting the Cluster would lose %s; list them here",
			report.List(lost))
	}
}

// CheckTakeBack records every value that the XR would change or remove, of a Cluster that an XR
// of the same name left. The endpoints may differ, as after any edit. The entries that we added
// ourselves are not compared.
func CheckTakeBack(wanted *model.Blueprint, cluster *state.Cluster, problems *report.Problems) {
	compared := func(spec fields.Map) fields.Map {
		return fields.Without(k3k.UsersPart(spec, wanted), "tlsSANs", "expose")
	}
	existing := cluster.WithSpec(compared(cluster.Spec))
	// If the Cluster's digest matches, this XR asks for just what was last applied, and so removes nothing.
	// Any field of the Cluster that the XR lacks was then written by someone else.
	mayRemove := !HasEdit(cluster, wanted)
	changes, _ := Changes(compared(WithImageTag(wanted.Cluster, cluster)), existing, mayRemove)
	for _, c := range changes {
		problems.Add(field.NewPath(c.Path), "taking the Cluster back would change it from %s to %s; "+
			"make it match the Cluster here, and edit it once it is back", c.From, c.To)
	}
}

// WarnOfOwnLoadBalancer warns if an adopted Cluster still has k3k make a load
// balancer. Crossplane cannot remove a field that someone else applied.
func WarnOfOwnLoadBalancer(cluster *state.Cluster, warnings *report.Problems) {
	if cluster != nil && cluster.Exposure.LoadBalancer != nil {
		warnings.Add(field.NewPath("Cluster spec", "expose", "loadBalancer"),
			"k3k still runs a load balancer of its own; once clients have moved, the platform team can remove it: %s",
			RemoveOwnLoadBalancer(cluster))
	}
}

// RemoveOwnLoadBalancer returns the command that removes k3k's own load balancer.
func RemoveOwnLoadBalancer(cluster *state.Cluster) string {
	return "kubectl -n " + report.Word(cluster.Namespace) + " patch clusters.k3k.io " + report.Word(cluster.Name) +
		` --type=json -p '[{"op":"remove","path":"/spec/expose/loadBalancer"}]'`
}
