package endpoint

import (
	"cmp"
	"encoding/json"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// k3s's ServiceLB offers every node's address. Status and tlsSANs get this many.
const maxAddresses = 64

// A Service is one of ours, as observed or about to be made.
type Service struct {
	key, name, endpoint string

	// applied is what we last sent. It never has anyone else's fields, unless
	// recovered says that our record was lost and it was read from the spec.
	applied   Settings
	recovered bool
	memory

	// live is nil for a Service that does not exist yet.
	live      object.Object
	addresses []string
}

// Observe reads an observed Service of a load balancer, leniently.
func Observe(key, endpoint string, live object.Object) Service {
	s := Service{key: key, name: live.Name(), endpoint: endpoint, memory: recall(live), live: live, addresses: ingress(live)}
	err := json.Unmarshal([]byte(live.Annotation(AnnotationApplied)), &s.applied)
	if err != nil || !s.applied.plausible() {
		s.applied, s.recovered = recoverSettings(live), true
	}
	return s
}

// plausible checks the parts of a record that end up in a URL.
func (s *Settings) plausible() bool {
	return len(s.Ports) > 0 && !slices.ContainsFunc(s.Ports, func(p Port) bool { return validation.IsValidPortNum(int(p.Port)) != nil }) &&
		(s.Hostname == "" || validation.IsDNS1123Subdomain(s.Hostname) == nil)
}

// ingress returns the valid addresses in the order offered. They come from
// another program, and end up in a kubeconfig.
func ingress(live object.Object) []string {
	var addresses []string
	add := func(address string) {
		if !slices.Contains(addresses, address) && len(addresses) < maxAddresses {
			addresses = append(addresses, address)
		}
	}
	for _, entry := range live.Objects("status", "loadBalancer", "ingress") {
		if name := TidyHostname(entry.Text("hostname")); name != "" && validation.IsDNS1123Subdomain(name) == nil {
			add(name)
		}
		if ip, err := netip.ParseAddr(entry.Text("ip")); err == nil && ip.Zone() == "" && !ip.IsUnspecified() {
			add(ip.String())
		}
	}
	return addresses
}

// recoverSettings stands in for a lost record. It takes in other people's
// fields too, which is safer than dropping one of ours, such as a source range.
func recoverSettings(live object.Object) Settings {
	spec := live.Object("spec")
	s := Settings{
		Class:         spec.Text("loadBalancerClass"),
		Ports:         livePorts(live),
		SourceRanges:  spec.Texts("loadBalancerSourceRanges"),
		IP:            spec.Text("loadBalancerIP"),
		TrafficPolicy: corev1.ServiceExternalTrafficPolicy(spec.Text("externalTrafficPolicy")),
		FamilyPolicy:  corev1.IPFamilyPolicy(spec.Text("ipFamilyPolicy")),
		Annotations:   usersKeys(live.Object("metadata", "annotations")),
		Labels:        usersKeys(live.Object("metadata", "labels")),
	}
	if len(s.Ports) == 0 {
		s.Ports = []Port{ServerPort(DefaultServerPort)}
	}
	if v := spec.Get("allocateLoadBalancerNodePorts"); v != nil {
		s.NodePorts = new(v.GetBoolValue())
	}
	for _, family := range spec.Texts("ipFamilies") {
		s.Families = append(s.Families, corev1.IPFamily(family))
	}
	if name := s.Annotations[HostnameAnnotations()[0]]; validation.IsDNS1123Subdomain(name) == nil {
		s.Hostname = name
	}
	return s
}

func usersKeys(o object.Object) map[string]string {
	out := map[string]string{}
	for key, v := range o {
		if !Reserved(key) && key != corev1.LastAppliedConfigAnnotation {
			out[key] = v.GetStringValue()
		}
	}
	return out
}

// Reserved reports whether a label or annotation key is under crossplane.io or
// one of its subdomains, ours among them.
func Reserved(key string) bool {
	domain, _, prefixed := strings.Cut(strings.ToLower(key), "/")
	return prefixed && (domain == "crossplane.io" || strings.HasSuffix(domain, ".crossplane.io"))
}

// DefaultServerPort is the API's port when nobody has chosen one.
const DefaultServerPort = 443

// ServerPort returns the Service port that leads to the API server.
func ServerPort(port int32) Port {
	return Port{Name: k3k.ServerPortName, Port: port, TargetPort: k3k.ServerPort, Protocol: corev1.ProtocolTCP}
}

func livePorts(live object.Object) []Port {
	var ports []Port
	for _, p := range live.Objects("spec", "ports") {
		if port := p.Int("port"); validation.IsValidPortNum(int(port)) == nil {
			ports = append(ports, Port{
				Name:       p.Text("name"),
				Port:       port,
				TargetPort: cmp.Or(p.Int("targetPort"), port),
				Protocol:   cmp.Or(corev1.Protocol(p.Text("protocol")), corev1.ProtocolTCP),
			})
		}
	}
	return ports
}

// class is the one that the Service has, whoever wrote it.
func (s *Service) class() string {
	return cmp.Or(s.live.Text("spec", "loadBalancerClass"), s.applied.Class)
}

// family is the first that the Service has, whoever chose it.
func (s *Service) family() corev1.IPFamily {
	if families := s.live.List("spec", "ipFamilies"); len(families) > 0 {
		return corev1.IPFamily(families[0].GetStringValue())
	}
	return s.applied.firstFamily()
}

// port is the one on which the Service really leads to the API server.
func (s *Service) port() int32 {
	ports := livePorts(s.live)
	if slices.ContainsFunc(ports, s.applied.Ports[0].Clashes) {
		return s.applied.Ports[0].Port
	}
	for _, p := range ports {
		if p.TargetPort == k3k.ServerPort && p.Protocol == corev1.ProtocolTCP {
			return p.Port
		}
	}
	return s.applied.Ports[0].Port
}

// canServe is false of a terminating Service, though it keeps its address.
func (s *Service) canServe() bool {
	return len(s.addresses) > 0 && !s.live.Terminating()
}

// ownerless is true of a Service restored from a backup, which Crossplane would
// forget rather than delete.
func (s *Service) ownerless() bool {
	return s.live != nil && s.live.Controller() == nil && !s.live.Terminating()
}

// waitingFrom is when the wait for an address began, if that is known.
func (s *Service) waitingFrom() time.Time {
	if s.turn > 0 {
		return s.waitingSince
	}
	return parseTime(s.live.Text("metadata", "creationTimestamp"))
}

// url returns the API server's URL through a Service that can serve. It keeps
// the host of the previous URL while the Service still offers it.
func (s *Service) url(hostname, previous string) string {
	return "https://" + net.JoinHostPort(cmp.Or(hostname, s.host(previous)), strconv.Itoa(int(s.port())))
}

func (s *Service) host(previous string) string {
	if u, err := url.Parse(previous); err == nil && slices.Contains(s.addresses, u.Hostname()) {
		return u.Hostname()
	}
	// A DNS name comes first, then an IP of the Service's first family.
	rank := func(address string) int {
		switch ip, err := netip.ParseAddr(address); {
		case err != nil:
			return 0
		case Family(ip) == s.family():
			return 1
		default:
			return 2
		}
	}
	return slices.MinFunc(s.addresses, func(a, b string) int { return rank(a) - rank(b) })
}
