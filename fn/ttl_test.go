package fn_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// follow reconciles at the end of each TTL, scaled by Crossplane's jitter, until
// something holds. It returns how often that was, and how long it took.
func (w *world) follow(jitter float64, until func(answer) bool) (reconciles int, took time.Duration) {
	began := w.Now
	for {
		w.reconcile() // Any write of status brings one more.
		a := w.reconcile()
		if until(a) {
			return reconciles, w.Now.Sub(began)
		}
		w.Now = w.Now.Add(time.Duration(float64(a.ttl()) * jitter))
		reconciles++
	}
}

func TestASettledXRCostsUnderOneRequestAMinute(t *testing.T) {
	for _, expose := range []string{
		"", "loadBalancer: {}", "nodePort: {}, " + sharedGateway + `, loadBalancer: {},
		additionalLoadBalancers: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}]`,
	} {
		const day = 24 * time.Hour
		if requests := running(exposing("%s", expose)).requestsIn(day); float64(requests) > day.Minutes() {
			t.Errorf("%d requests in a day, for %s", requests, expose)
		}
	}
}

// requestsIn counts the API requests that Crossplane makes while it follows the TTL at its earliest. Crossplane
// writes the XR twice and each resource once. It reads each Secret from the API server, and all else from its cache.
func (w *world) requestsIn(period time.Duration) (requests int) {
	w.Admit = func(_ string, desired testkit.Object) error {
		if requests++; desired.Kind() == "Secret" {
			requests++
		}
		return nil
	}
	for end := w.Now.Add(period); w.Now.Before(end); requests += 2 {
		var last answer
		w.Reconcile(func(call testkit.Call) testkit.Reply {
			reply := w.function(&last)(call)
			for _, selector := range reply.Requirements {
				if selector.Kind == "Secret" {
					requests++
				}
			}
			return reply
		})
		w.Now = w.Now.Add(last.ttl() * 9 / 10)
	}
	return requests
}

func TestTTLIsShortWhileCrossplaneMayMissAChange(t *testing.T) {
	for name, trouble := range map[string]func(*world){
		"BreakerOpen": func(w *world) { w.BreakerOpen = true; w.reconcile() },
		"NotSynced":   func(w *world) { w.showSynced(`{type: Synced, status: "False"}`) },
		"NeverSynced": func(w *world) { w.showSynced(`{type: Other}`) },
	} {
		w := running(onBlue)
		trouble(w)
		testkit.Equal(t, name+", at rest", time.Minute, w.call().ttl())

		w = newWorld(onBlue)
		w.reconcileFor(time.Hour)
		w.Now = w.Now.Add(time.Hour)
		trouble(w)
		testkit.Equal(t, name+", waiting", 15*time.Second, w.call().ttl())
	}
}

func TestALongWaitBacksOff(t *testing.T) {
	w := running(onBlue)
	w.edit(onGreen)
	end := w.Now.Add(24 * time.Hour)
	reconciles, took := w.follow(1, func(answer) bool { return w.Now.After(end) })
	if perMinute := 9 * float64(reconciles) / took.Minutes(); perMinute > 1 {
		t.Errorf("a stalled XR costs %.2f requests a minute", perMinute)
	}
	w.call().expect(t, "Stalled=True/Stalled")
}

func TestEveryDeadlineIsMetWhateverTheJitter(t *testing.T) {
	stalled := func(a answer) bool { return a.condition("Stalled").GetReason() == "Stalled" }
	for name, c := range map[string]struct {
		begin func(*world)
		until func(answer) bool
		want  time.Duration
	}{
		"NoAddress":  {func(w *world) { w.edit(onGreen) }, stalled, 5 * time.Minute},
		"NoNodePort": {func(w *world) { w.edit(`{expose: {nodePort: {}}}`) }, stalled, 5 * time.Minute},
		"NoAnswer":   {func(w *world) { w.edit(exposing(sharedGateway)) }, stalled, 5 * time.Minute},
		"NoSource":   {func(w *world) { delete(w.Composed, keySecret); w.Others = nil }, stalled, 5 * time.Minute},
		"NoServer": {
			func(w *world) { w.set(keyCluster, `{status: {phase: Provisioning}}`) },
			func(a answer) bool { return a.condition("Stalled").GetReason() == "ServersNotReady" }, 10 * time.Minute,
		},
		"NoRollout": {
			func(w *world) {
				w.edit(`{priorityClass: high, expose: {loadBalancer: {loadBalancerClass: example.com/blue}}}`)
			},
			func(a answer) bool { return a.condition("Stalled").GetReason() == "Healthy" }, 15 * time.Second,
		},
		"Drain": {
			func(w *world) { w.edit(onGreen); w.settle() },
			func(a answer) bool { return len(a.services()) == 1 }, 15 * time.Minute,
		},
		"Expiry": {
			func(w *world) { w.Now = start.Add(testkit.Year - time.Hour) },
			func(a answer) bool { return a.condition("KubeconfigReady").GetReason() == "Expired" }, time.Hour,
		},
	} {
		for _, jitter := range []float64{0.9, 1, 1.1} {
			w := running(onBlue)
			c.begin(w)
			if _, took := w.follow(jitter, c.until); (took - c.want).Abs() > 2*time.Second {
				t.Errorf("%s, with jitter %v: took %s, want %s", name, jitter, took, c.want)
			}
		}
	}
}

func TestNoSecretIsReadWhileAClusterFirstStarts(t *testing.T) {
	const provisioning = `{status: {phase: Provisioning}}`
	required := func(w *world) []string {
		return slices.Sorted(maps.Keys(w.reconcile().GetRequirements().GetResources()))
	}
	w := newWorld(`{}`)
	w.reconcile()
	w.startCluster()
	w.set(keyCluster, `{status: {phase: Unknown}}`)
	testkit.Equal(t, "before k3k reports", nil, required(w))
	w.set(keyCluster, provisioning)
	testkit.Equal(t, "while it starts", nil, required(w))

	w.set(keyCluster, `{status: {phase: Failed}}`)
	testkit.Equal(t, "once k3k has ended", []string{"virtualcluster/k3k-kubeconfig", keySecret}, required(w))
	w.set(keyCluster, provisioning)
	testkit.Equal(t, "in a restart", []string{"virtualcluster/k3k-kubeconfig"}, required(w))
}
