package provider_test

import (
	"slices"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const ciliumL2, ciliumBGP = "loadBalancerClass: io.cilium/l2-announcer, ",
	"loadBalancerClass: io.cilium/bgp-control-plane, "

func TestCiliumRules(t *testing.T) {
	deny, allow := with("service.cilium.io/src-ranges-policy=deny"), with("service.cilium.io/src-ranges-policy=allow")
	traps{
		"InvertsRanges":           {refused, "everyone but", ranges + deny, ranges + allow},
		"InvertsRangesOfAnyClass": {refused, "everyone but", anyClass + ranges + deny, anyClass + deny},
		"L2IsNotLocal":            {warned, "L2 announcements", ciliumL2 + local, ciliumBGP + local},
	}.run(t)
	answers(t, provider.RangesDependOnAnnotations, map[string]bool{ranges + deny: true, ciliumL2 + ranges: false})
}

func TestCiliumAddsTheFieldToTheAnnotation(t *testing.T) {
	both := ciliumBGP + ip + with("lbipam.cilium.io/ips=203.0.113.2")
	harmless(t, both)
	addresses := provider.FixedAddresses(subject(both))
	slices.Sort(addresses)
	testkit.Equal(t, "addresses", []string{"203.0.113.1", "203.0.113.2"}, addresses)
}

func TestCiliumFacts(t *testing.T) {
	const satisfied, older = "cilium.io/IPAMRequestSatisfied", "io.cilium/lb-ipam-request-satisfied"
	lists(t, provider.FixedAddresses, map[string]string{
		ciliumL2 + ip: "203.0.113.1",
		ciliumL2 + with("lbipam.cilium.io/ips=203.0.113.2,fd00::1"): "203.0.113.2 fd00::1",
	})
	answers(t, provider.Failure, map[string]string{
		ciliumL2 + observedCondition(satisfied, "False", "no_pool"): satisfied + ", no_pool: Why",
		observedCondition(older, "False", "out_of_ips"):             older + ", out_of_ips: Why",
		observedCondition(satisfied, "True", "satisfied"):           "",
	})
}
