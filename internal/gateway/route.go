package gateway

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// The route's type.
const (
	APIVersion = gatewayv1.GroupName + "/v1"
	Kind       = "TLSRoute"
)

// The route's name and these annotations are a stored format: see docs/stored-format.md.
const (
	annotationAttachments  = v1alpha1.Group + "/attachments"
	annotationWaitingSince = v1alpha1.Group + "/waiting-since"
)

// RouteName returns the name of a VirtualCluster's TLSRoute.
func RouteName(owner string) string {
	return "vc-" + owner + "-gateway"
}

// IsRoute reports whether a type is TLSRoute, in any version.
func IsRoute(gvk schema.GroupVersionKind) bool {
	return gvk.Group == gatewayv1.GroupName && gvk.Kind == Kind
}

// An attachment is one target, and the Gateway that serves it. During an edit the route has two:
// first the attachment that clients use, and then the wanted attachment. The route's spec lists
// parents and hostnames separately and has no host to dial, so an annotation records the attachments.
type attachment struct {
	Parent     v1alpha1.ParentReference `json:"parentRef"`
	Host       string                   `json:"host"`
	ServerName string                   `json:"serverName"`

	// port is not recorded, because the route does not depend on it. Only clients know the port.
	port int32
}

func attachmentOf(xr *model.XR, wanted *model.Gateway) attachment {
	a := attachment{Parent: wanted.Parent, Host: wanted.Host, port: wanted.Port, ServerName: k3k.ServiceHost(xr)}
	if wanted.RouteBy == v1alpha1.RouteByHostname {
		a.ServerName = wanted.Host
	}
	return a
}

func (a attachment) target() endpoint.Target {
	return endpoint.Target{URL: model.Address(a.Host).URL(a.port), ServerName: a.ServerName}
}

// sameRoute reports whether two attachments differ at most in the port.
func (a attachment) sameRoute(other attachment) bool {
	return a.Parent == other.Parent && a.Host == other.Host && a.ServerName == other.ServerName
}

func sameGateway(a, b v1alpha1.ParentReference) bool {
	return a.Namespace == b.Namespace && a.Name == b.Name
}

// readAttachments returns the attachments in the route's annotation that its spec still has. A route may lack the
// annotation (format 2 in docs/stored-format.md). Such a route is taken to have one attachment, with the host that
// clients use, or else the name that the route gives to external-dns, or else the wanted host.
func readAttachments(route *gatewayv1.TLSRoute, usedURL, wantedURL string) []attachment {
	var parents []v1alpha1.ParentReference
	for _, ref := range route.Spec.ParentRefs {
		parents = append(parents, readParent(ref, route.Namespace))
	}
	var recorded []attachment
	_ = json.Unmarshal([]byte(route.Annotations[annotationAttachments]), &recorded)
	recorded = slices.DeleteFunc(recorded, func(a attachment) bool {
		host, _ := model.ParseHost(a.Host)
		return host == "" || host != a.Host || !slices.Contains(parents, a.Parent) ||
			!slices.Contains(route.Spec.Hostnames, gatewayv1.Hostname(a.ServerName))
	})
	if len(recorded) > 0 || len(parents) == 0 || len(route.Spec.Hostnames) == 0 {
		return recorded
	}
	host, _ := model.SplitURL(cmp.Or(usedURL, wantedURL))
	if name := route.Annotations[provider.HostnameAnnotations()[0]]; usedURL == "" && model.IsDNSName(name) {
		host = name
	}
	return []attachment{{Parent: parents[0], Host: host, ServerName: string(route.Spec.Hostnames[0])}}
}

