package fn_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	sharedGateway = `gateway: {parentRef: {namespace: gateways, name: shared, sectionName: kube},
		hostname: k8s.example.com}`
	gatewayURL   = "https://k8s.example.com:443"
	serviceName  = "k3k-guest-service.testing"
	inClusterURL = "https://k3k-guest-service.testing.svc:443"
)

func exposing(format string, args ...any) string {
	return "{expose: {" + fmt.Sprintf(format, args...) + "}}"
}

// expectPublished checks that status and the Secret send clients to one place.
func (a answer) expectPublished(t *testing.T, url, context, serverName string) {
	t.Helper()
	testkit.Equal(t, "status.url", url, a.status().Text("url"))
	testkit.Equal(t, "server", url, a.secretValue("server"))
	testkit.Equal(t, "tls-server-name", serverName, a.secretValue("tls-server-name"))
	testkit.Equal(t, "current context", context, testkit.Parse(a.secretValue("value")).Text("current-context"))
	testkit.Equal(t, "its cluster", url+" as "+serverName, a.contexts()[context])
}

// contexts returns where each context leads, and the name that it expects there.
func (a answer) contexts() map[string]string {
	contexts := map[string]string{}
	for _, c := range testkit.Parse(a.secretValue("value")).Objects("clusters") {
		contexts[c.Text("name")] = c.Text("cluster", "server") + " as " + c.Text("cluster", "tls-server-name")
	}
	return contexts
}

func (a answer) asksForRoutes() bool {
	return a.GetRequirements().GetResources()[keyRoute] != nil
}

func TestAGatewayRoutesByTheNameOfK3ksService(t *testing.T) {
	a := running(exposing(sharedGateway)).call()
	testkit.EqualYAML(t, "route", `
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata:
  name: vc-guest-gateway
  labels: {virtualcluster.fn.crossplane.io/owner: guest, virtualcluster.fn.crossplane.io/endpoint: gateway}
  annotations:
    external-dns.alpha.kubernetes.io/hostname: k8s.example.com
    external-dns.alpha.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.kubernetes.io/hostname: k8s.example.com
    external-dns.kubernetes.io/gateway-hostname-source: annotation-only
    virtualcluster.fn.crossplane.io/attachments: '[{"parentRef":{"namespace":"gateways","name":"shared",`+
		`"sectionName":"kube"},"host":"k8s.example.com","serverName":"k3k-guest-service.testing"}]'
spec:
  parentRefs: [{namespace: gateways, name: shared, sectionName: kube}]
  hostnames: [k3k-guest-service.testing]
  rules: [{backendRefs: [{name: k3k-guest-service, port: 443}]}]`, a.desired(keyRoute))
	testkit.EqualYAML(t, "the Cluster's spec", `{tlsSANs: [k8s.example.com]}`, a.desired(keyCluster).Object("spec"))
	testkit.EqualYAML(t, "endpoint", `{name: gateway, type: Gateway, phase: Ready, port: 443, url: "`+gatewayURL+`"}`,
		a.status().Objects("endpoints")[0])
	a.expectPublished(t, gatewayURL, "guest-gateway", serviceName)
	a.expect(t, "SpecValid=True/Valid")
	a.expect(t, "EndpointsReady=True/Available", "gateways/shared", serviceName)
	testkit.Equal(t, "ready", true, a.ready())
}

func TestAGatewaysIPIsNeitherPublishedNorCertified(t *testing.T) {
	a := running(exposing(`gateway: {parentRef: {name: shared}, hostname: "2001:DB8::1", port: 8443}`)).call()
	a.expectPublished(t, "https://[2001:db8::1]:8443", "guest-gateway", serviceName)
	testkit.Equal(t, "tlsSANs", nil, a.desired(keyCluster).Texts("spec", "tlsSANs"))
	testkit.Equal(t, "DNS name", "", a.desired(keyRoute).Annotation("external-dns.kubernetes.io/hostname"))
	testkit.Equal(t, "namespace", "testing", a.desired(keyRoute).Objects("spec", "parentRefs")[0].Text("namespace"))
}

func TestAServerNameStaysTextInTheKubeconfig(t *testing.T) {
	a := running(exposing(`gateway: {parentRef: {name: shared}, hostname: "no", routeBy: Hostname}`)).call()
	a.expectPublished(t, "https://no:443", "guest-gateway", "no")
}

