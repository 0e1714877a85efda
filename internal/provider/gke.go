package provider

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	gkeLegacyExternal = "networking.gke.io/l4-regional-external-legacy"
	gkeLegacyInternal = "networking.gke.io/l4-regional-internal-legacy"
	gkeExternal       = "networking.gke.io/l4-regional-external"
	gkeInternal       = "networking.gke.io/l4-regional-internal"
	gkeType           = "networking.gke.io/load-balancer-type"
	gkeOldType        = "cloud.google.com/load-balancer-type"
	gkeAddresses      = "networking.gke.io/load-balancer-ip-addresses"
)

// The legacy controller.
var _ = register(implementation{
	classes:  []string{gkeLegacyExternal, gkeLegacyInternal},
	identity: gkeNetwork(),
	waiting: "GKE's legacy controller is off by default: " +
		"the cloud controller manager must list gke-service in --controllers.",
	rules: []rule{
		gkeLosesToClass(gkeType, gkeLegacyExternal),
		gkeLosesToClass(gkeOldType, gkeLegacyExternal),
		gkeForwardsAllPorts(classIs(gkeLegacyInternal)),
		warn(on("additionalPorts"), "a UDP or SCTP port cannot share a GKE legacy load balancer with TCP; "+
			"remove it, or use another class", hasUDPOrSCTP),
		warn(onKey(gkeAddresses), "is not read by class {class}; use loadBalancerIP"),
		warn(on("ipFamilies"), "class {class} gives only an IPv4 address; ask for IPv4, or use another class",
			func(s Subject) bool { return s.FirstFamily() == corev1.IPv6Protocol }),
	},
})

// The current controllers.
var _ = register(implementation{
	classes:     []string{gkeExternal, gkeInternal},
	identity:    gkeNetwork(),
	addressKeys: []string{gkeAddresses},
	waiting:     "This class needs a recent GKE, such as 1.33.1-gke.1779000 or later.",
	rules: []rule{
		gkeLosesToClass(gkeType, gkeExternal),
		gkeLosesToClass(gkeOldType, gkeExternal),
		gkeForwardsAllPorts(classIs(gkeInternal)),
		warn(on("additionalPorts"), "GKE forwards only TCP here, unless mixed protocols are turned on for the host; "+
			"put a UDP or SCTP port on another load balancer", hasUDPOrSCTP),
	},
})

// With no class, annotations choose the scheme and the controller.
var _ = register(implementation{
	alsoTakes: classless,
	prefixes:  []string{"networking.gke.io/", "cloud.google.com/"},
	identity: append(gkeNetwork(),
		annotation{keys: []string{gkeType, gkeOldType}, meaning: only("internal", "Internal")},
		annotation{keys: []string{"cloud.google.com/l4-rbs"}},
	),
	addressKeys: []string{gkeAddresses},
	rules: []rule{
		gkeMisspeltInternal(gkeType),
		gkeMisspeltInternal(gkeOldType),
		gkeForwardsAllPorts(gkeAsksForInternal()),
	},
})

func gkeNetwork() []annotation {
	return append(fixed("networking.gke.io/", "internal-load-balancer-subnet"),
		annotation{keys: []string{"cloud.google.com/network-tier"}, meaning: anyCase(only("standard"))})
}

func gkeAsksForInternal() test {
	return anyOf(is(gkeType, "Internal", "internal"), is(gkeOldType, "Internal", "internal"))
}

func gkeLosesToClass(key, class string) rule {
	return refuse(onKey(key), "loses to class "+class+", so the API would be public; use class "+
		strings.Replace(class, "external", "internal", 1)+", or remove the annotation",
		resembles(key, "internal"), asksForClass(class))
}

func gkeMisspeltInternal(key string) rule {
	return refuse(onKey(key), `is not a spelling that GKE reads, so the API would be public; write "Internal"`,
		resembles(key, "internal"), not(gkeAsksForInternal()))
}

func gkeForwardsAllPorts(isInternal test) rule {
	return warn(on("additionalPorts"), "above 5 ports, an internal GKE load balancer forwards every port; "+
		"keep it to 5, or rely on the firewall", isInternal, func(s Subject) bool { return len(s.Ports) > 5 })
}