// Existing returns the gateways that the observed route serves. Only the kubeconfig knows the
// port, which is 0 until the gateway has a context.
func Existing(o *state.Observed) []model.Gateway {
	if o.Route.Object == nil {
		return nil
	}
	var gateways []model.Gateway
	usedURL := o.KubeconfigURLs[v1alpha1.EndpointGateway]
	for _, a := range readAttachments(o.Route.Object, usedURL, "") {
		g := model.Gateway{Parent: a.Parent, Host: a.Host, RouteBy: v1alpha1.RouteByHostname}
		if a.ServerName == k3k.ServiceHost(&o.XR) {
			g.RouteBy = v1alpha1.RouteByServiceName
		}
		_, g.Port = model.SplitURL(usedURL)
		gateways = append(gateways, g)
	}
	return gateways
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

// A backend is the Service and port that a route leads to.
type backend struct {
	service string
	port    int32
}

func backendOf(o *state.Observed) backend {
	return backend{k3k.ServiceName(o.XR.Name), k3k.ServicePort(o.Exposure())}
}

func readBackend(route *gatewayv1.TLSRoute) backend {
	if rules := route.Spec.Rules; len(rules) > 0 && len(rules[0].BackendRefs) > 0 {
		return backend{string(rules[0].BackendRefs[0].Name), ptr.Deref(rules[0].BackendRefs[0].Port, 0)}
	}
	return backend{}
}

func specOf(attachments []attachment, to backend) gatewayv1.TLSRouteSpec {
	ref := gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(to.service), Port: &to.port}
	spec := gatewayv1.TLSRouteSpec{
		Rules: []gatewayv1.TLSRouteRule{{BackendRefs: []gatewayv1.BackendRef{{BackendObjectReference: ref}}}},
	}
	for i, a := range attachments {
		parent := gatewayv1.ParentReference{
			Namespace: new(gatewayv1.Namespace(a.Parent.Namespace)), Name: gatewayv1.ObjectName(a.Parent.Name),
		}
		if a.Parent.SectionName != "" {
			parent.SectionName = new(gatewayv1.SectionName(a.Parent.SectionName))
		}
		if i == 0 || a.Parent != attachments[0].Parent {
			spec.ParentRefs = append(spec.ParentRefs, parent)
		}
		if i == 0 || a.ServerName != attachments[0].ServerName {
			spec.Hostnames = append(spec.Hostnames, gatewayv1.Hostname(a.ServerName))
		}
	}
	return spec
}

// dnsNames returns the hosts of some attachments, without the IPs.
func dnsNames(attachments []attachment) []string {
	var names []string
	for _, a := range attachments {
		if model.IsDNSName(a.Host) && !slices.Contains(names, a.Host) {
			names = append(names, a.Host)
		}
	}
	return names
}

// dnsAnnotations have external-dns publish some names, and never the route's own hostnames,
// which may be no real DNS names.
func dnsAnnotations(names []string) map[string]string {
	annotations := map[string]string{}
	for _, key := range provider.HostnameAnnotations() {
		annotations[strings.TrimSuffix(key, "hostname")+"gateway-hostname-source"] = "annotation-only"
		if len(names) > 0 {
			annotations[key] = strings.Join(names, ",")
		}
	}
	return annotations
}

func resource(o *state.Observed, attachments []attachment, waitingSince time.Time) model.Resource {
	route := gatewayv1.TLSRoute{TypeMeta: metav1.TypeMeta{APIVersion: APIVersion, Kind: Kind}}
	route.Name, route.Spec = o.Route.Name, specOf(attachments, backendOf(o))
	route.Labels = map[string]string{v1alpha1.LabelOwner: o.XR.Name, v1alpha1.LabelEndpoint: v1alpha1.EndpointGateway}
	route.Annotations = dnsAnnotations(dnsNames(attachments))
	record, _ := json.Marshal(attachments) //nolint:errchkjson // Strings always encode.
	route.Annotations[annotationAttachments] = string(record)
	if !waitingSince.IsZero() {
		route.Annotations[annotationWaitingSince] = waitingSince.UTC().Format(time.RFC3339)
	}
	object := fields.Without(fields.As[fields.Map](route), "status")
	return model.Resource{Key: o.Route.Key, Object: object, Exists: o.Route.Object != nil}
}
