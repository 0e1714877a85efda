package gateway

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const balancer = "loadBalancer: {loadBalancerClass: example.com/blue}"

var routeKind = schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "TLSRoute"}

func (g guest) routes() []unstructured.Unstructured {
	g.T.Helper()
	routes, err := host.List(g.T.Context(), g.Namespace, routeKind)
	expect.NoError(g.T, err)
	return routes
}

func (g guest) waitNoRoute() {
	g.T.Helper()
	expect.Eventually(g.T, func() error {
		if routes := g.routes(); len(routes) > 0 {
			return fmt.Errorf("TLSRoute %s is left", routes[0].GetName())
		}
		return nil
	})
}

// waitExplained waits until the cluster runs, and its gateway has no URL for a reason. It returns the message.
func (g guest) waitExplained(reason string) string {
	g.T.Helper()
	xr := g.WaitUntil(func(xr *stack.XR) error {
		explained := strings.Contains(xr.Condition("EndpointsReady").Message, reason)
		if !explained || xr.Condition("Ready").Status != "False" {
			return fmt.Errorf("want it not Ready, for %q: %+v", reason, xr.Status)
		}
		return xr.Holds("Synced", "ClusterReady")
	})
	expect.Equal(g.T, "EndpointsReady", "False", xr.Condition("EndpointsReady").Status)
	expect.Equal(g.T, "status.url", "", xr.Status.URL)
	message := xr.Condition("EndpointsReady").Message
	g.T.Log(message)
	return message
}

func TestTheDocsCommandsMoveACluster(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	g.Apply("expose: {%s}", balancer)
	g.WaitUntil((*stack.XR).AllIsWell)
	here := strings.NewReplacer("testing", g.Namespace, "test-cluster", g.Name,
		`"k8s.example.com"`, `"`+stack.NodeAddress+`","port":8443`)
	h := expect.Host{Stack: host, T: t}
	for _, step := range expect.Blocks(t, "endpoints.md#move-a-running-cluster-to-a-gateway", 3) {
		expect.Eventually(t, func() error { return h.Try(here.Replace(step)) })
	}
	g.waitReadyAt(sharedURL, 1)
	g.waitKubectl()
}

func TestARunningClusterMovesToTheGateway(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	g.Apply("expose: {%s}", balancer)
	first := g.WaitUntil((*stack.XR).AllIsWell).Status.URL
	g.waitKubectl()
	servers := g.Servers()
	stop := host.Follow(t.Context(), stack.KubeconfigKey(g.ObjectKey))
	defer stop()

	// A DNS name goes into tlsSANs, which must restart nothing.
	expect.NoError(t, host.PointAtNode("k8s.example.com"))
	const url = "https://k8s.example.com:8443"
	gateway := strings.Replace(shared, stack.NodeAddress, "k8s.example.com", 1)
	g.Apply("expose: {%s, %s}", balancer, gateway)
	g.waitReadyAt(first, 2)
	g.waitKubectl("--context", "guest-gateway")
	g.Apply("expose: {%s, %s, primary: gateway}", balancer, gateway)
	g.waitReadyAt(url, 2)
	g.Apply("expose: {%s, primary: gateway}", gateway)
	xr := g.waitReadyAt(url, 1)
	expect.Eventually(t, func() error {
		_, err := host.KubectlGuest(t.Context(), g.ObjectKey, "--server", first, "--request-timeout=2s")
		if err == nil {
			return fmt.Errorf("%s still answers", first)
		}
		return nil
	})

	traffic := stop()
	t.Logf("%d calls were answered", traffic.Answered)
	expect.NoError(t, traffic.Err())
	expect.Equal(t, "URLs that answered, in turn", []string{first, url}, traffic.URLs)
	expect.Equal(t, "servers", servers, g.Servers())
	expect.Equal(t, "SpecValid", "Valid", xr.Condition("SpecValid").Reason)
}

func TestAWildcardListenerNeedsRoutingByHostname(t *testing.T) {
	t.Parallel()
	const spec = `expose: {gateway: {parentRef: {namespace: gateways, name: shared, sectionName: wildcard},
  hostname: %s.k8s.example.com, port: 8444, routeBy: %s}}`
	start := func(routeBy string) (guest, string) {
		g := newGuest(t)
		expect.NoError(t, host.PointAtNode(g.Namespace+".k8s.example.com"))
		g.Apply(spec, g.Namespace, routeBy)
		return g, "https://" + g.Namespace + ".k8s.example.com:8444"
	}
	byHostname, url := start("Hostname")
	byService, laterURL := start("ServiceName")

	byHostname.waitReadyAt(url, 1)
	byHostname.waitKubectl()

	expect.Mentions(t, byService.waitExplained("NoMatchingListenerHostname"), "set expose.gateway.routeBy to Hostname")
	byService.Apply(spec, byService.Namespace, "Hostname")
	byService.waitReadyAt(laterURL, 1)
	byService.waitKubectl()
}

