package k3k

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Cluster returns the Cluster to compose: the spec as given, with the load
// balancers' hostnames and addresses after its own tlsSANs. One that was adopted
// may have more than the spec says, so the existing one counts too.
func Cluster(name string, spec, existing object.Object, hosts []string) object.Object {
	spec = spec.Without()
	if version := spec.Text("version"); version != existing.Text("spec", "version") {
		// k3s names its releases with a plus, which an image tag cannot hold.
		spec.SetText("version", strings.ReplaceAll(version, "+", "-"))
	}
	spec.SetTexts("tlsSANs", subjectNames(spec, hosts, spec.Has("expose", "ingress") || existing.Has("spec", "expose", "ingress")))

	cluster := object.New(APIVersion, Kind, name, object.Object{v1alpha1.LabelOwner: object.Text(name)}, nil)
	cluster["spec"] = spec.Value()
	return cluster
}

func subjectNames(spec object.Object, hosts []string, hasIngress bool) []string {
	hosts = slices.Sorted(slices.Values(hosts))
	if hasIngress {
		// k3k would route every DNS name through its Ingress.
		hosts = slices.DeleteFunc(hosts, func(host string) bool {
			_, err := netip.ParseAddr(host)
			return err != nil
		})
	}
	var names []string
	for _, name := range slices.Concat(spec.Texts("tlsSANs"), hosts) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Condition returns ClusterReady for an observed Cluster, which may be nil.
func Condition(cluster object.Object) report.Condition {
	phase, ready := cluster.Text("status", "phase"), cluster.Condition("Ready")
	c := report.Condition{Reason: v1alpha1.ReasonProvisioning, Message: report.Prose(ready.Text("message"))}
	switch {
	case cluster == nil:
		c.Message = "The k3k Cluster does not exist yet. " + report.SeeEvents
	case cluster.Terminating():
		c.Reason, c.Message = v1alpha1.ReasonFailed, "The k3k Cluster is being deleted. An empty one will take its place."
	case phase == "Ready":
		return report.Condition{OK: true, Reason: v1alpha1.ReasonAvailable}
	case phase == "Failed", ready.Text("reason") == "ValidationFailed":
		c.Reason = v1alpha1.ReasonFailed
	case phase == "", phase == "Unknown":
		c.Message = "k3k has not reported on the Cluster yet. If this lasts, check that its controller runs."
	}
	if c.Message == "" {
		c.Message = "k3k reports phase " + report.Word(phase) + "."
	}
	return c
}

// WarnOfOwnLoadBalancer warns if an adopted Cluster still has k3k make a load
// balancer. Crossplane cannot remove a field that someone else applied.
func WarnOfOwnLoadBalancer(cluster object.Object, warnings *report.Problems) {
	if cluster.Has("spec", "expose", "loadBalancer") {
		patch := fmt.Sprintf(`kubectl -n %s patch clusters.k3k.io %s --type=json -p '[{"op":"remove","path":"/spec/expose/loadBalancer"}]'`, report.Word(cluster.Namespace()), report.Word(cluster.Name()))
		warnings.Add("Cluster spec.expose.loadBalancer", "k3k still runs a load balancer of its own; once clients have moved, remove it: %s", patch)
	}
}
