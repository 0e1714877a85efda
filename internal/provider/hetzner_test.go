package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const hetzner = "load-balancer.hetzner.cloud/"

func TestHetznerRules(t *testing.T) {
	const location, proxy = hetzner + "location=fsn1", hetzner + "uses-proxyprotocol="
	located, tcp := with(location), with(hetzner+"protocol=tcp")
	traps{
		"IgnoresRanges":          {refused, "Hetzner ignores source ranges", ranges + located, located},
		"IgnoresOldRanges":       {refused, "Hetzner ignores", with(location, oldRanges), with(oldRanges)},
		"RecognisedOnTheService": {refused, "Hetzner ignores", ranges + observedWith(location), ranges + observed},
		"HTTP":                   {warned, "ends TLS", with(hetzner + "protocol=http"), tcp},
		"HTTPS":                  {warned, "ends TLS", with(hetzner + "protocol=https"), tcp},
		"ProxyProtocol":          {warned, "PROXY", with(proxy + "1"), with(proxy + "false")},
		"NeedsNodePorts":         {warned, "no node port", noPorts + located, located},
		"IgnoresIP":              {warned, "not supported by Hetzner", ip + located, located},
		"SkipsAClass":            {warned, "Hetzner skip the Service", anyClass + ranges + located, anyClass + ranges},
	}.run(t)
}

func TestHetznerPrivateNetworkNeedsPrivateTargets(t *testing.T) {
	const private, targets = hetzner + "disable-public-network=", hetzner + "use-private-ip="
	traps{
		"Unset": {warned, "no targets", with(private + "true"), with(private+"true", targets+"1")},
		"NoAddress": {
			warned, "no address", with(private+"true", targets+"true", hetzner+"disable-private-ingress=true"),
			with(hetzner + "disable-private-ingress=true"),
		},
		"Off": {warned, "no targets", with(private+"1", targets+"false"), with(private+"false", targets+"false")},
	}.run(t)
}

func TestHetznerIdentity(t *testing.T) {
	fixedAtCreation(t, "", hetzner, "location", "network-zone", "private-subnet-ip-range")
	edits{{keeps, hetzner + "type=lb11", hetzner + "type=lb21"}}.run(t, "")
	for _, key := range []string{hetzner + "uses-proxyprotocol=", hetzner + "disable-public-network="} {
		edits{
			{replaces, key + "true", ""},
			{keeps, key + "true", key + "1"},
			{keeps, key + "true", key + "false"},
			{keeps, key + "false", ""},
			{keeps, "", key + "true"},
		}.run(t, "")
	}
}

func TestHetznerFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{ip + with(hetzner+"location=fsn1"): ""})
	lists(t, provider.ExclusiveKeys, map[string]string{
		with(hetzner + "name=a"):                hetzner + "name",
		with(hetzner + "private-ipv4=10.0.0.1"): hetzner + "private-ipv4",
		with(hetzner + "location=fsn1"):         "",
		anyClass + with(hetzner+"name=a"):       "",
	})
}
