package model

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

// A Blueprint is what an XR asks for, with the platform's defaults and profiles
// applied. It may be incomplete if the Verdict refuses the XR.
//
// Its JSON is hashed onto the Cluster. Give a new field omitzero, so that an upgrade
// does not rewrite every Cluster.
type Blueprint struct {
	// Cluster is the spec of the k3k Cluster.
	Cluster fields.Map

	// LoadBalancers has default first, then the others by name.
	LoadBalancers []LoadBalancer

	DeletionPolicy v1alpha1.DeletionPolicy

	Gateway *Gateway `json:",omitzero"`

	// NodePortAddress is where clients reach k3k's node port. The rest of that way in,
	// and all of the Ingress, is in the Cluster's spec.
	NodePortAddress Address `json:",omitzero"`

	// Primary is the endpoint that the XR names, if any.
	Primary string `json:",omitzero"`

	Kubeconfig Metadata `json:",omitzero"`
}

// Metadata is what users and the platform put on an object.
type Metadata struct {
	Labels, Annotations map[string]string
}

// Chosen returns the name of the endpoint that clients are to be sent to.
func (b *Blueprint) Chosen() string {
	switch {
	case b.Primary != "":
		return b.Primary
	case len(b.LoadBalancers) > 0:
		return b.LoadBalancers[0].Name
	case b.Gateway != nil:
		return v1alpha1.EndpointGateway
	case b.NodePortAddress != "":
		return v1alpha1.EndpointNodePort
	default:
		return v1alpha1.EndpointInCluster
	}
}

// HasLoadBalancer reports whether one of a name is asked for.
func (b *Blueprint) HasLoadBalancer(name string) bool {
	return slices.ContainsFunc(b.LoadBalancers, func(lb LoadBalancer) bool { return lb.Name == name })
}

// A Gateway is the route that the XR asks for.
type Gateway struct {
	// Parent always has a namespace.
	Parent  v1alpha1.ParentReference
	Host    string
	Port    int32
	RouteBy v1alpha1.RouteBy
}

// DNSNames returns the host, unless that is an IP or there is no gateway.
func (g *Gateway) DNSNames() []string {
	if g == nil || IsIP(g.Host) {
		return nil
	}
	return []string{g.Host}
}

// A LoadBalancer is one that the XR asks for.
type LoadBalancer struct {
	Name     string
	Settings Settings
	Strategy v1alpha1.Strategy

	WarmupPeriod, DrainPeriod time.Duration
}

// Settings are all that a Service is made from.
//
// Their JSON is a stored format: each Service carries it in an annotation. It
// holds raw values only, so that any release can judge them by its own rules.
type Settings struct {
	Class string `json:"class,omitempty"`

	// Ports starts with the API server's.
	Ports []Port `json:"ports"`

	Hostname      string                              `json:"hostname,omitempty"`
	SourceRanges  []string                            `json:"sourceRanges,omitempty"`
	IP            string                              `json:"ip,omitempty"`
	TrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`
	NodePorts     *bool                               `json:"allocateNodePorts,omitempty"`
	Families      []corev1.IPFamily                   `json:"ipFamilies,omitempty"`
	FamilyPolicy  corev1.IPFamilyPolicy               `json:"ipFamilyPolicy,omitempty"`
	Annotations   map[string]string                   `json:"annotations,omitempty"`
	Labels        map[string]string                   `json:"labels,omitempty"`
	Revision      string                              `json:"revision,omitempty"`

	ExternalAddress Address `json:"externalAddress,omitempty"`
}

// DualStack reports whether the settings ask for both IP families.
func (s *Settings) DualStack() bool {
	return s.FamilyPolicy == corev1.IPFamilyPolicyPreferDualStack ||
		s.FamilyPolicy == corev1.IPFamilyPolicyRequireDualStack
}

// FirstFamily returns the IP family asked for, or "" if the host is to choose.
func (s *Settings) FirstFamily() corev1.IPFamily {
	if len(s.Families) == 0 {
		return ""
	}
	return s.Families[0]
}

// NodePortsOff reports whether the Service is to have no node ports.
func (s *Settings) NodePortsOff() bool {
	return s.NodePorts != nil && !*s.NodePorts
}

// A Port of a Service.
type Port struct {
	Name       string          `json:"name"`
	Port       int32           `json:"port"`
	TargetPort int32           `json:"targetPort"`
	Protocol   corev1.Protocol `json:"protocol"`
}

// Clashes reports whether a Service would take two ports for the same one.
func (p Port) Clashes(other Port) bool {
	return p.Port == other.Port && p.Protocol == other.Protocol
}
