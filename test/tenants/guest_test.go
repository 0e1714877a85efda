package tenants

import (
	"fmt"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// limitGuestServices stands in for k3k's agent, by applying Services with the label that the agent adds.
func limitGuestServices(h expect.Host) {
	t := h.T
	apply := func(name, labels, spec string, flags string) error {
		return h.Try(fmt.Sprintf(`kubectl -n team-a apply %s -f - <<'END'
---
{apiVersion: v1, kind: Service, metadata: {name: %s, labels: {%s}}, spec: {ports: [{port: 80}], %s}}
END`, flags, name, labels, spec))
	}
	const copied = "k3k.io/clusterName: dev"
	try := func(spec string) error { return apply("new", copied, spec, "--dry-run=server") }
	const blue, green = "type: LoadBalancer, loadBalancerClass: example.com/blue",
		"type: LoadBalancer, loadBalancerClass: example.com/green"
	expect.NoError(t, apply("earlier", copied, green, ""))
	expect.NoError(t, apply("inner", copied, "type: ClusterIP", ""))

	const upgrade = "helm upgrade virtualcluster dist/chart.tgz --namespace crossplane-system --values values.yaml "
	h.Save("guests.yaml", expect.Blocks(t, "tenants.md#services-of-a-guest", 1)[0])
	h.Run(upgrade + "--values guests.yaml")
	for spec, refusal := range map[string]string{
		green: `"example.com/green" is not allowed for a Service of a virtual cluster; ` +
			`use one of "example.com/blue"`,
		"type: LoadBalancer": `spec.loadBalancerClass "" is not allowed`,
		"type: NodePort":     "NodePort is not allowed",
	} {
		expect.Eventually(t, func() error { return expect.Refusal(refusal, try(spec)) })
		expect.NoError(t, expect.Refusal(refusal, apply("inner", copied, spec, "")))
		expect.NoError(t, apply("hosts-own", "", spec, "--dry-run=server"))
	}
	expect.NoError(t, try(blue))
	expect.NoError(t, try("type: ClusterIP"))
	expect.NoError(t, apply("earlier", copied+", edited: a", green, ""))

	h.Run(upgrade + "--set-json admission.guestServices.allowedClasses=[]")
	expect.Eventually(t, func() error { return expect.Refusal("use the type ClusterIP", try(blue)) })
	h.Run("kubectl -n team-a delete service earlier inner")
}
