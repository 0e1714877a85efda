package provider

const kubeVIPKey = "kube-vip.io/"

var _ = register(implementation{
	classes:     []string{kubeVIPKey + "kube-vip-class"},
	alsoTakes:   unknown,
	prefixes:    []string{kubeVIPKey},
	addressKeys: []string{kubeVIPKey + "loadbalancerIPs"},
	waiting: "kube-vip's cloud provider skips this class unless KUBEVIP_ENABLE_LOADBALANCERCLASS is true, " +
		"and kube-vip waits for a ready server.",
	rules: []rule{
		needsRangesField("kube-vip"),
		warn(onKey(kubeVIPKey+"forwardUPNP"), "opens the API on the network's gateway too; remove it",
			isTrue(kubeVIPKey+"forwardUPNP")),
		warn(onKey(kubeVIPKey+"ignore-service-security"), "opens every port of the address, not only ours; remove it",
			isTrue(kubeVIPKey+"ignore-service-security")),
	},
})