func TestARouteThatNoGatewayTakesIsExplained(t *testing.T) {
	t.Parallel()
	missing, private, stale := newGuest(t), newGuest(t), newGuest(t)
	toNowhere := strings.Replace(shared, "name: shared, sectionName: kube", "name: nowhere, sectionName: api", 1)
	missing.Apply("expose: {%s}", toNowhere)
	private.Apply("expose: {%s}", strings.Replace(shared, "sectionName: kube", "sectionName: private", 1))
	stale.Apply("expose: {%s}", shared)

	expect.Mentions(t, missing.waitExplained("gateways/nowhere"), "has not answered", "check that the Gateway exists")
	expect.Mentions(t, private.waitExplained("NotAllowedByListeners"), private.Namespace, "allowedRoutes")

	stale.waitReadyAt(sharedURL, 1)
	stale.waitKubectl()
	stop := host.Follow(t.Context(), stack.KubeconfigKey(stale.ObjectKey))
	defer stop()
	stale.Apply("expose: {%s}", toNowhere)
	xr := stale.WaitUntil(func(xr *stack.XR) error {
		// Beside a parent that exists, Traefik soon rejects the mistyped parent. Until then it has not answered.
		if !strings.Contains(xr.Condition("EndpointsReady").Message, "Gateway gateways/nowhere (listener api)") {
			return fmt.Errorf("the new parent is not awaited: %+v", xr.Status)
		}
		return nil
	})
	expect.Equal(t, "status.url with a mistyped parent", sharedURL, xr.Status.URL)
	stale.Apply("expose: {%s}", shared)
	stale.waitReadyAt(sharedURL, 1)
	expect.NoError(t, stop().Err())
}

// The stack's Traefik accepts this parent for as long as the route also lists the right parent.
func TestAMistypedParentThatTraefikAcceptsSendsClientsToTheLoadBalancer(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	const spec = "expose: {primary: gateway, %s, %s}"
	g.Apply(spec, balancer, shared)
	fallback := g.waitReadyAt(sharedURL, 2).Status.Endpoints[1].URL

	g.Apply(spec, balancer, strings.Replace(shared, "name: shared", "name: shraed", 1))
	xr := g.WaitUntil(func(xr *stack.XR) error {
		if xr.Status.URL != fallback {
			return fmt.Errorf("the URL is not %s: %+v", fallback, xr.Status)
		}
		return nil
	})
	expect.Mentions(t, xr.Condition("EndpointsReady").Message, "gateways/shraed", "check that the Gateway exists")
	g.waitKubectl()

	g.Apply(spec, balancer, shared)
	g.waitReadyAt(sharedURL, 2)
	g.waitKubectl()
}

func TestARouteIsRetainedTakenBackAndRemoved(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	g.Apply("{deletionPolicy: Retain, expose: {%s}}", shared)
	g.waitReadyAt(sharedURL, 1)
	g.WaitUntil(func(xr *stack.XR) error {
		if xr.Status.DeletionPolicy != "Retain" {
			return fmt.Errorf("it is not retained: %+v", xr.Status)
		}
		return nil
	})
	uid := g.routes()[0].GetUID()

	xr := stack.Object(stack.XRKind, g.ObjectKey)
	expect.NoError(t, host.Client.Delete(t.Context(), xr, client.PropagationPolicy("Background")))
	expect.Eventually(t, func() error {
		if owners := g.routes()[0].GetOwnerReferences(); len(owners) != 1 {
			return fmt.Errorf("the route has the owners %v", owners)
		}
		return nil
	})
	g.waitKubectl()

	g.Apply("expose: {%s}", shared)
	g.waitReadyAt(sharedURL, 1)
	expect.Equal(t, "the route's UID", uid, g.routes()[0].GetUID())

	// kubectl replace loses the XR's references, so only the Cluster tells of the route.
	g.Replace("{}")
	g.waitNoRoute()
	g.waitReadyAt("https://k3k-guest-service."+g.Namespace+".svc:443", 0)
}

func TestAGatewayKeepsItsURLWhileTheServerRestarts(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	g.Apply("expose: {%s}", shared)
	g.waitReadyAt(sharedURL, 1)
	before := g.Servers()
	stop, err := host.WatchXRs(t.Context(), g.Namespace, func(xr *stack.XR) {
		expect.Equal(t, "status.url", sharedURL, xr.Status.URL)
	})
	expect.NoError(t, err)
	g.Apply("{serverArgs: [--debug], expose: {%s}}", shared)
	expect.Eventually(t, func() error {
		if now := g.Servers(); now["k3k-guest-server-0"] == before["k3k-guest-server-0"] {
			return fmt.Errorf("the server has not restarted: %v", now)
		}
		return nil
	})
	g.waitKubectl()
	expect.NoError(t, stop())
}
