package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// The route's type.
const (
	APIVersion = gatewayv1.GroupName + "/v1"
	Kind       = "TLSRoute"
)

// The route's name and this annotation are a stored format: see docs/stored-format.md.
const annotationWaitingSince = v1alpha1.Group + "/waiting-since"

// RouteName returns the name of a VirtualCluster's TLSRoute.
func RouteName(owner string) string {
	return "vc-" + owner + "-gateway"
}

// IsRoute reports whether a type is TLSRoute, in any version.
func IsRoute(gvk schema.GroupVersionKind) bool {
	return gvk.Group == gatewayv1.GroupName && gvk.Kind == Kind
}

// A target is all that we set in a route's spec.
type target struct {
	parent     v1alpha1.ParentReference
	serverName string

	service string
	port    int32
}

func targetOf(o *model.Observed, wanted *model.Gateway) target {
	t := target{wanted.Parent, k3k.ServiceHost(&o.XR), k3k.ServiceName(o.XR.Name), k3k.ServicePort(o.Cluster.Object)}
	if wanted.RouteBy == v1alpha1.RouteByHostname {
		t.serverName = wanted.Host
	}
	return t
}

func readTarget(route *gatewayv1.TLSRoute) target {
	var t target
	if spec := &route.Spec; len(spec.ParentRefs) > 0 && len(spec.Hostnames) > 0 {
		t.parent, t.serverName = readParent(spec.ParentRefs[0], route.Namespace), string(spec.Hostnames[0])
	}
	if rules := route.Spec.Rules; len(rules) > 0 && len(rules[0].BackendRefs) > 0 {
		t.service, t.port = string(rules[0].BackendRefs[0].Name), ptr.Deref(rules[0].BackendRefs[0].Port, 0)
	}
	return t
}

func readParent(ref gatewayv1.ParentReference, routeNamespace string) v1alpha1.ParentReference {
	return v1alpha1.ParentReference{
		Namespace:   v1alpha1.Name(cmp.Or(string(ptr.Deref(ref.Namespace, "")), routeNamespace)),
		Name:        string(ref.Name),
		SectionName: string(ptr.Deref(ref.SectionName, "")),
	}
}

func describeParent(parent v1alpha1.ParentReference) string {
	name := "Gateway " + report.Word(string(parent.Namespace)+"/"+parent.Name)
	if parent.SectionName == "" {
		return name
	}
	return name + " (listener " + report.Word(parent.SectionName) + ")"
}

func (t target) spec() gatewayv1.TLSRouteSpec {
	parent := gatewayv1.ParentReference{
		Namespace: new(gatewayv1.Namespace(t.parent.Namespace)), Name: gatewayv1.ObjectName(t.parent.Name),
	}
	if t.parent.SectionName != "" {
		parent.SectionName = new(gatewayv1.SectionName(t.parent.SectionName))
	}
	backend := gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(t.service), Port: &t.port}
	rule := gatewayv1.TLSRouteRule{BackendRefs: []gatewayv1.BackendRef{{BackendObjectReference: backend}}}
	return gatewayv1.TLSRouteSpec{
		CommonRouteSpec: gatewayv1.CommonRouteSpec{ParentRefs: []gatewayv1.ParentReference{parent}},
		Hostnames:       []gatewayv1.Hostname{gatewayv1.Hostname(t.serverName)},
		Rules:           []gatewayv1.TLSRouteRule{rule},
	}
}

// dnsAnnotations have external-dns publish a name, if there is one, and never the
// route's own hostname, which may be no real DNS name.
func dnsAnnotations(name string) map[string]string {
	annotations := map[string]string{}
	for _, key := range provider.HostnameAnnotations() {
		annotations[strings.TrimSuffix(key, "hostname")+"gateway-hostname-source"] = "annotation-only"
		if name != "" {
			annotations[key] = name
		}
	}
	return annotations
}

func publishedName(route *gatewayv1.TLSRoute) string {
	return route.Annotations[provider.HostnameAnnotations()[0]]
}

func resource(o *model.Observed, t target, dnsName string, waitingSince time.Time) model.Resource {
	route := gatewayv1.TLSRoute{TypeMeta: metav1.TypeMeta{APIVersion: APIVersion, Kind: Kind}, Spec: t.spec()}
	route.Name, route.Annotations = o.Route.Name, dnsAnnotations(dnsName)
	route.Labels = map[string]string{v1alpha1.LabelOwner: o.XR.Name, v1alpha1.LabelEndpoint: v1alpha1.EndpointGateway}
	if !waitingSince.IsZero() {
		route.Annotations[annotationWaitingSince] = waitingSince.UTC().Format(time.RFC3339)
	}
	object := fields.Without(fields.As[fields.Map](route), "status")
	return model.Resource{Key: o.Route.Key, Object: object, Exists: o.Route.Object != nil}
}

// Describe names the route that is asked for, for a plan.
func Describe(o *model.Observed, wanted *model.Gateway) string {
	t := targetOf(o, wanted)
	return Kind + " " + o.Route.Name + ", from " + describeParent(t.parent) + " by the server name " + t.serverName
}

// Changes returns what applying the route that is asked for would do to the one that exists.
func Changes(o *model.Observed, wanted *model.Gateway) []report.Change {
	route := o.Route.Object
	from, to := readTarget(route), targetOf(o, wanted)
	backend := func(t target) string { return fmt.Sprintf("%s:%d", report.Word(t.service), t.port) }
	return slices.DeleteFunc([]report.Change{
		{Path: "spec.parentRefs", From: describeParent(from.parent), To: describeParent(to.parent)},
		{Path: "spec.hostnames", From: report.Word(from.serverName), To: to.serverName},
		{Path: "spec.rules", From: backend(from), To: backend(to)},
		{Path: "name for external-dns", From: report.Word(publishedName(route)), To: report.Word(dnsName(wanted))},
	}, func(c report.Change) bool { return c.From == c.To })
}

func dnsName(wanted *model.Gateway) string {
	return cmp.Or(wanted.DNSNames()...)
}
