package provider

import (
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

const azureKey = "service.beta.kubernetes.io/azure-"

// Azure skips any Service that has a class.
func azure() *implementation {
	ipv4, ipv6 := azureKey+"load-balancer-ipv4", azureKey+"load-balancer-ipv6"
	return &implementation{
		alsoTakes: classless,
		identity: []annotation{
			{keys: []string{azureKey + "load-balancer-internal"}, meaning: exactly("true")},
			{keys: []string{azureKey + "load-balancer-internal-subnet"}},
		},
		addressKeys: []string{ipv4, ipv6, azureKey + "pip-name"},
		rangeKeys:   []string{azureKey + "allowed-ip-ranges"},
		rules:       []rule{azureProxyProtocol, azureNeedsNodePorts, ipConflictsWith(ipv4, ipv6)},
	}
}

func azureProxyProtocol(s *model.Settings) *Finding {
	if key := azureKey + "pls-proxy-protocol"; strings.EqualFold(s.Annotations[key], "true") {
		return warnOfAnnotation(s, key, proxyProtocolDetail)
	}
	return nil
}

func azureNeedsNodePorts(s *model.Settings) *Finding {
	if s.NodePortsOff() && hasKeyWithPrefix(s.Annotations, azureKey) {
		return warnOfNodePorts("breaks Azure's default health probe, which uses the node port; remove it")
	}
	return nil
}
