package upgrade

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// apiDefaults are what the API server fills in, by kind.
var apiDefaults = map[string]object{
	"Cluster": parse(`{spec: {mode: shared, servers: 1, agents: 0,
  persistence: {type: dynamic, storageRequestSize: 2G}}}`),
	"Service": parse(`{spec: {clusterIP: 10.43.0.10, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack,
  externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}}`),
}

// The programs read the real clock, so the certificate must be valid now.
var adminKubeconfig = testkit.K3kKubeconfig(testkit.CA, testkit.CA.Issue(time.Now(), time.Now().Add(testkit.Year)))

// A world is the simulator, with a program in a process of its own as the function.
type world struct {
	*testkit.World

	t      *testing.T
	random *rand.Rand
}

func newWorld(t *testing.T, random *rand.Rand) *world {
	t.Helper()
	w := &world{World: testkit.NewWorld(`{}`), t: t, random: random}
	// An old time stands for objects that are a day old.
	w.Now, w.AdminKubeconfig = time.Now().Add(-pick(random, 0, 24*time.Hour)), adminKubeconfig
	var webhook object
	if chance(random, 30) {
		webhook = parse(pick(random, webhooks...))
	}
	w.Defaults = func(desired testkit.Object) testkit.Object {
		if desired.Kind() == "Service" {
			return merge(apiDefaults["Service"], webhook)
		}
		return apiDefaults[desired.Kind()]
	}
	return w
}

func (w *world) clone() *world {
	return &world{w.Clone(), w.t, w.random}
}

// reconcile applies a program's answer, and returns its refusal, whether that is fatal or a hold.
func (w *world) reconcile(p program) string {
	var last testkit.Answer
	w.ReconcileWith(func(call testkit.Call) testkit.Reply {
		last.RunFunctionResponse = p(call.Request())
		return testkit.ReplyOf(last.RunFunctionResponse)
	})
	return last.Refusal()
}

// provision gives k3k, the Gateways and each Service's controller a chance to do its part.
func (w *world) provision(percent int) {
	for _, run := range []func(){w.RollOut, w.RunGateways} {
		if chance(w.random, percent) {
			run()
		}
	}
	for _, key := range w.ServiceKeys() {
		if chance(w.random, percent) && !w.Object(key).Has("status") {
			w.assignAddress(key)
		}
	}
}

// assignAddress does so once, so that an edit of the request is ignored, as many clouds do.
func (w *world) assignAddress(key string) {
	w.Addresses++
	ip := fmt.Sprint("198.51.100.", w.Addresses)
	if asked := requestedIP(w.Object(key)); asked != "" && chance(w.random, 65) {
		ip = asked
	} else if chance(w.random, 10) {
		// kube-vip's provider writes its choice back, as though it were a request.
		w.SetField(key, ip, "spec", "loadBalancerIP")
		w.SetField(key, ip, "metadata", "annotations", "kube-vip.io/loadbalancerIPs")
	}
	hostname := fmt.Sprintf("lb-%d.example.net", w.Addresses)
	w.SetField(key, pick(w.random,
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}, object{"ip": fmt.Sprint("2001:db8:1::", w.Addresses)}},
		[]any{object{"hostname": hostname}},
		[]any{object{"hostname": hostname, "ip": ip}},
	), "status", "loadBalancer", "ingress")
}

func requestedIP(service testkit.Object) string {
	for _, value := range service.Texts("metadata", "annotations") {
		if first, _, _ := strings.Cut(value, ","); strings.HasPrefix(first, "203.0.113.") {
			return first
		}
	}
	return service.Text("spec", "loadBalancerIP")
}

func (w *world) url() string {
	return get[string](w.XR, "status", "url")
}

// services returns their names, by key.
func (w *world) services() map[string]string {
	names := map[string]string{}
	for key, o := range w.Composed {
		if o["kind"] == "Service" {
			names[key] = get[string](o, "metadata", "name")
		}
	}
	return names
}

// clusterSpec lacks tlsSANs, which restart nothing.
func (w *world) clusterSpec() object {
	spec := merge(get[object](w.Applied(testkit.KeyCluster), "spec"))
	delete(spec, "tlsSANs")
	return spec
}

func (w *world) overlaps() bool {
	isOther := func(e testkit.Object) bool { return e.Text("type") != "LoadBalancer" }
	return len(w.services()) > len(slices.DeleteFunc(w.XR.Objects("status", "endpoints"), isOther))
}

func (w *world) drains() bool {
	return slices.ContainsFunc(get[[]any](w.XR, "status", "endpoints"), func(endpoint any) bool {
		return endpoint.(object)["phase"] == "Draining"
	})
}
