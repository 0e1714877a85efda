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
	gkeSubnet    = "networking.gke.io/load-balancer-subnet="
	gkeOldSubnet = "networking.gke.io/internal-load-balancer-subnet="
	gkeTier      = "cloud.google.com/network-tier="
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
	)
	internal, address := with(gkeType+"Internal"), with(gkeAddresses+"a")
	traps{
		"LegacyMixedProtocols":  {warned, "UDP or SCTP port", gkeLegacyInternal + udp, gkeLegacyInternal + tcp},
		"MixedProtocols":        {warned, "only TCP", gkeInternal + udp, gkeInternal + tcp},
		"LegacyAllPorts":        {warned, "every port", gkeLegacyInternal + six, gkeLegacyInternal + five},
		"AllPorts":              {warned, "every port", gkeInternal + six, gkeInternal + five},
		"ClasslessAllPorts":     {warned, "every port", internal + six, internal + five},
		"LegacyAddressName":     {warned, "use loadBalancerIP", gkeLegacyExternal + address, gkeExternal + address},
		"LegacyIPv6":            {warned, "only an IPv4 address", gkeLegacyExternal + onlyIPv6, gkeExternal + onlyIPv6},
		"TwoAddresses":          {warned, "conflicts with", gkeExternal + ip + address, gkeExternal + ip},
		"ClasslessTwoAddresses": {warned, "conflicts with", ip + address, address},
	}.run(t)
	harmless(t, gkeExternal+six, gkeLegacyExternal+six)
}

func TestGKEIdentity(t *testing.T) {
	for _, class := range []string{"", gkeExternal, gkeLegacyExternal} {
		edits{
			{replaces, "", gkeTier + "Standard"},
			{replaces, gkeTier + "standard", gkeTier + "Standard"},
			{keeps, "", gkeTier + "Premium"},
		}.run(t, class)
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

func TestGKENetworkRules(t *testing.T) {
	const collection, affinity = "networking.gke.io/ip-collection-v6=a", "networking.gke.io/l4-strong-session-affinity="
	subnet, standard, strong := with(gkeSubnet+"a"), with(gkeTier+"Standard"), with(affinity+"enabled")
	for _, class := range []string{"", gkeExternal} {
		withSubnet := class + onlyIPv6 + with(collection, gkeSubnet+"a")
		ownIPv6 := class + onlyIPv6 + with(collection)
		traps{
			"CollectionAndSubnet": {warned, "keep only one", withSubnet, ownIPv6},
			"CollectionWithIPv4":  {warned, "has only IPv6", class + with(collection), ownIPv6},
			"StandardIPv6":        {warned, "no external IPv6", class + onlyIPv6 + standard, class + standard},
			"StrongAffinity":      {warned, "sessionAffinity", class + strong, gkeInternal + strong},
			"MisspeltTier":        {warned, "not a tier", class + with(gkeTier+"standard"), class + standard},
		}.run(t)
	}
	traps{
		"LegacySubnet": {warned, "internal-load-balancer-subnet", gkeLegacyInternal + subnet, gkeInternal + subnet},
		"LegacyTier":   {warned, "not a tier", gkeLegacyExternal + with(gkeTier+"a"), gkeLegacyExternal + standard},
	}.run(t)
}

func TestGKESubnetIdentity(t *testing.T) {
	a, b, oldA, oldB := gkeSubnet+"a", gkeSubnet+"b", gkeOldSubnet+"a", gkeOldSubnet+"b"
	edits{{replaces, "", a}, {replaces, a, b}, {replaces, oldA, b}, {keeps, oldA, a}}.run(t, gkeInternal)
	edits{{keeps, oldA, oldB}}.run(t, gkeInternal, a)

	// With no class, the legacy controller may be the one that serves the Service.
	edits{{replaces, a, b}, {replaces, oldA, a}}.run(t, "", gkeType+"Internal")
	edits{{keeps, "", a}}.run(t, "", gkeType+"Internal", oldA)

	for _, class := range []string{"", gkeExternal} {
		fixedAtCreation(t, class+onlyIPv6, "networking.gke.io/", "load-balancer-subnet", "ip-collection-v6")
		edits{{keeps, a, b}}.run(t, class)
	}
	edits{{keeps, a, b}}.run(t, gkeLegacyInternal)
}

// The choices under these two keys are part of a Service's name.
func TestGKEChoicesInNamesStayTheSame(t *testing.T) {
	inName := func(s provider.Subject) string {
		choices := provider.Choices(s)
		return choices["networking.gke.io/internal-load-balancer-subnet"] + "|" +
			choices["cloud.google.com/network-tier"]
	}
	answers(t, inName, map[string]string{
		gkeInternal + with(gkeOldSubnet+"a", gkeSubnet+"b"): "a|",
		gkeInternal + with(gkeSubnet+"b"):                   "|",
		gkeExternal + with(gkeTier+"Standard"):              "|standard",
		gkeExternal + with(gkeTier+"STANDARD"):              "|standard",
	})
}

func TestGKEFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		gkeExternal + ip + with(gkeAddresses+"a,b"):     "a b",
		gkeLegacyExternal + ip + with(gkeAddresses+"a"): "203.0.113.1",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{gkeExternal: false, with(gkeType + "Internal"): false})
}
