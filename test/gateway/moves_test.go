package gateway

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const (
	// Traefik plays the ingress controller, through its provider for ingress-nginx's annotations.
	ingress = `primary: ingress, ingress: {ingressClassName: nginx,
  annotations: {nginx.ingress.kubernetes.io/ssl-passthrough: "true"}}`
	nodePort = "nodePort: {externalAddress: " + stack.NodeAddress + "}"
)

// ownHost returns a DNS name that leads to Traefik, and that no other cluster has.
func (g guest) ownHost(domain string) string {
	g.T.Helper()
	name := g.Namespace + "." + domain
	expect.NoError(g.T, host.PointAtNode(name))
	return name
}

// waitHealth waits until the STATUS column has a reason for the XR's present spec.
func (g guest) waitHealth(reason string) *stack.XR {
	g.T.Helper()
	return g.WaitUntil(func(xr *stack.XR) error {
		if xr.Condition("Stalled").Reason != reason || xr.Status.ObservedGeneration != xr.Generation {
			return fmt.Errorf("want %s at generation %d: %+v", reason, xr.Generation, xr.Status)
		}
		return xr.Current()
	})
}

// Between them, the tours move from each kind of endpoint to each other kind, except between an
// Ingress and a node port, which k3k cannot have at once.
func TestNoCallFailsInAMoveBetweenKinds(t *testing.T) {
	t.Parallel()
	for i, tour := range []string{
		"LoadBalancer-Gateway-LoadBalancer",
		"LoadBalancer-Ingress-LoadBalancer",
		"LoadBalancer-NodePort-LoadBalancer",
		"Gateway-Ingress-Gateway",
		"Gateway-NodePort-Gateway",
	} {
		t.Run(tour, func(t *testing.T) {
			t.Parallel()
			g := newGuest(t)
			name := g.ownHost("example.com")
			// The kernel tracks a connection for minutes, and could send a call to the last cluster that had an
			// address.
			ownAddress := fmt.Sprintf(
				"loadBalancer: {loadBalancerClass: example.com/blue, loadBalancerIP: 127.10.200.%d}",
				i+1,
			)
			kinds := map[string]string{
				"LoadBalancer": ownAddress,
				"Gateway":      shared,
				"Ingress":      ingress,
				"NodePort":     nodePort,
			}
			moveTo := func(kind string) string {
				g.Apply("{tlsSANs: [%s], expose: {%s}}", name, kinds[kind])
				xr := g.waitHealth("Healthy")
				expect.Equal(t, "endpoints", 1, len(xr.Status.Endpoints))
				expect.Equal(t, "the endpoint's type", kind, xr.Status.Endpoints[0].Type)
				return xr.Status.URL
			}
			stops := strings.Split(tour, "-")
			urls := []string{moveTo(stops[0])}
			g.waitKubectl()
			servers := g.Servers()
			stop := host.Follow(t.Context(), stack.KubeconfigKey(g.ObjectKey))
			defer stop()
			for _, kind := range stops[1:] {
				urls = append(urls, moveTo(kind))
			}

			traffic := stop()
			t.Logf("%d calls were answered", traffic.Answered)
			expect.NoError(t, traffic.Err())
			expect.Equal(t, "URLs that answered, in turn", urls, traffic.URLs)
			expect.Equal(t, "servers", servers, g.Servers())
		})
	}
}

func TestANewServerNameWaitsForRestartedAt(t *testing.T) {
	t.Parallel()
	for name, specOf := range map[string]func(guest) (fields, url string){
		"Gateway": func(g guest) (string, string) {
			name := g.ownHost("k8s.example.com")
			return `expose: {gateway: {parentRef: {namespace: gateways, name: shared, sectionName: wildcard},
  hostname: ` + name + `, port: 8444, routeBy: Hostname}}`, "https://" + name + ":8444"
		},
		"Ingress": func(g guest) (string, string) {
			name := g.ownHost("example.com")
			return "tlsSANs: [" + name + "], expose: {" + ingress + "}", "https://" + name + ":443"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGuest(t)
			g.Apply("expose: {%s}", shared)
			g.waitHealth("Healthy")
			g.waitKubectl()
			servers := g.Servers()
			stop := host.Follow(t.Context(), stack.KubeconfigKey(g.ObjectKey))
			defer stop()

			fields, url := specOf(g)
			for _, spec := range []string{"{%s}", "{version: v1.34.3+k3s1, %s}"} { // That version already runs.
				g.Apply(spec, fields)
				g.waitHealth("Stalled")
				expect.Equal(t, "servers", servers, g.Servers())
				xr := g.waitHealth("Stalled")
				expect.Mentions(t, xr.Condition("Stalled").Message, "spec.restartedAt")
				expect.Equal(t, "status.url", sharedURL, xr.Status.URL)
				expect.Equal(t, "ClusterReady", "Available", xr.Condition("ClusterReady").Reason)
			}
			expect.NoError(t, stop().Err())

			g.Apply("{restartedAt: now, version: v1.34.3+k3s1, %s}", fields)
			expect.Equal(t, "status.url after the restart", url, g.waitHealth("Healthy").Status.URL)
			g.waitKubectl()
			servers = g.Servers()
			g.Apply("{version: v1.34.3+k3s1, %s}", fields)
			g.waitHealth("Healthy")
			expect.Equal(t, "servers, once restartedAt is removed", servers, g.Servers())
		})
	}
}

// This states what the product relies on in k3k, so that a run with k3k's own controller checks the stand-in.
func TestK3kDialsTheIngressHost(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	const cluster = `{apiVersion: k3k.io/v1beta1, kind: Cluster, metadata: {namespace: %s, name: guest}, spec: {%s}}`
	reaches := func(phase, fields string) {
		expect.NoError(t, host.Apply(t.Context(), "---\n"+fmt.Sprintf(cluster, g.Namespace, fields)))
		_, err := host.Kubectl(t.Context(), nil, "wait", "--namespace", g.Namespace, "clusters.k3k.io/guest",
			"--timeout=3m", "--for=jsonpath={.status.phase}="+phase)
		expect.NoError(t, err)
	}
	reaches("Ready", "")
	late := "tlsSANs: [" + g.ownHost(
		"example.com",
	) + "], expose: {" + strings.TrimPrefix(
		ingress,
		"primary: ingress,",
	) + "}"
	reaches("Failed", late)
	reaches("Ready", "serverArgs: [--debug], "+late)
}
