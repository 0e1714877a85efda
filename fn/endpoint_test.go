package fn_test

import (
	"maps"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// These are about never losing an endpoint, and never leaving one open.

const (
	onGreen  = `{expose: {loadBalancer: {loadBalancerClass: example.com/green, serverPort: 8888}}}`
	firstURL = "https://203.0.113.1:8888"
)

func (w *world) server() string {
	return string(testkit.Data(w.Composed[keySecret], "server"))
}

func TestLostReferencesLeakNoService(t *testing.T) {
	for name, tc := range map[string]struct {
		spec     string
		services int
	}{"SameSpec": {oneLoadBalancer, 1}, "OtherClass": {onGreen, 1}, "NoLoadBalancer": {`{}`, 0}} {
		t.Run(name, func(t *testing.T) {
			w := running(oneLoadBalancer)
			w.Unlist()
			w.edit(tc.spec)
			a := w.reconcile().accepted(t)
			a.expect(t, "KubeconfigReady=True/Available")
			testkit.Omits(t, a.String(), "cannot be renewed", "recreated")
			testkit.Equal(
				t,
				"URLs at first",
				[]string{firstURL, firstURL},
				[]string{a.status().Text("url"), w.server()},
			)

			w.settle()
			w.Now = w.Now.Add(time.Hour)
			testkit.Equal(t, "Services", tc.services, len(w.settle().services()))
			testkit.Equal(t, "what is left unlisted", []string{"k3k-guest-kubeconfig"}, names(w.Others))
		})
	}
}

func TestListOfResourcesFromBeforeAMoveLeaksNoService(t *testing.T) {
	for i := range 2 {
		w := running(oneLoadBalancer)
		w.edit(onGreen)
		url := w.settle().status().Text("url")
		w.Unlist(w.serviceKeys()[i])
		a := w.reconcile()
		testkit.Equal(t, "Services", 2, len(a.services()))
		testkit.Equal(t, "URL", url, a.status().Text("url"))
	}
}

func TestServicesAreNotLookedForAtRest(t *testing.T) {
	testkit.Equal(t, "requirements", 1, len(running(oneLoadBalancer).call().GetRequirements().GetResources()))
}

func TestRefusalAfterLostReferencesDescribesWhatRuns(t *testing.T) {
	w := running(oneLoadBalancer)
	w.Unlist()
	w.edit(`{servers: 0}`)
	a := w.call()
	a.expectRefusal(t, "InvalidSpec", "keeps running")
	a.expect(t, "ClusterReady=True/Available")
	a.expect(t, "EndpointsReady=True/Available", firstURL)
}

func TestNothingIsDroppedUntilTheEditApplies(t *testing.T) {
	for name, tc := range map[string]struct {
		spec     string
		services int
		waiting  string
	}{
		"Recreate": {
			`{expose: {loadBalancer: {loadBalancerClass: b, replacement: {strategy: Recreate}}}}`, 1, "True/Replacing",
		},
		"Renamed": {`{expose: {additionalLoadBalancers: [{name: a}]}}`, 1, "False/Pending"},
		"Removed": {`{}`, 0, "True/Replacing"},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(oneLoadBalancer)
			before := w.serviceKeys()
			w.refuse(keyCluster, testkit.ErrInvalid)
			w.edit(tc.spec)
			w.Now = w.Now.Add(time.Hour)
			a := w.settle()
			testkit.Equal(t, "Services", before, w.serviceKeys())
			testkit.Equal(t, "URLs", []string{firstURL, firstURL}, []string{a.status().Text("url"), w.server()})
			a.expect(t, "EndpointsReady="+tc.waiting, "the edit has applied to the Cluster")
			testkit.Equal(t, "events", nil, a.GetResults())

			w.Admit = nil
			w.reconcile()
			a = w.reconcile()
			testkit.Equal(t, "the old Service, once it has applied", nil, a.desired(before[0]))
			testkit.Equal(t, "Services then", tc.services, len(a.services()))
		})
	}
}

