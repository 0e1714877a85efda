package spec_test

import "testing"

// Each rule of internal/endpoint's table has settings that fall into its trap,
// and the nearest that do not.
func TestKnownImplementations(t *testing.T) {
	const (
		refused, warned = "InvalidSpec", "ValidWithWarnings"

		gke       = "loadBalancerClass: networking.gke.io/l4-regional-"
		nlb       = "loadBalancerClass: service.k8s.aws/nlb, "
		aws       = "service.beta.kubernetes.io/aws-load-balancer-"
		azure     = "service.beta.kubernetes.io/azure-"
		ranges    = "loadBalancerSourceRanges: [10.0.0.0/8], "
		ip        = "loadBalancerIP: 203.0.113.1, "
		noPorts   = "allocateLoadBalancerNodePorts: false, "
		udp       = "additionalPorts: [{name: a, port: 53, protocol: UDP}]"
		k3sPool   = "labels: {svccontroller.k3s.cattle.io/lbpool: a}"
		ipTargets = aws + "nlb-target-type: ip"
	)
	with := func(annotations string) string { return "annotations: {" + annotations + "}" }
	cases := map[string]struct{ trap, safe, reason, mentions string }{
		"GKELegacyExternalButInternal": {gke + "external-legacy, " + with("networking.gke.io/load-balancer-type: Internal"), gke + "internal-legacy, " + with("networking.gke.io/load-balancer-type: Internal"), refused, "l4-regional-internal-legacy"},
		"GKEExternalButInternalOldKey": {gke + "external, " + with("cloud.google.com/load-balancer-type: iNternal"), gke + "external, " + with("cloud.google.com/load-balancer-type: External"), refused, "would be public"},
		"GKELegacyMixedProtocols":      {gke + "internal-legacy, " + udp, gke + "internal, " + udp, warned, "UDP port 53"},
		"GKETwoAddresses":              {gke + "external, " + ip + with("networking.gke.io/load-balancer-ip-addresses: a"), gke + "external, " + ip, warned, "conflicts with"},
		"GKEClasslessTwoAddresses":     {ip + with("networking.gke.io/load-balancer-ip-addresses: a"), with("networking.gke.io/load-balancer-ip-addresses: a"), warned, "conflicts with"},
		"AWSOwnSecurityGroups":         {nlb + ranges + with(aws+"security-groups: sg-1"), nlb + with(aws+"security-groups: sg-1"), refused, "ignore the source ranges"},
		"AWSNoSecurityGroup":           {ranges + with(aws+`disable-nlb-sg: "true", `+ipTargets), ranges + with(aws+`disable-nlb-sg: "true"`), refused, "preserve_client_ip"},
		"AWSTerminatesTLS":             {nlb + with(aws+"ssl-cert: arn"), nlb + with(aws+"ssl-cert: arn, "+aws+`ssl-ports: "8443"`), warned, "ends TLS"},
		"AWSProxyProtocol":             {nlb + with(aws+`proxy-protocol: "*"`), nlb + with(aws+`proxy-protocol-per-target-group: "80"`), warned, "PROXY"},
		"AWSProxyAttribute":            {nlb + with(aws+"target-group-attributes: proxy_protocol_v2.enabled=true"), nlb + with(aws+"target-group-attributes: proxy_protocol_v2.enabled=true, "+aws+"target-group-attributes.443: proxy_protocol_v2.enabled=false"), warned, "PROXY"},
		"AWSNeedsNodePorts":            {nlb + noPorts, nlb + noPorts + with(ipTargets), warned, "instance targets"},
		"AWSIgnoresIP":                 {nlb + ip, ip, warned, "is ignored"},
		"AzureProxyProtocol":           {with(azure + `pls-proxy-protocol: "true"`), with(azure + `pls-proxy-protocol: "false"`), warned, "PROXY"},
		"AzureNeedsNodePorts":          {noPorts + with(azure+`load-balancer-internal: "true"`), noPorts, warned, "health probe"},
		"AzureTwoAddresses":            {ip + with(azure+"load-balancer-ipv4: 203.0.113.2"), with(azure + "load-balancer-ipv4: 203.0.113.2"), warned, "conflicts with"},
		"MetalLBTwoAddresses":          {"loadBalancerClass: a, " + ip + with("metallb.io/loadBalancerIPs: 203.0.113.1"), "loadBalancerClass: a, " + ip, warned, "conflicts with"},
		"KubeVIPTwoAddresses":          {ip + with("kube-vip.io/loadbalancerIPs: 203.0.113.1"), with("kube-vip.io/loadbalancerIPs: 203.0.113.1"), warned, "conflicts with"},
		"CiliumInvertsRanges":          {ranges + with("service.cilium.io/src-ranges-policy: deny"), ranges + with("service.cilium.io/src-ranges-policy: allow"), refused, "everyone but"},
		"TailscaleIgnoresRanges":       {ranges + "loadBalancerClass: tailscale", "loadBalancerClass: tailscale", refused, "whole tailnet"},
		"TailscaleExposesAnyClass":     {ranges + "loadBalancerClass: a, " + with(`tailscale.com/expose: "true"`), with(`tailscale.com/expose: "true"`), refused, "past the source ranges"},
		"TailscaleIgnoresIP":           {ip + "loadBalancerClass: tailscale", "loadBalancerClass: tailscale", warned, "is ignored"},
		"FamilyWithNoRange":            {ranges + "ipFamilyPolicy: PreferDualStack", "ipFamilyPolicy: PreferDualStack", warned, "everyone could connect over IPv6"},
		"ServiceLBNeedsNodePorts":      {noPorts + "externalTrafficPolicy: Local, " + k3sPool, noPorts + k3sPool, warned, "ServiceLB"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			for xr, path := range everywhere(tc.trap) {
				expect(t, xr, `{}`, tc.reason, "- "+path+".", tc.mentions)
			}
			for xr := range everywhere(tc.safe) {
				expect(t, xr, `{}`, "Valid")
			}
		})
	}
}
