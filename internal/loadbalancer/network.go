package loadbalancer

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

func familyOf(addr netip.Addr) corev1.IPFamily {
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
	return slices.ContainsFunc(networks, func(n netip.Prefix) bool { return familyOf(n.Addr()) == family })
}

// OpenFamilies returns the IP families over which everyone could reach a load
// balancer, because it has no source range in those families. If the settings leave the family to the host, the
// family of the existing Service that will be kept is used. With no such Service, IPv4 is assumed.
func OpenFamilies(lb *model.LoadBalancer, observed []state.Service) []corev1.IPFamily {
	families := slices.Clone(lb.Settings.Families)
	if lb.Settings.DualStack() {
		families = []corev1.IPFamily{corev1.IPv4Protocol, corev1.IPv6Protocol}
	}
	for _, s := range servicesOf(lb.Name, observed) {
		if s.family() != "" && !slices.Contains(families, s.family()) && s.hasIdentity(&lb.Settings) {
			families = append(families, s.family())
		}
	}
	if len(families) == 0 {
		families = []corev1.IPFamily{corev1.IPv4Protocol}
	}
	ranges := Networks(lb.Settings.SourceRanges)
	return slices.DeleteFunc(families, func(family corev1.IPFamily) bool { return restricts(ranges, family) })
}

// canNarrowTo reports whether taking some source ranges would let in nobody
// that a Service keeps out now.
func (s *Service) canNarrowTo(ranges []string) bool {
	if len(ranges) == 0 || provider.RangesDependOnAnnotations(s.subject(&s.applied)) {
		return false
	}
	own, next := Networks(s.applied.SourceRanges), Networks(ranges)
	if len(own) == 0 {
		// We sent no ranges, but someone else may have added some to the Service. Our ranges would overwrite
		// those, so compare with the live Service.
		own = Networks(s.live.Spec.LoadBalancerSourceRanges)
	}
	opensFamily := slices.ContainsFunc(own, func(n netip.Prefix) bool { return !restricts(next, familyOf(n.Addr())) })
	widens := slices.ContainsFunc(next, func(n netip.Prefix) bool { return !Inside(n, own) })
	return len(own) == 0 || (!opensFamily && !widens)
}
