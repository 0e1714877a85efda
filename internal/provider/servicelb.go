package provider

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// serviceLB is the load balancer that comes with k3s.
func serviceLB() *implementation {
	return &implementation{alsoTakes: classless, rules: []rule{serviceLBNeedsNodePorts}}
}

func serviceLBNeedsNodePorts(s *model.Settings) *Finding {
	local := s.TrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
	if local && s.NodePortsOff() && hasKeyWithPrefix(s.Labels, "svccontroller.k3s.cattle.io/") {
		return warnOfNodePorts("breaks k3s's ServiceLB, which with externalTrafficPolicy Local " +
			"forwards to the node port; remove one of the two")
	}
	return nil
}
