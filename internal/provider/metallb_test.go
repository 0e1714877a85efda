package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const metalLB, oldMetalLB = "metallb.io/", "metallb.universe.tf/"

func TestMetalLBRules(t *testing.T) {
	const pool = metalLB + "address-pool=a"
	address, oldAddress := with(metalLB+"loadBalancerIPs=203.0.113.1"), with(oldMetalLB+"loadBalancerIPs=203.0.113.1")
	shared, oldShared := with(metalLB+"allow-shared-ip=a"), with(oldMetalLB+"allow-shared-ip=a")
	traps{
		"OldRanges": {refused, "everyone could connect", with(pool, oldRanges), ranges + with(pool)},
		"RecognisedByItsPool": {
			refused, "not read on MetalLB",
			with(oldRanges) + observedWith(metalLB+"ip-allocated-from-pool=a"), with(oldRanges) + observed,
		},
		"SharedButLocal":       {warned, "sharing the address", local + shared, shared},
		"SharedButLocalOldKey": {warned, "sharing the address", local + oldShared, local + with(pool)},
		"TwoAddresses":         {warned, "conflicts with", anyClass + ip + address, anyClass + ip},
		"TwoAddressesOldKey":   {warned, "conflicts with", ip + oldAddress, oldAddress},
	}.run(t)
}

func TestMetalLBIdentity(t *testing.T) {
	for _, class := range []string{"", anyClass} {
		fixedAtCreation(t, class, metalLB, "address-pool")
		fixedAtCreation(t, class, oldMetalLB, "address-pool")
		edits{{keeps, oldMetalLB + "address-pool=a", metalLB + "address-pool=a"}}.run(t, class)
	}
}

func TestMetalLBFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		with(metalLB + "loadBalancerIPs=203.0.113.1, fd00::1"):               "203.0.113.1 fd00::1",
		anyClass + with(oldMetalLB+"loadBalancerIPs=203.0.113.1"):            "203.0.113.1",
		"loadBalancerClass: tailscale, " + with(metalLB+"loadBalancerIPs=a"): "",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{with(metalLB + "address-pool=a"): false})
}
