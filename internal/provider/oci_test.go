package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

const (
	oci      = "oci.oraclecloud.com/"
	ociLB    = "service.beta.kubernetes.io/oci-load-balancer-"
	ociNLB   = "oci-network-load-balancer.oraclecloud.com/"
	ociIsLB  = oci + "load-balancer-type=lb"
	ociIsNLB = oci + "load-balancer-type=nlb"
)

func TestOCIExposureRules(t *testing.T) {
	const (
		internal, nlbInternal = ociLB + "internal=true", ociNLB + "internal=true"
		mode                  = oci + "security-rule-management-mode="
		lists                 = "security-list-management-mode="
	)
	traps{
		"InternalKeyOfAnLB":  {refused, "would be public", with(ociIsNLB, internal), with(ociIsNLB, nlbInternal)},
		"InternalKeyOfAnNLB": {refused, "would be public", with(nlbInternal), with(nlbInternal, internal)},
		"NoRules":            {refused, "writes no rules", ranges + with(mode+"None"), ranges + with(mode+"NSG")},
		"NoRulesForAnNLB": {
			refused, "writes no rules", ranges + with(ociIsNLB), ranges + with(ociIsNLB, ociNLB+lists+"All"),
		},
		"NoRulesForAnLB": {
			refused, "writes no rules",
			ranges + with(ociLB+lists+"None"), ranges + with(ociLB+lists+"None", mode+"SL-All"),
		},
		"InternalWithAnIP":    {refused, "reserved public address", ip + with(internal), ip + with(ociIsLB)},
		"InternalNLBWithAnIP": {refused, "reserved public", ip + with(ociIsNLB, nlbInternal), ip + with(ociIsNLB)},
		"SkipsAClass":         {warned, "OCI skip the Service", anyClass + with(internal), with(internal)},
	}.run(t)
	harmless(t, ranges+with(ociIsLB), ranges+with(ociIsNLB, mode+"NSG"))
}

func TestOCIOtherRules(t *testing.T) {
	const (
		secret, ports = ociLB + "tls-secret=a", ociLB + "ssl-ports="
		protocol      = ociLB + "backend-protocol="
		proxy         = ociLB + "connection-proxy-protocol-version=2"
		nlbProxy      = ociNLB + "is-ppv2-enabled="
	)
	address := with(ociIsNLB, ociNLB+"assigned-private-ipv4=10.0.0.1")
	traps{
		"TerminatesTLS":    {warned, "ends TLS", with(secret, ports+"443"), with(secret, ports+"8443")},
		"HTTP":             {warned, "ends TLS", with(protocol + "HTTP"), with(protocol + "TCP")},
		"ProxyProtocol":    {warned, "PROXY", with(proxy), with(ociIsNLB, proxy)},
		"NLBProxyProtocol": {warned, "PROXY", with(ociIsNLB, nlbProxy+"true"), with(ociIsNLB, nlbProxy+"false")},
		"NeedsNodePorts":   {warned, "no node port", noPorts + with(ociIsLB), with(ociIsLB)},
		"TwoAddresses":     {warned, "conflicts with", ip + address, address},
	}.run(t)
	harmless(t, with(ociIsNLB, secret, ports+"443", protocol+"HTTP"), with(nlbProxy+"true"))
}

func TestOCIIdentity(t *testing.T) {
	fixedAtCreation(t, "", oci, "compartment-id")
	fixedAtCreation(t, "", ociLB, "subnet1", "subnet2")
	edits{
		{replaces, "", ociLB + "internal=true"},
		{replaces, ociLB + "internal=true", ""},
		{replaces, "", ociIsNLB},
		{keeps, "", ociIsLB},
		{keeps, ociIsNLB, oci + "load-balancer-type=NLB"},
		{keeps, "", ociLB + "internal=false"},
		{keeps, ociLB + "internal=true", ociLB + "internal=True"},
	}.run(t, "")
	edits{
		{replaces, "", ociNLB + "internal=true"},
		{replaces, ociNLB + "subnet=a", ociNLB + "subnet=b"},
		{keeps, ociNLB + "internal=true", ociNLB + "internal=1"},
	}.run(t, "", ociIsNLB)
}

func TestOCIFacts(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		ip + with(ociIsLB): "203.0.113.1",
		with(ociIsNLB, ociNLB+"assigned-private-ipv4=10.0.0.1"): "10.0.0.1",
		with(ociIsNLB, ociNLB+"assigned-ipv6=2001:db8::1"):      "2001:db8::1",
	})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{with(ociIsLB): true})
}
