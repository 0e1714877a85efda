package provider_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

func TestServiceLB(t *testing.T) {
	const pool = "labels: {svccontroller.k3s.cattle.io/lbpool: a}, "
	const free = pool + "serverPort: 8443, "
	traps{
		"NeedsNodePorts": {warned, "forwards to the node port", free + noPorts + local, free + noPorts},
		"TraefiksPort":   {warned, "port 443 free", pool, free},
		"HostsAPIPort":   {warned, "port 6443 free", pool + "serverPort: 6443", free},
		"IgnoresIP":      {warned, "not supported by k3s's ServiceLB", free + ip, free},
		"SkipsAClass":    {warned, "ServiceLB skip the Service", anyClass + free, free},
	}.run(t)
	lists(t, provider.FixedAddresses, map[string]string{free + ip: ""})
}
