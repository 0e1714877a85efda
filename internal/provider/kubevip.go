package provider

func kubeVIP() *implementation {
	const addresses = "kube-vip.io/loadbalancerIPs"
	return &implementation{
		classes:     []string{"kube-vip.io/kube-vip-class"},
		alsoTakes:   unknown,
		addressKeys: []string{addresses},
		waiting: "kube-vip's cloud provider skips this class unless KUBEVIP_ENABLE_LOADBALANCERCLASS is true, " +
			"and kube-vip waits for a ready server.",
		rules: []rule{ipConflictsWith(addresses)},
	}
}
