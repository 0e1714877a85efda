package provider_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/blueprint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// settings reads a load balancer as it is written in an XR.
func settings(text string) *model.Settings {
	xr := testkit.XR(`{mode: virtual, expose: {loadBalancer: {` + text + `}}}`)
	resolved, _ := blueprint.Resolve(testkit.Observed(xr, time.Time{}), nil)
	return &resolved.LoadBalancers[0].Settings
}

// Each rule has settings that fall into its trap, and the nearest that do not.
func TestRules(t *testing.T) {
	const (
		refused, warned = true, false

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
	cases := map[string]struct {
		trap, safe string
		refused    bool
		mentions   string
	}{
		"GKELegacyExternalButInternal": {
			gke + "external-legacy, " + with("networking.gke.io/load-balancer-type: Internal"),
			gke + "internal-legacy, " + with("networking.gke.io/load-balancer-type: Internal"),
			refused,
			"l4-regional-internal-legacy",
		},
		"GKEExternalButInternalOldKey": {
			gke + "external, " + with("cloud.google.com/load-balancer-type: iNternal"),
			gke + "external, " + with("cloud.google.com/load-balancer-type: External"),
			refused,
			"would be public",
		},
		"GKELegacyMixedProtocols": {
			gke + "internal-legacy, " + udp,
			gke + "internal, " + udp,
			warned,
			"UDP port 53",
		},
		"GKETwoAddresses": {
			gke + "external, " + ip + with("networking.gke.io/load-balancer-ip-addresses: a"),
			gke + "external, " + ip,
			warned,
			"conflicts with",
		},
		"GKEClasslessTwoAddresses": {
			ip + with("networking.gke.io/load-balancer-ip-addresses: a"),
			with("networking.gke.io/load-balancer-ip-addresses: a"),
			warned,
			"conflicts with",
		},
		"AWSOwnSecurityGroups": {
			nlb + ranges + with(aws+"security-groups: sg-1"),
			nlb + with(aws+"security-groups: sg-1"),
			refused,
			"ignore the source ranges",
		},
		"AWSNoSecurityGroup": {
			ranges + with(aws+`disable-nlb-sg: "true", `+ipTargets),
			ranges + with(aws+`disable-nlb-sg: "true"`),
			refused,
			"preserve_client_ip",
		},
		"AWSTerminatesTLS": {
			nlb + with(aws+"ssl-cert: arn"),
			nlb + with(aws+"ssl-cert: arn, "+aws+`ssl-ports: "8443"`),
			warned,
			"ends TLS",
		},
		"AWSProxyProtocol": {
			nlb + with(aws+`proxy-protocol: "*"`),
			nlb + with(aws+`proxy-protocol-per-target-group: "80"`),
			warned,
			"PROXY",
		},
		"AWSProxyAttribute": {
			nlb + with(aws+"target-group-attributes: proxy_protocol_v2.enabled=true"),
			nlb + with(
				aws+"target-group-attributes: proxy_protocol_v2.enabled=true, "+
					aws+"target-group-attributes.443: proxy_protocol_v2.enabled=false",
			),
			warned,
			"PROXY",
		},
		"AWSNeedsNodePorts": {nlb + noPorts, nlb + noPorts + with(ipTargets), warned, "instance targets"},
		"AWSIgnoresIP":      {nlb + ip, ip, warned, "is ignored"},
		"AzureProxyProtocol": {
			with(azure + `pls-proxy-protocol: "true"`),
			with(azure + `pls-proxy-protocol: "false"`),
			warned,
			"PROXY",
		},
		"AzureNeedsNodePorts": {
			noPorts + with(azure+`load-balancer-internal: "true"`),
			noPorts,
			warned,
			"health probe",
		},
		"AzureTwoAddresses": {
			ip + with(azure+"load-balancer-ipv4: 203.0.113.2"),
			with(azure + "load-balancer-ipv4: 203.0.113.2"),
			warned,
			"conflicts with",
		},
		"MetalLBTwoAddresses": {
			"loadBalancerClass: a, " + ip + with("metallb.io/loadBalancerIPs: 203.0.113.1"),
			"loadBalancerClass: a, " + ip,
			warned,
			"conflicts with",
		},
		"KubeVIPTwoAddresses": {
			ip + with("kube-vip.io/loadbalancerIPs: 203.0.113.1"),
			with("kube-vip.io/loadbalancerIPs: 203.0.113.1"),
			warned,
			"conflicts with",
		},
		"CiliumInvertsRanges": {
			ranges + with("service.cilium.io/src-ranges-policy: deny"),
			ranges + with("service.cilium.io/src-ranges-policy: allow"),
			refused,
			"everyone but",
		},
		"TailscaleIgnoresRanges": {
			ranges + "loadBalancerClass: tailscale",
			"loadBalancerClass: tailscale",
			refused,
			"whole tailnet",
		},
		"TailscaleExposesAnyClass": {
			ranges + "loadBalancerClass: a, " + with(`tailscale.com/expose: "true"`),
			with(`tailscale.com/expose: "true"`),
			refused,
			"past the source ranges",
		},
		"TailscaleIgnoresIP": {
			ip + "loadBalancerClass: tailscale",
			"loadBalancerClass: tailscale",
			warned,
			"is ignored",
		},
		"ServiceLBNeedsNodePorts": {
			noPorts + "externalTrafficPolicy: Local, " + k3sPool,
			noPorts + k3sPool,
			warned,
			"ServiceLB",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			found := provider.Check(settings(tc.trap))
			if len(found) == 0 {
				t.Fatal("the trap is not found")
			}
			testkit.Equal(t, "refused", tc.refused, found[0].Refuse)
			testkit.Mentions(t, found[0].Detail, tc.mentions)
			testkit.Equal(t, "findings for the safe settings", nil, provider.Check(settings(tc.safe)))
		})
	}
}

// These go into the names of Services, so a change here is one of the stored format.
func TestIdentityKeysKeepTheirOrder(t *testing.T) {
	const aws = "service.beta.kubernetes.io/aws-load-balancer-"
	const azure = "service.beta.kubernetes.io/azure-load-balancer-"
	var keys []string
	for _, choice := range provider.Identity("", nil) {
		keys = append(keys, choice.Key)
	}
	testkit.Equal(t, "with no class", []string{
		"networking.gke.io/internal-load-balancer-subnet", "cloud.google.com/network-tier",
		"networking.gke.io/load-balancer-type", "cloud.google.com/l4-rbs",
		aws + "scheme", aws + "type", aws + "name", aws + "subnets", aws + "disable-nlb-sg",
		azure + "internal", azure + "internal-subnet", "metallb.io/address-pool",
	}, keys)
}

func TestFixedAddresses(t *testing.T) {
	for text, want := range map[string][]string{
		`loadBalancerIP: 203.0.113.1`:                                                {"203.0.113.1"},
		`annotations: {metallb.io/loadBalancerIPs: "203.0.113.1, fd00::1"}`:          {"203.0.113.1", "fd00::1"},
		`annotations: {kube-vip.io/loadbalancerIPs: 0.0.0.0}`:                        {},
		`loadBalancerClass: tailscale, annotations: {metallb.io/loadBalancerIPs: a}`: {},
	} {
		testkit.Equal(t, text, want, provider.FixedAddresses(settings(text)))
	}
}

func TestPortErrorIsAFailure(t *testing.T) {
	status := testkit.As[corev1.ServiceStatus](`{loadBalancer: {ingress: [{ports: [{port: 1}, {error: a.io/Busy}]}]}}`)
	testkit.Equal(t, "failure", "the port error a.io/Busy", provider.Failure("", status))
}