func TestARouteThatIsNotAcceptedIsExplained(t *testing.T) {
	rejected := func(conditionType, reason string) func(*world) {
		return func(w *world) { w.answerRoute(conditionType, reason) }
	}
	for name, tc := range map[string]struct {
		answer   func(*world)
		mentions []string
	}{
		"NoGateway": {
			func(*world) {}, []string{"Gateway gateways/shared (listener kube)", "check that the Gateway exists"},
		},
		"Namespace": {
			rejected("Accepted", "NotAllowedByListeners"),
			[]string{"NotAllowedByListeners", "The controller's own words", "namespace testing", "allowedRoutes"},
		},
		"Wildcard": {rejected("Accepted", "NoMatchingListenerHostname"), []string{serviceName, "routeBy to Hostname"}},
		"Listener": {rejected("Accepted", "NoMatchingParent"), []string{"sectionName"}},
		"Backend":  {rejected("ResolvedRefs", "BackendNotFound"), []string{"ResolvedRefs=False", "ClusterReady"}},
		"Other":    {rejected("Accepted", "UnsupportedValue"), []string{"UnsupportedValue", "log"}},
		"EarlierGeneration": {func(w *world) {
			w.answerRoute("", "")
			w.set(keyRoute, `{metadata: {generation: 2}}`)
		}, []string{"generation 2", "left from an earlier one"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(exposing(sharedGateway))
			w.gatewayDown = true
			w.settle()
			tc.answer(w)
			a := w.reconcile()
			a.expect(t, "EndpointsReady=False/Pending", tc.mentions...)
			a.expect(t, "KubeconfigReady=False/Pending", "endpoint gateway")
			testkit.Equal(t, "status.url", "", a.status().Text("url"))
			testkit.Equal(t, "ready", false, a.ready())

			w.Now = w.Now.Add(5*time.Minute - 2*time.Second)
			testkit.Equal(t, "TTL is short", true, w.reconcile().ttl() < 2*time.Second)
			w.Now = w.Now.Add(2 * time.Second)
			w.reconcile().expect(t, "EndpointsReady=False/Stalled", tc.mentions...)

			w.answerRoute("", "")
			w.reconcile().expectPublished(t, gatewayURL, "guest-gateway", serviceName)
		})
	}
}

func TestARouteDoesNotStallWhileTheServersStart(t *testing.T) {
	w := newWorld(exposing(sharedGateway))
	w.reconcile()
	w.answerRoute("ResolvedRefs", "BackendNotFound")
	w.Now = w.Now.Add(time.Hour)
	w.reconcile().expect(t, "EndpointsReady=False/Pending", "once k3k has started the servers")
}

func TestARouteKeepsItsURLThroughAnEdit(t *testing.T) {
	const byName = `{tlsSANs: [a.example.com, b.example.com],
		expose: {gateway: {parentRef: {name: %s}, hostname: %s.example.com, routeBy: Hostname}}}`
	for _, parent := range []string{"shared", "other"} {
		w := running(fmt.Sprintf(byName, "shared", "a"))
		w.Now = w.Now.Add(time.Hour)
		w.edit(fmt.Sprintf(byName, parent, "b"))
		staysOnA := func(condition string, mentions ...string) {
			t.Helper()
			a := w.reconcile()
			a.expectPublished(t, "https://a.example.com:443", "guest-gateway", "a.example.com")
			a.expect(t, condition, mentions...)
			testkit.Equal(t, "ready", true, a.ready())
			testkit.Equal(t, "hostnames", []string{"a.example.com", "b.example.com"},
				a.desired(keyRoute).Texts("spec", "hostnames"))
			testkit.Equal(t, "for external-dns", "a.example.com,b.example.com",
				a.desired(keyRoute).Annotation("external-dns.kubernetes.io/hostname"))
		}
		staysOnA("EndpointsReady=False/Updating", "does not have the latest settings")
		staysOnA("EndpointsReady=False/Updating", "testing/"+parent+" has not answered")
		w.answerRoute("", "")
		staysOnA("EndpointsReady=True/Replacing", "once it has worked for 30s")

		w.Now = w.Now.Add(30 * time.Second)
		w.reconcile().expectPublished(t, "https://b.example.com:443", "guest-gateway", "b.example.com")
		route := w.reconcile().desired(keyRoute)
		testkit.Equal(t, "hostnames at last", []string{"b.example.com"}, route.Texts("spec", "hostnames"))
		testkit.Equal(t, "parents at last", 1, len(route.Objects("spec", "parentRefs")))

		w.answerRoute("Accepted", "NoMatchingListenerHostname")
		a := w.reconcile()
		testkit.Equal(t, "status.url after a rejection", "", a.status().Text("url"))
		a.expect(t, "EndpointsReady=False/Pending", "which b.example.com is not")
	}
}

func TestANameThatRunningServersLackIsWarnedOf(t *testing.T) {
	const spec = `{serverArgs: [%s], expose: {gateway: {parentRef: {name: a}, hostname: a.example.com, routeBy: %s}}}`
	running(fmt.Sprintf(spec, "", "Hostname")).call().expect(t, "SpecValid=True/Valid")

	late := func() *world {
		w := running(`{}`)
		w.edit(fmt.Sprintf(spec, "", "ServiceName"))
		w.settle().expect(t, "SpecValid=True/Valid")
		w.edit(fmt.Sprintf(spec, "", "Hostname"))
		w.settle().expect(t, "SpecValid=True/ValidWithWarnings", `"a.example.com"`, "next restart", "spec.restartedAt")
		return w
	}
	w := late()
	w.Composed[keyCluster] = w.Composed[keyCluster].With(nil, "metadata", "annotations", ours+"unserved-names")
	w.settle().expect(t, "SpecValid=True/Valid")
	w = late()
	w.edit(fmt.Sprintf(spec, "--debug", "Hostname"))
	w.settle().expect(t, "SpecValid=True/Valid")

	w = running(`{}`)
	w.edit(`{tlsSANs: [a.example.com], expose: {ingress: {}}}`)
	w.settle().expect(t, "SpecValid=True/ValidWithWarnings", "spec.expose.ingress", "next restart")
}

