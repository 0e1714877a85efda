package provider

// MetalLB's class is whatever its flag says.
func metalLB() *implementation {
	addressKeys := []string{"metallb.io/loadBalancerIPs", "metallb.universe.tf/loadBalancerIPs"}
	return &implementation{
		alsoTakes:   unknown,
		identity:    []annotation{{keys: []string{"metallb.io/address-pool", "metallb.universe.tf/address-pool"}}},
		addressKeys: addressKeys,
		rules:       []rule{ipConflictsWith(addressKeys...)},
	}
}
