// Package endpoint turns load balancers into Services, replaces a Service whose
// identity has changed, and reports where the cluster can be reached.
package endpoint

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// A LoadBalancer is one that was asked for, with its defaults filled in.
type LoadBalancer struct {
	Name        string
	Settings    Settings
	Strategy    v1alpha1.Strategy
	DrainPeriod time.Duration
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
}

// A Port of a Service.
type Port struct {
	Name       string          `json:"name"`
	Port       int32           `json:"port"`
	TargetPort int32           `json:"targetPort"`
	Protocol   corev1.Protocol `json:"protocol"`
}

// Clashes reports whether two ports are one and the same to a Service.
func (p Port) Clashes(other Port) bool {
	return p.Port == other.Port && p.Protocol == other.Protocol
}

// DualStack reports whether the settings ask for both IP families.
func (s *Settings) DualStack() bool {
	return s.FamilyPolicy == corev1.IPFamilyPolicyPreferDualStack || s.FamilyPolicy == corev1.IPFamilyPolicyRequireDualStack
}

func (s *Settings) nodePortsOff() bool {
	return s.NodePorts != nil && !*s.NodePorts
}

func (s *Settings) firstFamily() corev1.IPFamily {
	if len(s.Families) == 0 {
		return ""
	}
	return s.Families[0]
}

func (s *Settings) encode() string {
	b, _ := json.Marshal(s) //nolint:errchkjson // Strings, numbers and booleans always encode.
	return string(b)
}

// HostnameAnnotations returns the keys that external-dns reads: the first up to
// its v0.21, the second from v0.22, and never both.
func HostnameAnnotations() []string {
	return []string{"external-dns.alpha.kubernetes.io/hostname", "external-dns.kubernetes.io/hostname"}
}

// dnsNames returns every name that the settings ask external-dns to publish.
func (s *Settings) dnsNames() []string {
	names := splitList(s.Hostname)
	for _, key := range HostnameAnnotations() {
		for _, name := range splitList(s.Annotations[key]) {
			names = append(names, TidyHostname(name))
		}
	}
	return names
}

// TidyHostname drops spaces, capitals and a trailing dot.
func TidyHostname(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".")
}

// Family returns the IP family of an address.
func Family(addr netip.Addr) corev1.IPFamily {
	if addr.Is4() {
		return corev1.IPv4Protocol
	}
	return corev1.IPv6Protocol
}

// Networks parses source ranges, and leaves out what is no CIDR.
func Networks[S ~string](ranges []S) []netip.Prefix {
	networks := make([]netip.Prefix, 0, len(ranges))
	for _, r := range ranges {
		if network, err := netip.ParsePrefix(strings.TrimSpace(string(r))); err == nil {
			networks = append(networks, network)
		}
	}
	return networks
}

// Inside reports whether a network lies wholly inside one of some others.
func Inside(network netip.Prefix, others []netip.Prefix) bool {
	return slices.ContainsFunc(others, func(other netip.Prefix) bool {
		return other.Bits() <= network.Bits() && other.Contains(network.Addr())
	})
}

// restricts reports whether any network is of a family. A family with no source
// range is open to everyone.
func restricts(networks []netip.Prefix, family corev1.IPFamily) bool {
	return slices.ContainsFunc(networks, func(n netip.Prefix) bool { return Family(n.Addr()) == family })
}

// canNarrowTo reports whether taking some source ranges would let in nobody
// that a Service keeps out now.
func (s *Service) canNarrowTo(ranges []string) bool {
	if len(ranges) == 0 || s.applied.rangesDependOnAnnotations() {
		return false
	}
	own, next := Networks(s.applied.SourceRanges), Networks(ranges)
	if len(own) == 0 {
		// Ours would overwrite any that someone else has added.
		own = Networks(s.live.Texts("spec", "loadBalancerSourceRanges"))
	}
	for _, network := range own {
		if !restricts(next, Family(network.Addr())) {
			return false
		}
	}
	return len(own) == 0 || !slices.ContainsFunc(next, func(n netip.Prefix) bool { return !Inside(n, own) })
}

func splitList(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == ' ' })
}
