package blueprint

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const maxExternalAddressBytes = 270

func externalAddressProblem(written v1alpha1.Address) string {
	_, ok := model.ParseAddress(string(written))
	if trim(written) == "" || (ok && len(written) <= maxExternalAddressBytes) {
		return ""
	}
	return report.Quote(written) + " is not an address; write a host or host:port, such as api.example.com, " +
		"198.51.100.9:6443 or [2001:db8::9]:6443, with no scheme"
}

func checkExternalAddress(written v1alpha1.Address, parent *field.Path, problems *report.Problems) {
	if problem := externalAddressProblem(written); problem != "" {
		problems.Add(parent.Child("externalAddress"), "%s", problem)
	}
}

// nodePortAddress returns the XR's externalAddress for the node port, or else the default.
func (r *resolver) nodePortAddress(exposure model.Exposure) model.Address {
	if exposure.NodePort == nil {
		return ""
	}
	written := string(ptr.Deref(r.ownExpose().NodePort, v1alpha1.NodePort{}).ExternalAddress)
	if trim(written) == "" {
		path := []string{"defaults", "cluster", "expose", "nodePort"}
		written = r.expand(fields.Get[string](r.input.object(path...), "externalAddress"))
		checkExternalAddress(v1alpha1.Address(written), inputPath(path...), &r.verdict.Spec)
	}
	address, _ := model.ParseAddress(written)
	return address
}

// checkEndpointNames finds a load balancer that has the name of another kind of endpoint. The load
// balancer keeps the name.
func (r *resolver) checkEndpointNames(b *model.Blueprint) {
	check := func(key, name string, problems *report.Problems, outcome string) {
		if b.HasLoadBalancer(name) {
			problems.Add(specPath("expose", key), "would be the endpoint %s, but a load balancer has that name%s; "+
				"add that load balancer under another name, and then remove this one", name, outcome)
		}
	}
	const unlisted = ", so it gets no entry in status and no context"
	if b.Gateway != nil {
		check("gateway", v1alpha1.EndpointGateway, &r.verdict.Spec, "")
	}
	if b.Exposure.Ingress != nil {
		check("ingress", v1alpha1.EndpointIngress, &r.verdict.Warnings, unlisted)
	}
	if b.Exposure.NodePort != nil {
		check("nodePort", v1alpha1.EndpointNodePort, &r.verdict.Warnings, unlisted)
	}
}

// primary returns the endpoint that the XR or its profile names, which must be able to have a URL.
func (r *resolver) primary(b *model.Blueprint) string {
	primary, at := trim(r.ownExpose().Primary), origin{path: specPath("expose", "primary")}
	if r.profile != nil && r.profile.value.Primary != "" {
		primary, at = trim(r.profile.value.Primary), r.profile.origin("primary")
	}
	if primary == "" {
		return ""
	}
	var names []string
	add := func(asked bool, name string) {
		if asked && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, lb := range b.LoadBalancers {
		add(true, lb.Name)
	}
	add(b.Gateway != nil, v1alpha1.EndpointGateway)
	add(b.Exposure.IngressHost() != "", v1alpha1.EndpointIngress)
	add(b.NodePortAddress != "", v1alpha1.EndpointNodePort)
	add(true, v1alpha1.EndpointInCluster)

	switch {
	case slices.Contains(names, primary):
	case primary == v1alpha1.EndpointNodePort && b.Exposure.NodePort != nil:
		r.verdict.Spec.Add(at.path, "%s has no URL; set expose.nodePort.externalAddress", report.Quote(primary))
	default:
		r.verdict.Spec.Add(at.path, "%s names no endpoint that has a URL; write one of %s",
			report.Quote(primary), report.List(names)+at.remedy())
	}
	return primary
}
