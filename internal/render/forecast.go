package render

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A plan learns where the URL will end up by asking the function, so it cannot
// disagree with it.

// unknownAddress stands in for the one that a load balancer will be given.
const unknownAddress = "new-address.invalid"

// owned returns the XR as it will be observed once Crossplane owns all that it
// has. Until then nothing is deleted, and handwritten files seldom name an owner.
func (xr *composite) owned() *composite {
	next := &composite{Document: xr.Document, observed: map[string]object.Object{}}
	for key, o := range xr.observed {
		next.observed[key] = xr.own(o)
	}
	return next
}

// withAddresses returns the XR as it will be observed once its resources are
// applied and each Service has an address.
func (r *reconciled) withAddresses() *composite {
	next := &composite{Document: r.Document, observed: map[string]object.Object{}}
	for _, key := range r.desiredKeys() {
		o := r.composed(key).With(r.observed[key].Get("status"), "status")
		if o.Kind() == "Service" {
			o = withAddress(o, r.observed[key])
		}
		next.observed[key] = o
	}
	return next
}

func withAddress(service, live object.Object) object.Object {
	// The host wrote these, and applying leaves them.
	for _, field := range []string{"loadBalancerClass", "ipFamilies"} {
		service = service.With(cmp.Or(service.Get("spec", field), live.Get("spec", field)), "spec", field)
	}
	for key, v := range live.Object("metadata", "annotations") {
		if !service.Has("metadata", "annotations", key) && !endpoint.Reserved(key) {
			service = service.With(v, "metadata", "annotations", key)
		}
	}
	next, observed := endpoint.Observe("", "", service), endpoint.Observe("", "", live)
	entry, address := object.Object{"hostname": object.Text(unknownAddress)}, next.NewAddress(&observed)
	if _, err := netip.ParseAddr(address); err == nil {
		entry = object.Object{"ip": object.Text(address)}
	} else if address == "" && len(service.List("status", "loadBalancer", "ingress")) > 0 {
		return service
	}
	return service.With(object.List([]object.Object{entry}, object.Object.Value), "status", "loadBalancer", "ingress")
}

// urls says what becomes of status.url, and of the other load balancers' URLs.
func (p *plan) urls(later *reconciled) {
	before := endpoint.Serving(p.services, func(name string) endpoint.Shown {
		return endpoint.ShownIn(p.Object, name, func() string { return "" })
	})
	first := v1alpha1.EndpointDefault
	if _, has := before[first]; !has && len(before) > 0 {
		first = sortedKeys(before)[0]
	}
	url, after := cmp.Or(p.Text("status", "url"), before[first]), later.desiredStatus()
	if _, live, _ := p.find("Secret"); url == "" && len(before) == 0 {
		url = kubeconfig.Server(live)
	}
	p.line("  URL: %s", move(url, after.Text("url")))

	for i, status := range after.Objects("endpoints") {
		if name := status.Text("name"); i > 0 {
			p.line("  URL of %s: %s", name, move(before[name], status.Text("url")))
		}
	}
}

func move(from, to string) string {
	shown := strings.Replace(to, unknownAddress, "<new address>", 1)
	switch from {
	case "":
		return "will be " + shown
	case to:
		return "stays " + shown
	default:
		return "moves from " + report.Word(from) + " to " + shown
	}
}