func TestRoutesAreAskedForOnlyWhileOneMayExist(t *testing.T) {
	w := newWorld(exposing("loadBalancer: {}"))
	for range 3 {
		testkit.Equal(t, "asked with no gateway", false, w.reconcile().asksForRoutes())
	}
	w.edit(exposing(sharedGateway))
	first := w.run(w.firstRequest())
	testkit.Equal(t, "asked for a gateway", true, first.asksForRoutes())
	testkit.Equal(t, "route before the answer", nil, first.desired(keyRoute))
	w.settle()

	// With its references lost, only the Cluster tells that there is a route to delete.
	w.Unlist()
	w.edit(`{}`)
	testkit.Equal(t, "the route is listed again", true, w.reconcile().desired(keyRoute) != nil)
	a := w.settle()
	isRoute := func(o testkit.Object) bool { return o.Kind() == "TLSRoute" }
	testkit.Equal(t, "a route is left", false, w.Composed[keyRoute] != nil || slices.ContainsFunc(w.Others, isRoute))
	testkit.Equal(t, "asked once it is gone", false, a.asksForRoutes())
}

func TestSomeoneElsesRouteIsNotTakenOver(t *testing.T) {
	w := running(exposing("loadBalancer: {}"))
	w.Others = append(w.Others, testkit.Parse(`{apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute,
		metadata: {name: vc-guest-gateway, namespace: testing}}`))
	w.settle().expect(t, "SpecValid=True/Valid")
	w.edit(exposing(sharedGateway))
	w.call().expectRefusal(t, "NameInUse", "TLSRoute vc-guest-gateway", "delete or rename")
}

func TestARouteIsRetainedAndFoundAgain(t *testing.T) {
	spec := `{deletionPolicy: Retain, expose: {` + sharedGateway + `}}`
	w := running(spec)
	testkit.Equal(t, "status.deletionPolicy", "Retain", w.call().status().Text("deletionPolicy"))
	testkit.Equal(t, "owner", "Cluster", w.call().desired(keyRoute).Objects("metadata", "ownerReferences")[0].Kind())

	restored := w.successor(spec)
	a := restored.reconcile().accepted(t)
	a.expectPublished(t, gatewayURL, "guest-gateway", serviceName)
	testkit.Equal(t, "resources", slices.Sorted(maps.Keys(w.Composed)), a.keys())

	owners := w.Composed[keyRoute].Objects("metadata", "ownerReferences")
	w.Composed[keyRoute] = w.Composed[keyRoute].With(owners[1:], "metadata", "ownerReferences")
	testkit.Equal(t, "with the route not kept", "Delete", w.call().status().Text("deletionPolicy"))
}

func TestARefusalStillJudgesTheRoute(t *testing.T) {
	w := running(exposing(sharedGateway))
	w.edit(`{servers: 0}`)
	w.call().expect(t, "EndpointsReady=True/Available", "Gateway still serves "+gatewayURL)
	w.call().expect(t, "KubeconfigReady=True/Available")
	w.answerRoute("Accepted", "NotAllowedByListeners")
	w.call().expect(t, "EndpointsReady=False/Pending", "no longer serves")
	w.call().expect(t, "KubeconfigReady=False/Pending", gatewayURL)
}

func TestARouteStaysUntilItsRemovalApplies(t *testing.T) {
	w := running(exposing(sharedGateway))
	route := w.call().desired(keyRoute)
	w.refuse(keyCluster, testkit.ErrInvalid)
	w.edit(`{}`)
	a := w.settle()
	testkit.Equal(t, "route", route, a.desired(keyRoute))
	a.expectPublished(t, gatewayURL, "guest-gateway", serviceName)
	w.answerRoute("ResolvedRefs", "BackendNotFound")
	testkit.Equal(t, "route, while the servers restart", route, w.reconcile().desired(keyRoute))

	w.Admit = nil
	a = w.settle()
	testkit.Equal(t, "route", nil, a.desired(keyRoute))
	a.expectPublished(t, inClusterURL, "guest-in-cluster", "kubernetes")
}

// function-sequencer holds a resource back until the resources before it are marked ready.
func TestTheClusterIsReadyWhileTheXRWaitsForAnotherResource(t *testing.T) {
	for name, spec := range map[string]string{
		"Route":   `{expose: {gateway: {parentRef: {name: shared}, hostname: k8s.example.com}}}`,
		"Ingress": `{tlsSANs: [a.example.com], expose: {ingress: {}}}`,
		"Secret":  `{}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(spec)
			w.reconcile()
			if w.startCluster(); name == "Secret" {
				w.Others = nil
			}
			w.reconcile()
			w.reconcile()
			a := w.reconcile()
			testkit.Equal(t, "the Cluster", "READY_TRUE", a.GetDesired().GetResources()[keyCluster].GetReady().String())
			testkit.Equal(t, "the XR is ready", false, a.ready())
		})
	}
}