func TestDrainEndsOnlyOnceTheLatestEditApplies(t *testing.T) {
	w := running(oneLoadBalancer)
	w.edit(onGreen)
	w.settle()
	w.refuse(keyCluster, testkit.ErrInvalid)
	w.Input = testkit.Input(`{defaults: {cluster: {sync: {service: {}}}}}`)
	w.Now = w.Now.Add(time.Hour)
	testkit.Equal(t, "Services", 2, len(w.settle().services()))
	w.Admit = nil
	testkit.Equal(t, "once it has applied", 1, len(w.settle().services()))
}

func TestWarmupIsThirtySecondsAndEndsTheTTL(t *testing.T) {
	w := running(oneLoadBalancer)
	w.edit(onGreen)
	old := w.serviceKeys()[0]
	w.reconcile()
	for _, key := range w.serviceKeys() {
		if key != old {
			w.set(key, `{status: {loadBalancer: {ingress: [{ip: 203.0.113.9}]}}}`)
		}
	}
	w.reconcile()
	w.Now = w.Now.Add(27 * time.Second)
	a := w.reconcile()
	a.expect(t, "EndpointsReady=True/Replacing", "had it for 30s", "still serves "+firstURL)
	testkit.Equal(t, "TTL", 2727*time.Millisecond, a.ttl().Round(time.Millisecond))
	w.Now = w.Now.Add(3 * time.Second)
	w.reconcile()
	testkit.Equal(t, "the Secret's server", "https://203.0.113.9:8888", w.server())
}

func TestRefusalJudgesTheURLThatIsPublished(t *testing.T) {
	for _, hostname := range []string{`""`, "api.example.com"} {
		spec := func(class string) string {
			return `{expose: {loadBalancer: {hostname: ` + hostname + `, loadBalancerClass: ` + class + `}}}`
		}
		w := running(spec("a"))
		old := w.serviceKeys()[0]
		w.edit(spec("b"))
		url := w.settle().status().Text("url")
		w.edit(`{servers: 0}`)
		w.call().expect(t, "EndpointsReady=True/Available", "still serves "+url)

		w.Composed = map[string]testkit.Object{
			keyCluster: w.Composed[keyCluster],
			keySecret:  w.Composed[keySecret],
			old:        w.Composed[old],
		}
		a := w.call()
		a.expect(t, "EndpointsReady=False/Pending", "no longer serves "+url)
		a.expect(t, "KubeconfigReady=False/Pending", url, "nothing serves")
	}
}

func TestSecretThatCannotBeUpdatedIsNotReadyOnceItsURLIsDead(t *testing.T) {
	w := running(oneLoadBalancer)
	frozen := w.Composed[keySecret]
	w.edit(`{expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 1}}}`)
	w.settle()
	w.Composed[keySecret] = frozen
	a := w.call()
	a.expect(t, "KubeconfigReady=False/Pending", firstURL, "nothing serves")
	a.expect(t, "EndpointsReady=False/Pending", firstURL)
	testkit.Equal(t, "ready", false, a.ready())
}

func TestServiceThatTheAPIServerRefusesStalls(t *testing.T) {
	const ipv6 = `{expose: {loadBalancer: {ipFamilies: [IPv6]}}}`
	for waiting, w := range map[string]*world{
		"EndpointsReady=True/Replacing": running(oneLoadBalancer), "EndpointsReady=False/Pending": running(`{}`),
	} {
		w.edit(ipv6)
		after := func(wait time.Duration) answer {
			w.Now = w.Now.Add(wait)
			a := w.reconcile()
			maps.DeleteFunc(w.Composed, func(_ string, o testkit.Object) bool { return o.Has("spec", "ipFamilies") })
			return a
		}
		after(0)
		after(0) // The write of status brings this reconcile, which starts the timer.
		after(5*time.Minute-time.Second).expect(t, waiting, "does not exist yet")
		after(time.Second).expect(t, "EndpointsReady=False/Stalled", "has not been made in 5 minutes", "IP family")
		after(time.Second).expect(t, "EndpointsReady=False/Stalled")

		w.edit(`{expose: {loadBalancer: {ipFamilies: [IPv6], loadBalancerClass: b}}}`)
		after(0).expect(t, waiting)
	}
}
