package gateway

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// Traefik plays the ingress controller, through its provider for ingress-nginx's annotations.
func TestAnIngressThatPassesTLSThroughHasAContext(t *testing.T) {
	t.Parallel()
	const spec = `{tlsSANs: [guest.example.com], expose: {primary: %q, ingress: {ingressClassName: nginx,
  annotations: {nginx.ingress.kubernetes.io/ssl-passthrough: "true"}}}}`
	expect.NoError(t, host.PointAtNode("guest.example.com"))
	g := newGuest(t)
	g.Apply(spec, "")
	xr := g.waitReadyAt("https://k3k-guest-service."+g.Namespace+".svc:443", 1)
	expect.Mentions(t, xr.Condition("EndpointsReady").Message, "set expose.primary to ingress")
	g.waitKubectl("--context", "guest-ingress")

	g.Apply(spec, "ingress")
	g.waitReadyAt("https://guest.example.com:443", 1)
	g.waitKubectl()
	if answer, err := host.KubectlGuest(t.Context(), g.ObjectKey, "--tls-server-name", "kubernetes"); err == nil {
		t.Errorf("the server name kubernetes reached %s, so the route is not by name", answer.Pod)
	}
}
