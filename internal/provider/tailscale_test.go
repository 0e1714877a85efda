package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const tailscale, tailscaleClass = "tailscale.com/", "loadBalancerClass: tailscale, "

func TestTailscaleRules(t *testing.T) {
	const hostname = tailscale + "hostname="
	exposed := with(tailscale + "expose=true")
	toIP, toName := with(tailscale+"tailnet-ip=100.64.0.1"), with(tailscale+"tailnet-fqdn=a.example.ts.net")
	traps{
		"IgnoresRanges":    {refused, "whole tailnet", ranges + tailscaleClass, tailscaleClass},
		"IgnoresOldRanges": {refused, "whole tailnet", tailscaleClass + with(oldRanges), with(oldRanges)},
		"ObservedClass":    {refused, "whole tailnet", ranges + observedClass(tailscaleClass), ranges + observed},
		"ExposesAnyClass":  {refused, "past the source ranges", ranges + anyClass + exposed, exposed},
		"IgnoresIP":        {warned, "is ignored", ip + tailscaleClass, tailscaleClass},
		"DottedHostname":   {warned, "one DNS label", tailscaleClass + with(hostname+"a.b"), with(hostname + "a-b")},
		"RewritesToAnIP":   {warned, "ExternalName", toIP, tailscaleClass + toIP},
		"RewritesToAName":  {warned, "ExternalName", toName, tailscaleClass + toName},
	}.run(t)
}

func TestTailscaleFacts(t *testing.T) {
	const ready, valid = "TailscaleProxyReady", "TailscaleIngressSvcValid"
	lists(t, provider.FixedAddresses, map[string]string{tailscaleClass + ip: ""})
	lists(t, provider.ExclusiveKeys, map[string]string{
		tailscaleClass + with(tailscale+"hostname=a"): tailscale + "hostname", tailscaleClass: "",
	})
	answers(t, provider.Failure, map[string]string{
		tailscaleClass + observedCondition(ready, "False", "ProxyInvalid"): ready + ", ProxyInvalid: Why",
		tailscaleClass + observedCondition(ready, "False", "ProxyFailed"):  ready + ", ProxyFailed: Why",
		tailscaleClass + observedCondition(ready, "False", "ProxyPending"): "",
		tailscaleClass + observedCondition(ready, "True", "ProxyCreated"):  "",
		tailscaleClass + observedCondition(valid, "False", "Invalid"):      valid + ", Invalid: Why",
	})
}
