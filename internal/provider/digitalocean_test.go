package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const (
	do   = "service.beta.kubernetes.io/do-loadbalancer-"
	doID = "kubernetes.digitalocean.com/load-balancer-id"
)

func TestDigitalOceanRules(t *testing.T) {
	const (
		cert, certName = do + "certificate-id=a", do + "certificate-name=a"
		passesThrough  = do + "type=REGIONAL_NETWORK"
		proxy          = do + "enable-proxy-protocol="
		port6443       = "serverPort: 6443, "
	)
	named, allow := with(do+"name=a"), with(do+"allow-rules=cidr:10.0.0.0/8")
	traps{
		"OldRanges":       {refused, "everyone could connect", with(oldRanges, do+"name=a"), ranges + named},
		"MisspeltNetwork": {refused, `write "INTERNAL"`, with(do + "network=internal"), with(do + "network=INTERNAL")},
		"RangesTwice":     {warned, "keep only one", ranges + allow, allow},
		"Certificate":     {warned, "ends TLS", with(cert), with(cert, do+"tls-ports=8443")},
		"CertificateName": {warned, "ends TLS", with(certName), with(certName, passesThrough)},
		"CertificateOnAListedPort": {
			warned, "ends TLS", port6443 + with(cert, do+"tls-ports=6443"), port6443 + with(cert),
		},
		"CertificateOnAnHTTP2Port": {
			warned, "ends TLS",
			port6443 + with(cert, do+"http2-ports=6443"), port6443 + with(cert, do+"http2-ports=8443"),
		},
		"CertificateOnEveryPort": {
			warned, "ends TLS",
			port6443 + with(cert, do+"protocol=https"), port6443 + with(cert, do+"protocol=tcp"),
		},
		"HTTP":           {warned, "ends TLS", with(do + "protocol=http"), with(do + "protocol=tcp")},
		"HTTPPorts":      {warned, "ends TLS", with(do + "http-ports=80,443"), with(do + "http-ports=80")},
		"ProxyProtocol":  {warned, "PROXY", with(proxy + "true"), with(proxy + "false")},
		"NeedsNodePorts": {warned, "no node port", noPorts + with(do+"type=REGIONAL"), noPorts + with(passesThrough)},
		"IgnoresIP":      {warned, "not supported by DigitalOcean", ip + named, with(do + "ip=203.0.113.1")},
		"SkipsAClass":    {warned, "DigitalOcean skip the Service", anyClass + named, named},
		"RecognisedByItsID": {
			refused, "not read on DigitalOcean",
			with(oldRanges) + observedWith(doID+"=a"), with(oldRanges) + observed,
		},
	}.run(t)
}

func TestDigitalOceanIdentity(t *testing.T) {
	fixedAtCreation(t, "", do, "network-stack", "subnet-uuid", "type")
	edits{
		{replaces, "", do + "network=INTERNAL"},
		{replaces, do + "network=INTERNAL", ""},
		{keeps, "", do + "network=EXTERNAL"},
		{keeps, do + "type=REGIONAL", ""},
		{keeps, do + "name=a", do + "name=b"},
	}.run(t, "")
}

func TestDigitalOceanTypeThatTheControllerWroteMayBeAskedFor(t *testing.T) {
	written := observedWith(do + "type=REGIONAL")
	answers(t, func(s provider.Subject) bool { return provider.SameIdentity(s, nil) }, map[string]bool{
		written:                            keeps,
		with(do+"type=REGIONAL") + written: keeps,
		with(do+"type=REGIONAL_NETWORK") + written: replaces,
	})
}

func TestDigitalOceanFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		with(do + "ip=203.0.113.2"): "203.0.113.2", ip + observedWith(doID+"=a"): "",
	})
	lists(t, provider.ExclusiveKeys, map[string]string{
		with(do + "name=a"): do + "name", with(doID + "=a"): doID, observedWith(doID + "=a"): "",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{observedWith(doID + "=a"): true})
}
