package blueprint

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const defaultGatewayPort = 443

func gatewayPath(names ...string) *field.Path {
	return specPath(append([]string{"expose", "gateway"}, names...)...)
}

// ownGateway returns what the XR writes of its gateway, or nil. An empty string means unset.
func (r *resolver) ownGateway() (*v1alpha1.Gateway, fields.Map) {
	own := r.ownExpose().Gateway
	return own, withoutBlank(r.spec.object("expose", "gateway"), "profile", "hostname")
}

// gateway returns the gateway that the XR asks for, or nil.
func (r *resolver) gateway(balancers []*loadBalancer) *model.Gateway {
	own, written := r.ownGateway()
	if own == nil {
		return nil
	}
	s, hostname := own.GatewaySettings, origin{path: gatewayPath("hostname")}
	if fields.Has(written, "profile") {
		picked := r.findProfile(own.Profile, gatewayPart, gatewayPath("profile"))
		if picked == nil {
			return &model.Gateway{}
		}
		profile, fixed := picked.value.Gateway, picked.object("gateway")
		for _, name := range fields.Keys(fixed) {
			if fields.Has(written, name) {
				r.refuseFixed(gatewayPath(name), own.Profile)
			}
		}
		take(&s.ParentRef, profile.ParentRef, fixed["parentRef"])
		take(&s.Hostname, r.expand(profile.Hostname), fixed["hostname"])
		take(&s.Port, profile.Port, fixed["port"])
		take(&s.RouteBy, profile.RouteBy, fixed["routeBy"])
		if fields.Has(fixed, "hostname") {
			hostname = picked.origin("gateway", "hostname")
			r.warnOfSharedName(s.RouteBy, profile.Hostname, hostname)
		}
	}

	g := &model.Gateway{
		Parent:  ptr.Deref(s.ParentRef, v1alpha1.ParentReference{}),
		Port:    ptr.Deref(s.Port, defaultGatewayPort),
		RouteBy: cmp.Or(s.RouteBy, v1alpha1.RouteByServiceName),
	}
	g.Parent.Namespace = cmp.Or(g.Parent.Namespace, v1alpha1.Name(r.xr.Namespace))
	g.Host, _ = model.ParseHost(s.Hostname)
	if s.ParentRef == nil {
		r.verdict.Spec.Add(gatewayPath("parentRef"),
			"is missing; name the Gateway, as in {namespace: gateways, name: shared}")
	}
	if problem := cmp.Or(gatewayHostProblem(&s), hostConflict(g, balancers)); problem != "" {
		r.verdict.Spec.Add(hostname.path, "%s", problem+hostname.remedy())
	}
	return g
}

// warnOfSharedName is for a profile that would give every cluster the same server name.
func (r *resolver) warnOfSharedName(routeBy v1alpha1.RouteBy, pattern string, at origin) {
	if routeBy == v1alpha1.RouteByHostname && !isUniquePerCluster(pattern) {
		r.verdict.Warnings.Add(at.path, "%s can be the same for two clusters, and with routeBy Hostname one would "+
			"take the other's clients; put {name}.{namespace} in it%s", report.Quote(pattern), at.remedy())
	}
}

// hostConflict returns a problem if the gateway's hostname is missing, or is also a DNS name of a load balancer.
// Otherwise it returns "".
func hostConflict(g *model.Gateway, balancers []*loadBalancer) string {
	if g.Host == "" {
		return "is missing; write the DNS name or IP at which clients reach the Gateway"
	}
	for _, lb := range balancers {
		if slices.Contains(provider.DNSNames(&lb.Settings), g.Host) {
			return report.Quote(g.Host) + " is also a name of load balancer " + report.Word(lb.Name) +
				", so clients may reach either; give each its own"
		}
	}
	return ""
}

// checkGateway checks a gateway's fields one by one, wherever they are written.
func checkGateway(s *v1alpha1.GatewaySettings, path *field.Path, problems *report.Problems) {
	if problem := gatewayHostProblem(s); problem != "" {
		problems.Add(path.Child("hostname"), "%s", problem)
	}
	checkPort(s.Port, path.Child("port"), problems)
	if s.ParentRef == nil {
		return
	}
	path = path.Child("parentRef")
	checkName := func(name, value string, validate func(string) []string) {
		if value != "" && validate(value) != nil {
			problems.Add(path.Child(name), "%s is not a valid name; use lower-case letters and digits, "+
				"with hyphens between them", report.Quote(value))
		}
	}
	checkName("namespace", string(s.ParentRef.Namespace), validation.IsDNS1123Label)
	checkName("name", s.ParentRef.Name, validation.IsDNS1123Subdomain)
	checkName("sectionName", s.ParentRef.SectionName, validation.IsDNS1123Subdomain)
	if s.ParentRef.Name == "" {
		problems.Add(path.Child("name"), "is missing; write the Gateway's name")
	}
}

func gatewayHostProblem(s *v1alpha1.GatewaySettings) string {
	switch host, ok := model.ParseHost(s.Hostname); {
	case trim(s.Hostname) == "":
		return ""
	case !ok || len(s.Hostname) > maxHostnameBytes:
		return report.Quote(s.Hostname) + " is not a DNS name or an IP; write one such as k8s.example.com, " +
			"with no scheme or wildcard, and put any port in port"
	case s.RouteBy == v1alpha1.RouteByHostname && model.IsIP(host):
		return report.Quote(s.Hostname) + " is an IP, which cannot be a TLS server name; " +
			"write a DNS name, or set routeBy to ServiceName"
	default:
		return ""
	}
}
