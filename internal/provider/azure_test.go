package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const azure = "service.beta.kubernetes.io/azure-"

func TestAzureRules(t *testing.T) {
	const (
		internal = azure + "load-balancer-internal="
		noRule   = azure + "disable-load-balancer-nsg-rule="
		allPorts = azure + "load-balancer-enable-high-availability-ports="
		proxy    = azure + "pls-proxy-protocol="
		link     = azure + "pls-create=true"
		visible  = azure + "pls-visibility=a"
		denyRest = azure + "deny-all-except-load-balancer-source-ranges=true"
	)
	allowed, tags := with(azure+"allowed-ip-ranges=10.0.0.0/8"), with(azure+"allowed-service-tags=AzureCloud")
	address, private := with(azure+"load-balancer-ipv4=203.0.113.2"), with(internal+"true")
	limited := func(more ...string) string { return ranges + with(append(more, denyRest)...) }
	traps{
		"InternalInCapitals": {refused, "would be public", with(internal + "True"), private},
		"InternalSpeltOne":   {refused, "would be public", with(internal + "1"), with(internal + "false")},
		"RangesTwice":        {refused, "error on Azure", ranges + allowed, allowed},
		"OldRangesTwice":     {refused, "error on Azure", ranges + with(oldRanges, internal+"true"), limited()},
		"NoSecurityRule":     {warned, "writing rules", ranges + with(noRule+"true"), limited(noRule + "false")},
		"ServiceTags":        {warned, "more than the source ranges", ranges + tags, tags},
		"PrivateLink":        {warned, "Private Link", ranges + with(link), limited(link, visible)},
		"VirtualNetwork":     {warned, "whole virtual network", ranges + private, limited()},
		"AllPorts":           {warned, "every port", with(allPorts + "true"), with(allPorts + "false")},
		"ProxyProtocol":      {warned, "PROXY", with(proxy + "true"), with(proxy + "false")},
		"NeedsNodePorts":     {warned, "health probe", noPorts + private, noPorts},
		"TwoAddresses":       {warned, "conflicts with", ip + address, address},
		"SkipsAClass":        {warned, "Azure skip the Service", anyClass + private, private},
	}.run(t)
}

func TestAzureIdentity(t *testing.T) {
	const internal = azure + "load-balancer-internal="
	fixedAtCreation(t, "", azure, "load-balancer-internal-subnet")
	edits{
		{replaces, "", internal + "true"},
		{replaces, internal + "true", ""},
		{replaces, internal + "True", internal + "true"},
		{keeps, "", internal + "false"},
		{keeps, "", azure + "load-balancer-tcp-idle-timeout=30"},
	}.run(t, "")
	edits{{keeps, "", internal + "true"}}.run(t, anyClass)
}

func TestAzureFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		ip + with(azure+"load-balancer-internal=true"):    "203.0.113.1",
		ip + with(azure+"load-balancer-ipv4=203.0.113.2"): "203.0.113.2",
		with(azure + "load-balancer-ipv6=2001:db8::1"):    "2001:db8::1",
		with(azure + "pip-name=a"):                        "a",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{
		with(azure + "pip-name=a"): true, anyClass + with(azure+"pip-name=a"): false,
	})
	answers(t, provider.RangesDependOnAnnotations, map[string]bool{with(azure + "allowed-ip-ranges=10.0.0.0/8"): true})
}
