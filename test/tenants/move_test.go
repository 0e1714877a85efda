package tenants

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func moveToGateway(h expect.Host) {
	t, fleet := h.T, []client.ObjectKey{dev}
	h.AddNamespace("fleet")
	for i := range 9 {
		fleet = append(fleet, client.ObjectKey{Namespace: "fleet", Name: fmt.Sprint("small-", i)})
		expect.NoError(t, h.ApplyXR(t.Context(), fleet[i+1], "profile: small"))
	}
	waitFor := func(endpoints, url string) {
		for _, key := range fleet {
			h.WaitUntil(key, func(xr *stack.XR) error {
				var names []string
				for _, e := range xr.Status.Endpoints {
					names = append(names, e.Name)
				}
				if strings.Join(names, " ") != endpoints || !strings.HasPrefix(xr.Status.URL, url) {
					return fmt.Errorf("want the endpoints %s, at %s: %+v", endpoints, url, xr.Status)
				}
				return xr.Healthy()
			})
		}
	}
	const atBalancer, atGateway = "https://127.10.", "https://k8s.example.com:8443"
	waitFor("default", atBalancer)
	servers, specs := serversOf(h, fleet), specsOf(h, fleet)
	var stops []func() stack.Traffic
	for _, key := range fleet {
		h.WaitServing(key)
		stop := h.Calling(key)
		defer stop()
		stops = append(stops, stop)
	}

	// Each step of the docs replaces the profile's line for its load balancer.
	steps := expect.Blocks(t, "tenants.md#move-a-fleet-to-a-gateway", 3)
	edit := func(step string) {
		const balancer = "    loadBalancer: {loadBalancerClass: example.com/blue}\n"
		h.UpgradeChart(
			strings.Replace(recommended(h), balancer, "    "+strings.ReplaceAll(step, "\n", "\n    ")+"\n", 1),
		)
	}
	edit(steps[0])
	waitFor("default gateway", atBalancer)
	edit(steps[1])
	waitFor("gateway default", atGateway)
	edit(steps[2])
	waitFor("gateway", atGateway)

	answered := 0
	for _, stop := range stops {
		traffic := stop()
		expect.NoError(t, traffic.Err())
		expect.Equal(t, "URLs that answered, in turn", []string{traffic.URLs[0], atGateway}, traffic.URLs)
		answered += traffic.Answered
	}
	t.Logf("%d calls were answered", answered)
	expect.Equal(t, "servers", servers, serversOf(h, fleet))
	expect.Equal(t, "the XRs", specs, specsOf(h, fleet))
	expect.Equal(
		t,
		"Services",
		"",
		h.Run("kubectl -n fleet get services --output name --selector "+stack.Group+"/owner"),
	)
}

func serversOf(h expect.Host, fleet []client.ObjectKey) (all []map[string]types.UID) {
	for _, key := range fleet {
		servers, err := h.Servers(h.T.Context(), key)
		expect.NoError(h.T, err)
		all = append(all, servers)
	}
	return all
}

// specsOf leaves out spec.crossplane, in which Crossplane records the Composition's revision.
func specsOf(h expect.Host, fleet []client.ObjectKey) (all []map[string]any) {
	for _, key := range fleet {
		xr := stack.Object(stack.XRKind, key)
		expect.NoError(h.T, h.Client.Get(h.T.Context(), key, xr))
		spec := xr.Object["spec"].(map[string]any)
		delete(spec, "crossplane")
		all = append(all, spec)
	}
	return all
}
