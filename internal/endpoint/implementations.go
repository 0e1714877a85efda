package endpoint

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	gkeLegacyExternal = "networking.gke.io/l4-regional-external-legacy"
	gkeLegacyInternal = "networking.gke.io/l4-regional-internal-legacy"
	gkeExternal       = "networking.gke.io/l4-regional-external"
	gkeInternal       = "networking.gke.io/l4-regional-internal"
	gkeType           = "networking.gke.io/load-balancer-type"
	gkeOldType        = "cloud.google.com/load-balancer-type"
	gkeAddresses      = "networking.gke.io/load-balancer-ip-addresses"

	awsController = "service.k8s.aws/nlb"
	awsAutoMode   = "eks.amazonaws.com/nlb"
	aws           = "service.beta.kubernetes.io/aws-load-balancer-"
	azure         = "service.beta.kubernetes.io/azure-"

	metalLBAddresses    = "metallb.io/loadBalancerIPs"
	metalLBOldAddresses = "metallb.universe.tf/loadBalancerIPs"
	kubeVIPAddresses    = "kube-vip.io/loadbalancerIPs"
	ciliumRangesPolicy  = "service.cilium.io/src-ranges-policy"
)

// implementations is the table of what we know. To add one, add an entry here
// and a case to its test. The first key of a choice goes into the names of new
// Services, so keep it first, and keep the entries in order.
//
//nolint:gochecknoglobals // A read-only table.
var implementations = []implementation{
	{ // Kubernetes itself.
		alsoTakes: everything,
		rangeKeys: []string{corev1.AnnotationLoadBalancerSourceRangesKey},
		failures:  []failure{{conditionType: corev1.LoadBalancerPortsError, status: corev1.ConditionTrue}},
	},
	{ // GKE's legacy controller.
		classes:  []string{gkeLegacyExternal, gkeLegacyInternal},
		identity: gkeNetwork(),
		waiting:  "GKE's legacy controller is off by default: the cloud controller manager must list gke-service in --controllers.",
		rules:    []rule{gkeExternalButInternal, gkeMixedProtocols},
	},
	{ // GKE's current controllers.
		classes:     []string{gkeExternal, gkeInternal},
		identity:    gkeNetwork(),
		addressKeys: []string{gkeAddresses},
		waiting:     "This class needs a recent GKE, such as 1.33.1-gke.1779000 or later.",
		rules:       []rule{gkeExternalButInternal, ipLosesTo(gkeAddresses)},
	},
	{ // GKE with no class, where annotations choose the scheme and controller.
		alsoTakes: classless,
		identity: append(gkeNetwork(),
			choice{keys: []string{gkeType, gkeOldType}, meaning: only("internal")},
			choice{keys: []string{"cloud.google.com/l4-rbs"}},
		),
		addressKeys: []string{gkeAddresses},
		rules:       []rule{ipLosesTo(gkeAddresses)},
	},
	{ // The AWS Load Balancer Controller, and EKS Auto Mode.
		classes:   []string{awsController, awsAutoMode},
		alsoTakes: unknown,
		identity: []choice{
			{keys: []string{aws + "scheme", aws + "internal"}, meaning: awsScheme},
			{keys: []string{aws + "type"}},
			{keys: []string{aws + "name"}},
			{keys: []string{aws + "subnets"}},
			{keys: []string{aws + "disable-nlb-sg"}, meaning: only("true")},
		},
		addressKeys: []string{aws + "eip-allocations", aws + "private-ipv4-addresses", aws + "ipv6-addresses"},
		waiting:     "This class needs the AWS Load Balancer Controller or EKS Auto Mode, and subnets that are tagged for it.",
		rules:       []rule{awsOwnSecurityGroups, awsNoSecurityGroup, awsTerminatesTLS, awsProxyProtocol, awsNeedsNodePorts, ipIgnoredBy(awsController, awsAutoMode)},
	},
	{ // Azure, which skips any Service that has a class.
		alsoTakes: classless,
		identity: []choice{
			{keys: []string{azure + "load-balancer-internal"}, meaning: azureInternal},
			{keys: []string{azure + "load-balancer-internal-subnet"}},
		},
		addressKeys: []string{azure + "load-balancer-ipv4", azure + "load-balancer-ipv6", azure + "pip-name"},
		rangeKeys:   []string{azure + "allowed-ip-ranges"},
		rules:       []rule{azureProxyProtocol, azureNeedsNodePorts, ipLosesTo(azure+"load-balancer-ipv4", azure+"load-balancer-ipv6")},
	},
	{ // MetalLB, whose class is whatever its flag says.
		alsoTakes:   unknown,
		identity:    []choice{{keys: []string{"metallb.io/address-pool", "metallb.universe.tf/address-pool"}}},
		addressKeys: []string{metalLBAddresses, metalLBOldAddresses},
		rules:       []rule{ipLosesTo(metalLBAddresses, metalLBOldAddresses)},
	},
	{ // kube-vip.
		classes:     []string{"kube-vip.io/kube-vip-class"},
		alsoTakes:   unknown,
		addressKeys: []string{kubeVIPAddresses},
		waiting:     "kube-vip's cloud provider skips this class unless KUBEVIP_ENABLE_LOADBALANCERCLASS is true, and kube-vip waits for a ready server.",
		rules:       []rule{ipLosesTo(kubeVIPAddresses)},
	},
	{ // Cilium, which as the service proxy sees every class.
		classes:     []string{"io.cilium/bgp-control-plane", "io.cilium/l2-announcer", "io.cilium/node"},
		alsoTakes:   everything,
		addressKeys: []string{"lbipam.cilium.io/ips"},
		rangeKeys:   []string{ciliumRangesPolicy},
		failures: []failure{
			{conditionType: "cilium.io/IPAMRequestSatisfied", status: corev1.ConditionFalse},
			{conditionType: "io.cilium/lb-ipam-request-satisfied", status: corev1.ConditionFalse},
		},
		waiting: "Cilium needs this class's feature turned on, and for BGP or L2 an IP pool that selects the Service.",
		rules:   []rule{ciliumInvertsRanges},
	},
	{ // The Tailscale operator, whose annotation works on any class.
		classes:   []string{"tailscale"},
		alsoTakes: everything,
		failures: []failure{
			{conditionType: "TailscaleProxyReady", status: corev1.ConditionFalse, reasons: []string{"ProxyInvalid", "ProxyFailed"}},
			{conditionType: "TailscaleIngressSvcValid", status: corev1.ConditionFalse},
		},
		waiting: "Tailscale names the device after the namespace and Service, in at most 63 characters; the annotation tailscale.com/hostname sets a shorter name.",
		rules:   []rule{tailscaleIgnoresRanges, ipIgnoredBy("tailscale")},
	},
	{ // k3s's ServiceLB.
		alsoTakes: classless,
		rules:     []rule{serviceLBNeedsNodePorts},
	},
}

func gkeNetwork() []choice {
	return []choice{
		{keys: []string{"networking.gke.io/internal-load-balancer-subnet"}},
		{keys: []string{"cloud.google.com/network-tier"}, meaning: only("standard")},
	}
}

// only is the meaning of an annotation with one value that is not the default.
func only(special string) func(string) string {
	return func(value string) string {
		if strings.EqualFold(value, special) {
			return special
		}
		return ""
	}
}

// awsScheme reads the older annotation, internal, as a scheme. No annotation is
// a third choice, since removing one leaves a public load balancer public.
func awsScheme(value string) string {
	switch strings.ToLower(value) {
	case "true":
		return "internal"
	case "false":
		return "internet-facing"
	default:
		return value
	}
}

// azureInternal knows that Azure takes no other spelling.
func azureInternal(value string) string {
	if value == "true" {
		return value
	}
	return ""
}
