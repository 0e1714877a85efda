package provider

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	tailscaleKey           = "tailscale.com/"
	tailscaleIgnoresRanges = "class tailscale ignores source ranges, so the whole tailnet could connect; " +
		"remove them, and use the tailnet's access rules"
	tailscaleRewrites = "makes Tailscale turn the Service into an ExternalName; remove it"
)

// The operator takes Services of its class, and through its annotations any other.
var _ = register(implementation{
	alsoTakes: everything,
	prefixes:  []string{tailscaleKey},
	failures: []failure{
		{"TailscaleProxyReady", metav1.ConditionFalse, []string{"ProxyInvalid", "ProxyFailed"}},
		{"TailscaleIngressSvcValid", metav1.ConditionFalse, nil},
	},
	// If two Services asked for the same hostname, Tailscale would add a suffix to the second device's name, and
	// the suffix would stay after the first device was gone.
	exclusiveKeys: []string{tailscaleKey + "hostname"},
	rules: []rule{
		refuse(onKey(tailscaleKey+"expose"), "opens the API to the tailnet, past the source ranges; "+
			"remove the annotation or the ranges",
			hasRanges, is(tailscaleKey+"expose", "true"), not(asksForClass("tailscale"))),
		warn(onKey(tailscaleKey+"hostname"), "is not one DNS label, so Tailscale makes no device; use up to 63 "+
			"letters, digits and hyphens", tailscaleBadHostname),
		warn(onKey(tailscaleKey+"tailnet-ip"), tailscaleRewrites, not(tailscaleExposes())),
		warn(onKey(tailscaleKey+"tailnet-fqdn"), tailscaleRewrites, not(tailscaleExposes())),
	},
})

var _ = register(implementation{
	classes:   []string{"tailscale"},
	ignoresIP: true,
	waiting: "Tailscale names the device after the namespace and Service, in at most 63 characters; " +
		"the annotation tailscale.com/hostname sets a shorter name.",
	rules: []rule{
		refuse(onRanges(), tailscaleIgnoresRanges, asksForClass("tailscale")),
		refuse(onRanges(), tailscaleIgnoresRanges, asksForClass("")),
	},
})

func tailscaleExposes() test {
	return anyOf(classIs("tailscale"), is(tailscaleKey+"expose", "true"))
}

func tailscaleBadHostname(s Subject) bool {
	return validation.IsDNS1123Label(strings.ToLower(s.Annotations[tailscaleKey+"hostname"])) != nil
}
