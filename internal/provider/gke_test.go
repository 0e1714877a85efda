package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const (
	gkeExternal       = "loadBalancerClass: networking.gke.io/l4-regional-external, "
	gkeInternal       = "loadBalancerClass: networking.gke.io/l4-regional-internal, "
	gkeLegacyExternal = "loadBalancerClass: networking.gke.io/l4-regional-external-legacy, "
	gkeLegacyInternal = "loadBalancerClass: networking.gke.io/l4-regional-internal-legacy, "

	gkeType      = "networking.gke.io/load-balancer-type="
	gkeOldType   = "cloud.google.com/load-balancer-type="
	gkeAddresses = "networking.gke.io/load-balancer-ip-addresses="
)

func TestGKESchemeRules(t *testing.T) {
	internal, oldInternal := with(gkeType+"Internal"), with(gkeOldType+"internal")
	traps{
		"LegacyExternalButInternal": {
			refused, "l4-regional-internal-legacy", gkeLegacyExternal + internal, gkeLegacyInternal + internal,
		},
		"LegacyExternalButInternalOldKey": {
			refused, "would be public", gkeLegacyExternal + oldInternal, gkeLegacyInternal + oldInternal,
		},
		"ExternalButInternal": {refused, "l4-regional-internal,", gkeExternal + internal, gkeInternal + internal},
		"ExternalButInternalOldKey": {
			refused, "would be public",
			gkeExternal + with(gkeOldType+"iNternal"), gkeExternal + with(gkeOldType+"External"),
		},
		"MisspeltInternal":       {refused, `write "Internal"`, with(gkeType + "INTERNAL"), internal},
		"MisspeltInternalOldKey": {refused, "would be public", with(gkeOldType + "INTERNAL"), oldInternal},
	}.run(t)
	harmless(t, gkeInternal+with(gkeType+"INTERNAL"), with(gkeType+"External"))
}

func TestGKEPortAndAddressRules(t *testing.T) {
	const (
		ports     = "additionalPorts: [{name: a, port: 1}, {name: b, port: 2}, {name: c, port: 3}, {name: d, port: 4}"
		five, six = ports + "], ", ports + ", {name: e, port: 5}], "
		tcp       = "additionalPorts: [{name: a, port: 53}], "
		ipv6      = "ipFamilies: [IPv6], "
	)
	internal, address := with(gkeType+"Internal"), with(gkeAddresses+"a")
	traps{
		"LegacyMixedProtocols":  {warned, "UDP or SCTP port", gkeLegacyInternal + udp, gkeLegacyInternal + tcp},
		"MixedProtocols":        {warned, "only TCP", gkeInternal + udp, gkeInternal + tcp},
		"LegacyAllPorts":        {warned, "every port", gkeLegacyInternal + six, gkeLegacyInternal + five},
		"AllPorts":              {warned, "every port", gkeInternal + six, gkeInternal + five},
		"ClasslessAllPorts":     {warned, "every port", internal + six, internal + five},
		"LegacyAddressName":     {warned, "use loadBalancerIP", gkeLegacyExternal + address, gkeExternal + address},
		"LegacyIPv6":            {warned, "only an IPv4 address", gkeLegacyExternal + ipv6, gkeExternal + ipv6},
		"TwoAddresses":          {warned, "conflicts with", gkeExternal + ip + address, gkeExternal + ip},
		"ClasslessTwoAddresses": {warned, "conflicts with", ip + address, address},
	}.run(t)
	harmless(t, gkeExternal+six, gkeLegacyExternal+six)
}

func TestGKEIdentity(t *testing.T) {
	const tier = "cloud.google.com/network-tier="
	for _, class := range []string{"", gkeExternal, gkeLegacyExternal} {
		edits{{replaces, "", tier + "Standard"}, {keeps, "", tier + "Premium"}}.run(t, class)
	}
	for _, class := range []string{"", gkeInternal, gkeLegacyInternal} {
		fixedAtCreation(t, class, "networking.gke.io/", "internal-load-balancer-subnet")
	}
	edits{
		{replaces, "", gkeType + "Internal"},
		{replaces, gkeOldType + "Internal", ""},
		{replaces, gkeType + "INTERNAL", gkeType + "Internal"},
		{replaces, "", "cloud.google.com/l4-rbs=enabled"},
		{keeps, gkeType + "Internal", gkeType + "internal"},
		{keeps, gkeOldType + "Internal", gkeType + "Internal"},
		{keeps, "", gkeType + "External"},
	}.run(t, "")
	// A class decides the scheme alone.
	edits{{keeps, gkeType + "Internal", ""}}.run(t, gkeInternal)
	edits{{keeps, gkeType + "Internal", ""}}.run(t, gkeLegacyInternal)
}

func TestGKEFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		gkeExternal + ip + with(gkeAddresses+"a,b"):     "a b",
		gkeLegacyExternal + ip + with(gkeAddresses+"a"): "203.0.113.1",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{gkeExternal: false, with(gkeType + "Internal"): false})
}
