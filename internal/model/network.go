package model

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// FamilyOf returns the IP family of an address.
func FamilyOf(addr netip.Addr) corev1.IPFamily {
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

// Restricts reports whether any network is of a family. A family with no source
// range is open to everyone.
func Restricts(networks []netip.Prefix, family corev1.IPFamily) bool {
	return slices.ContainsFunc(networks, func(n netip.Prefix) bool { return FamilyOf(n.Addr()) == family })
}

// OpenFamilies returns the IP families over which everyone could reach a load balancer, because it has no source
// range in those families. others are the families of any further Services that could take its settings.
// If nothing says which family the host chooses, IPv4 is assumed.
func (lb *LoadBalancer) OpenFamilies(others ...corev1.IPFamily) []corev1.IPFamily {
	families := sets.New(lb.Settings.Families...).Insert(others...).Insert(lb.KeptFamily).Delete("")
	if lb.Settings.DualStack() {
		families.Insert(corev1.IPv4Protocol, corev1.IPv6Protocol)
	} else if families.Len() == 0 {
		families.Insert(corev1.IPv4Protocol)
	}
	ranges := Networks(lb.Settings.SourceRanges)
	return slices.DeleteFunc(sets.List(families),
		func(family corev1.IPFamily) bool { return Restricts(ranges, family) })
}

// DescribeOpenFamily says what is wrong with source ranges that leave an IP family open, and the fix.
func DescribeOpenFamily(family corev1.IPFamily) string {
	return fmt.Sprintf("has no %s range, so everyone could connect over %[1]s; "+
		"give each of the Service's IP families a range", report.Word(string(family)))
}
