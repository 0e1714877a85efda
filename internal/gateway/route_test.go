package gateway_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func asksForRoutes(a testkit.Answer) bool {
	return a.GetRequirements().GetResources()[testkit.KeyRoute] != nil
}

func TestAGatewayRoutesByTheNameOfK3ksService(t *testing.T) {
	a := testkit.Running(testkit.Exposing(testkit.SharedGateway)).Call()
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
  rules: [{backendRefs: [{name: k3k-guest-service, port: 443}]}]`, a.Desired(testkit.KeyRoute))
	testkit.EqualYAML(t, "the Cluster's spec", `{tlsSANs: [k8s.example.com]}`,
		a.Desired(testkit.KeyCluster).Object("spec"))
	testkit.EqualYAML(t, "endpoint",
		`{name: gateway, type: Gateway, phase: Ready, port: 443, url: "`+testkit.GatewayURL+`"}`,
		a.Status().Objects("endpoints")[0])
	a.ExpectPublished(t, testkit.GatewayURL, "guest-gateway", testkit.ServiceName)
	a.Expect(t, "SpecValid=True/Valid")
	a.Expect(t, "EndpointsReady=True/Available", "gateways/shared", testkit.ServiceName)
	testkit.Equal(t, "ready", true, a.Ready())
}

func TestAGatewaysIPIsNeitherPublishedNorCertified(t *testing.T) {
	a := testkit.Running(testkit.Exposing(`gateway: {parentRef: {name: shared}, hostname: "2001:DB8::1", ` +
		`port: 8443}`)).Call()
	a.ExpectPublished(t, "https://[2001:db8::1]:8443", "guest-gateway", testkit.ServiceName)
	testkit.Equal(t, "tlsSANs", nil, a.Desired(testkit.KeyCluster).Texts("spec", "tlsSANs"))
	testkit.Equal(t, "DNS name", "", a.Desired(testkit.KeyRoute).Annotation("external-dns.kubernetes.io/hostname"))
	testkit.Equal(t, "namespace", "testing",
		a.Desired(testkit.KeyRoute).Objects("spec", "parentRefs")[0].Text("namespace"))
}

func TestAServerNameStaysTextInTheKubeconfig(t *testing.T) {
	a := testkit.Running(testkit.Exposing(`gateway: {parentRef: {name: shared}, hostname: "no", ` +
		`routeBy: Hostname}`)).Call()
	a.ExpectPublished(t, "https://no:443", "guest-gateway", "no")
}

func TestARouteThatIsNotAcceptedIsExplained(t *testing.T) {
	rejected := func(conditionType, reason string) func(*testkit.World) {
		return func(w *testkit.World) { w.AnswerRoute(conditionType, reason) }
	}
	for name, tc := range map[string]struct {
		answer   func(*testkit.World)
		mentions []string
	}{
		"NoGateway": {
			func(*testkit.World) {},
			[]string{"Gateway gateways/shared (listener kube)", "check that the Gateway exists"},
		},
		"Namespace": {
			rejected("Accepted", "NotAllowedByListeners"),
			[]string{"NotAllowedByListeners", "The controller's own words", "namespace testing", "allowedRoutes"},
		},
		"Wildcard": {
			rejected("Accepted", "NoMatchingListenerHostname"),
			[]string{testkit.ServiceName, "routeBy to Hostname"},
		},
		"Listener": {rejected("Accepted", "NoMatchingParent"), []string{"sectionName"}},
		"Backend":  {rejected("ResolvedRefs", "BackendNotFound"), []string{"ResolvedRefs=False", "ClusterReady"}},
		"Other":    {rejected("Accepted", "UnsupportedValue"), []string{"UnsupportedValue", "log"}},
		"EarlierGeneration": {func(w *testkit.World) {
			w.AnswerRoute("", "")
			w.Set(testkit.KeyRoute, `{metadata: {generation: 2}}`)
		}, []string{"generation 2", "left from an earlier one"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(testkit.Exposing(testkit.SharedGateway))
			w.GatewaysDown = true
			w.Settle()
			tc.answer(w)
			a := w.Reconcile()
			a.Expect(t, "EndpointsReady=False/Pending", tc.mentions...)
			a.Expect(t, "KubeconfigReady=False/Pending", "endpoint gateway")
			testkit.Equal(t, "status.url", "", a.Status().Text("url"))
			testkit.Equal(t, "ready", false, a.Ready())

			w.Now = w.Now.Add(5*time.Minute - 2*time.Second)
			testkit.Equal(t, "TTL is short", true, w.Reconcile().TTL() < 2*time.Second)
			w.Now = w.Now.Add(2 * time.Second)
			w.Reconcile().Expect(t, "EndpointsReady=False/Stalled", tc.mentions...)

			w.AnswerRoute("", "")
			w.Reconcile().ExpectPublished(t, testkit.GatewayURL, "guest-gateway", testkit.ServiceName)
		})
	}
}

func TestARouteDoesNotStallWhileTheServersStart(t *testing.T) {
	w := testkit.NewWorld(testkit.Exposing(testkit.SharedGateway))
	w.Reconcile()
	w.AnswerRoute("ResolvedRefs", "BackendNotFound")
	w.Now = w.Now.Add(time.Hour)
	w.Reconcile().Expect(t, "EndpointsReady=False/Pending", "once k3k has started the servers")
}

func TestARouteKeepsItsURLThroughAnEdit(t *testing.T) {
	const byName = `{tlsSANs: [a.example.com, b.example.com],
		expose: {gateway: {parentRef: {name: %s}, hostname: %s.example.com, routeBy: Hostname}}}`
	for _, parent := range []string{"shared", "other"} {
		w := testkit.Running(fmt.Sprintf(byName, "shared", "a"))
		w.Now = w.Now.Add(time.Hour)
		w.Edit(fmt.Sprintf(byName, parent, "b"))
		staysOnA := func(condition string, mentions ...string) {
			t.Helper()
			a := w.Reconcile()
			a.ExpectPublished(t, "https://a.example.com:443", "guest-gateway", "a.example.com")
			a.Expect(t, condition, mentions...)
			testkit.Equal(t, "ready", true, a.Ready())
			testkit.Equal(t, "hostnames", []string{"a.example.com", "b.example.com"},
				a.Desired(testkit.KeyRoute).Texts("spec", "hostnames"))
			testkit.Equal(t, "for external-dns", "a.example.com,b.example.com",
				a.Desired(testkit.KeyRoute).Annotation("external-dns.kubernetes.io/hostname"))
		}
		staysOnA("EndpointsReady=False/Updating", "does not have the latest settings")
		staysOnA("EndpointsReady=False/Updating", "testing/"+parent+" has not answered")
		w.AnswerRoute("", "")
		staysOnA("EndpointsReady=True/Replacing", "once it has worked for 30s")

		w.Now = w.Now.Add(30 * time.Second)
		w.Reconcile().ExpectPublished(t, "https://b.example.com:443", "guest-gateway", "b.example.com")
		route := w.Reconcile().Desired(testkit.KeyRoute)
		testkit.Equal(t, "hostnames at last", []string{"b.example.com"}, route.Texts("spec", "hostnames"))
		testkit.Equal(t, "parents at last", 1, len(route.Objects("spec", "parentRefs")))

		w.AnswerRoute("Accepted", "NoMatchingListenerHostname")
		a := w.Reconcile()
		testkit.Equal(t, "status.url after a rejection", "", a.Status().Text("url"))
		a.Expect(t, "EndpointsReady=False/Pending", "which b.example.com is not")
	}
}

func TestANameThatRunningServersLackIsWarnedOf(t *testing.T) {
	const spec = `{serverArgs: [%s], expose: {gateway: {parentRef: {name: a}, hostname: a.example.com, routeBy: %s}}}`
	testkit.Running(fmt.Sprintf(spec, "", "Hostname")).Call().Expect(t, "SpecValid=True/Valid")

	late := func() *testkit.World {
		w := testkit.Running(`{}`)
		w.Edit(fmt.Sprintf(spec, "", "ServiceName"))
		w.Settle().Expect(t, "SpecValid=True/Valid")
		w.Edit(fmt.Sprintf(spec, "", "Hostname"))
		w.Settle().Expect(t, "SpecValid=True/ValidWithWarnings", `"a.example.com"`, "next restart", "spec.restartedAt")
		return w
	}
	w := late()
	w.Composed[testkit.KeyCluster] = w.Composed[testkit.KeyCluster].With(nil, "metadata", "annotations",
		testkit.Ours+"unserved-names")
	w.Settle().Expect(t, "SpecValid=True/Valid")
	w = late()
	w.Edit(fmt.Sprintf(spec, "--debug", "Hostname"))
	w.Settle().Expect(t, "SpecValid=True/Valid")

	w = testkit.Running(`{}`)
	w.Edit(`{tlsSANs: [a.example.com], expose: {ingress: {}}}`)
	w.Settle().Expect(t, "SpecValid=True/ValidWithWarnings", "spec.expose.ingress", "next restart")
}

func TestRoutesAreAskedForOnlyWhileOneMayExist(t *testing.T) {
	w := testkit.NewWorld(testkit.Exposing("loadBalancer: {}"))
	for range 3 {
		testkit.Equal(t, "asked with no gateway", false, asksForRoutes(w.Reconcile()))
	}
	w.Edit(testkit.Exposing(testkit.SharedGateway))
	first := w.Respond(w.FirstRequest())
	testkit.Equal(t, "asked for a gateway", true, asksForRoutes(first))
	testkit.Equal(t, "route before the answer", nil, first.Desired(testkit.KeyRoute))
	w.Settle()

	// With its references lost, only the Cluster tells that there is a route to delete.
	w.Unlist()
	w.Edit(`{}`)
	testkit.Equal(t, "the route is listed again", true, w.Reconcile().Desired(testkit.KeyRoute) != nil)
	a := w.Settle()
	isRoute := func(o testkit.Object) bool { return o.Kind() == "TLSRoute" }
	testkit.Equal(t, "a route is left", false, w.Composed[testkit.KeyRoute] != nil ||
		slices.ContainsFunc(w.Others, isRoute))
	testkit.Equal(t, "asked once it is gone", false, asksForRoutes(a))
}

func TestSomeoneElsesRouteIsNotTakenOver(t *testing.T) {
	w := testkit.Running(testkit.Exposing("loadBalancer: {}"))
	w.Others = append(w.Others, testkit.Parse(`{apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute,
		metadata: {name: vc-guest-gateway, namespace: testing}}`))
	w.Settle().Expect(t, "SpecValid=True/Valid")
	w.Edit(testkit.Exposing(testkit.SharedGateway))
	w.Call().ExpectRefusal(t, "NameInUse", "TLSRoute vc-guest-gateway", "delete or rename")
}

func TestARouteIsRetainedAndFoundAgain(t *testing.T) {
	spec := `{deletionPolicy: Retain, expose: {` + testkit.SharedGateway + `}}`
	w := testkit.Running(spec)
	testkit.Equal(t, "status.deletionPolicy", "Retain", w.Call().Status().Text("deletionPolicy"))
	testkit.Equal(t, "owner", "Cluster",
		w.Call().Desired(testkit.KeyRoute).Objects("metadata", "ownerReferences")[0].Kind())

	restored := w.Successor(spec)
	a := restored.Reconcile().Accepted(t)
	a.ExpectPublished(t, testkit.GatewayURL, "guest-gateway", testkit.ServiceName)
	testkit.Equal(t, "resources", slices.Sorted(maps.Keys(w.Composed)), a.Keys())

	owners := w.Composed[testkit.KeyRoute].Objects("metadata", "ownerReferences")
	w.Composed[testkit.KeyRoute] = w.Composed[testkit.KeyRoute].With(owners[1:], "metadata", "ownerReferences")
	testkit.Equal(t, "with the route not kept", "Delete", w.Call().Status().Text("deletionPolicy"))
}

func TestAFatalRefusalStillJudgesTheRoute(t *testing.T) {
	w := testkit.Running(testkit.Exposing(testkit.SharedGateway))
	w.LoseRecord()
	w.Edit(`{servers: 0}`)
	w.Call().Expect(t, "EndpointsReady=True/Available", "Gateway still serves "+testkit.GatewayURL)
	w.Call().Expect(t, "KubeconfigReady=True/Available")
	w.AnswerRoute("Accepted", "NotAllowedByListeners")
	w.Call().Expect(t, "EndpointsReady=False/Pending", "no longer serves")
	w.Call().Expect(t, "KubeconfigReady=False/Pending", testkit.GatewayURL)
}

func TestARouteStaysUntilItsRemovalApplies(t *testing.T) {
	w := testkit.Running(testkit.Exposing(testkit.SharedGateway))
	route := w.Call().Desired(testkit.KeyRoute)
	w.Refuse(testkit.KeyCluster, testkit.ErrInvalid)
	w.Edit(`{}`)
	a := w.Settle()
	testkit.Equal(t, "route", route, a.Desired(testkit.KeyRoute))
	a.ExpectPublished(t, testkit.GatewayURL, "guest-gateway", testkit.ServiceName)
	w.AnswerRoute("ResolvedRefs", "BackendNotFound")
	testkit.Equal(t, "route, while the servers restart", route, w.Reconcile().Desired(testkit.KeyRoute))

	w.Admit = nil
	a = w.Settle()
	testkit.Equal(t, "route", nil, a.Desired(testkit.KeyRoute))
	a.ExpectPublished(t, testkit.InClusterURL, "guest-in-cluster", "kubernetes")
}

// function-sequencer holds a resource back until the resources before it are marked ready.
func TestTheClusterIsReadyWhileTheXRWaitsForAnotherResource(t *testing.T) {
	for name, spec := range map[string]string{
		"Route":   `{expose: {gateway: {parentRef: {name: shared}, hostname: k8s.example.com}}}`,
		"Ingress": `{tlsSANs: [a.example.com], expose: {ingress: {}}}`,
		"Secret":  `{}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(spec)
			w.Reconcile()
			w.RollOut()
			switch name {
			case "Secret":
				w.Delete("Secret", "k3k-guest-kubeconfig")
			case "Ingress": // k3k's kubeconfig has the Ingress's host only once k3k has made the Ingress.
				w.Put(testkit.K3kSecret(w.AdminKubeconfig))
			}
			w.Reconcile()
			w.Reconcile()
			a := w.Reconcile()
			testkit.Equal(t, "the Cluster", "READY_TRUE",
				a.GetDesired().GetResources()[testkit.KeyCluster].GetReady().String())
			testkit.Equal(t, "the XR is ready", false, a.Ready())
		})
	}
}
