package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const (
	openStack         = "loadbalancer.openstack.org/"
	openStackInternal = "service.beta.kubernetes.io/openstack-internal-load-balancer="
)

func TestOpenStackRules(t *testing.T) {
	const forwarded, proxy = openStack + "x-forwarded-for=", openStack + "proxy-protocol="
	internal, written := with(openStackInternal+"true"), observedWith(openStack+"load-balancer-id=a")
	traps{
		"MisspeltInternal":  {refused, "would be public", with(openStackInternal + "True"), internal},
		"MayIgnoreRanges":   {warned, "ovn provider", ranges + internal, internal},
		"RecognisedByItsID": {warned, "ovn provider", ranges + written, ranges + observed},
		"TerminatesTLS":     {warned, "ends TLS", with(openStack + "default-tls-container-ref=a"), internal},
		"ForwardedFor":      {warned, "ends TLS", with(forwarded + "true"), with(forwarded + "false")},
		"ProxyProtocol":     {warned, "PROXY", with(proxy + "true"), with(proxy + "false")},
		"ProxyProtocolV2":   {warned, "PROXY", with(proxy + "v2"), with(proxy + "false")},
		"NeedsNodePorts":    {warned, "no node port", noPorts + internal, internal},
		"SkipsAClass":       {warned, "OpenStack skip the Service", anyClass + internal, internal},
	}.run(t)
}

func TestOpenStackIdentity(t *testing.T) {
	fixedAtCreation(t, "", openStack, "class", "subnet-id", "network-id", "port-id", "flavor-id", "availability-zone",
		"floating-network-id", "floating-subnet", "floating-subnet-id", "floating-subnet-tags")
	edits{
		{replaces, "", openStackInternal + "true"},
		{replaces, openStackInternal + "true", openStackInternal + "false"},
		{keeps, "", openStackInternal + "false"},
		{keeps, "", openStack + "timeout-client-data=60000"},
	}.run(t, "")
}

func TestOpenStackFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{ip + with(openStack+"subnet-id=a"): "203.0.113.1"})
	lists(t, provider.ExclusiveKeys, map[string]string{
		with(openStack + "port-id=a"):                  openStack + "port-id",
		with(openStack + "load-balancer-id=a"):         openStack + "load-balancer-id",
		observedWith(openStack + "load-balancer-id=a"): "",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{with(openStack + "subnet-id=a"): true})
}
