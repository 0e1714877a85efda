package compose_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

var histories = flag.Uint64("histories", 400, "how many seeded histories TestNoEditTakesAwayAWorkingKubeconfig plays")

// A history plays random edits and faults across all four kinds of endpoint. The judge checks the
// promises after every reconcile. Two histories in three also have logins, typos and a damaged record.
func TestNoEditTakesAwayAWorkingKubeconfig(t *testing.T) {
	const shards = 2
	for shard := range uint64(shards) {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			seen := map[string]int{}
			for seed := shard; seed < *histories; seed += shards {
				if broken := play(seed, seed/shards%3 > 0, seen, func(string, ...any) {}); broken != "" {
					play(seed, seed/shards%3 > 0, nil, t.Logf)
					t.Fatalf("seed %d: %s", seed, broken)
				}
			}
			// A model that never got there would prove nothing.
			kinds := []string{"load balancer", "gateway", "ingress", "node-port"}
			for _, from := range kinds {
				for _, to := range kinds {
					bothAreK3ks := slices.Contains(kinds[2:], from) && slices.Contains(kinds[2:], to)
					if move := "moved from " + from + " to " + to; seen[move] == 0 &&
						(!bothAreK3ks || from+to == "ingressingress") {
						t.Errorf("clients never %s", move)
					}
				}
			}
			for _, event := range []string{
				"held", "revoked in a hold", "a provider edited in a hold",
				"repaired in a hold", "adopted", "taken back in a hold",
			} {
				if seen[event] == 0 {
					t.Errorf("no history had: %s", event)
				}
			}
			t.Log(seen)
		})
	}
}

// These histories are beyond the default number, and each once broke a promise.
func TestHistoriesThatOnceFailed(t *testing.T) {
	for name, seed := range map[string]uint64{
		"BackToADrainingServiceOnAnotherPort": 2398, "UnrecordedRoute": 5361, "UnrecordedRouteIsTakenBack": 4684,
		"UnrecordedRouteWithNoContext": 46401, "HostnameThatTheServiceLacks": 48912,
		"BackToADrainingServiceWithANewHostname": 37224, "TimerOfARouteThatLosesItsListener": 34340,
		"FirstContextWithAHostnameThatTheServiceLacks": 29892,
	} {
		if broken := play(seed, false, nil, func(string, ...any) {}); broken != "" {
			t.Errorf("%s: %s", name, broken)
		}
	}
}

func TestHistoriesWithMistakesThatOnceFailed(t *testing.T) {
	for name, seed := range map[string]uint64{"LoginsThatNeverApplied": 3332, "RecordAndSecretBothLost": 31802} {
		if broken := play(seed, true, nil, func(string, ...any) {}); broken != "" {
			t.Errorf("%s: %s", name, broken)
		}
	}
}

// A draft is an XR's spec, in a form that is easy to edit. An endpoint is left out if it is "".
type draft struct {
	*rand.Rand

	first, second, gateway, k3k, primary string
	names                                []string
	version, args                        string
	servers, restarts                    int
}

// newDraft returns a spec with one endpoint that works.
func newDraft(seed uint64) *draft {
	d := &draft{Rand: rand.New(rand.NewPCG(seed, 0)), servers: 1}
	d.names = pick(d.Rand, nil, []string{"ingress0.example.com", "ingress1.example.com"})
	d.setEndpoint(int(seed / 2 % 4))
	d.fixMistakes()
	return d
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (d *draft) loadBalancer(name string) string {
	return "loadBalancerClass: " + pick(d.Rand, "blue", "blue", "blue", "green", "green", "nobody") +
		pick(d.Rand, "", "", "", ", hostname: "+name+"1.example.com", ", hostname: "+name+"2.example.com") +
		pick(d.Rand, "", "", "", "", "", ", serverPort: 8888") +
		pick(d.Rand, "", "", "", ", replacement: {warmupPeriod: 10m}", ", replacement: {strategy: Recreate}")
}

// randomGateway gives each Gateway its own hosts, since the function cannot see where a host leads.
func (d *draft) randomGateway() string {
	parent := pick(d.Rand, "a", "a", "b")
	host := pick(d.Rand, "x", "x", "y") + "." + parent + ".example.com"
	if d.IntN(6) == 0 {
		parent = "mistyped"
	}
	return fmt.Sprintf("gateway: {parentRef: {name: %s%s}, hostname: %s, routeBy: %s%s}",
		parent, pick(d.Rand, "", "", ", sectionName: kube"), host,
		pick(d.Rand, "ServiceName", "Hostname"), pick(d.Rand, "", "", "", ", port: 8443"))
}

func (d *draft) setEndpoint(kind int) {
	switch kind {
	case 0:
		d.first = "loadBalancer: {" + d.loadBalancer("first") + "}"
	case 1:
		d.gateway = d.randomGateway()
	case 2:
		d.k3k, d.primary = "ingress: {}", pick(d.Rand, "ingress", "ingress", "ingress", d.primary)
	case 3:
		d.k3k = "nodePort: {" + pick(d.Rand, "externalAddress: "+testkit.NodeHost, "externalAddress: "+testkit.NodeHost,
			"serverPort: 30001, externalAddress: "+testkit.NodeHost, "") + "}"
	default:
		d.second = "additionalLoadBalancers: [{name: second, " + d.loadBalancer("second") + "}]"
	}
}

func (d *draft) edit() {
	switch d.IntN(14) {
	case 0, 1, 2, 3:
		d.first, d.second, d.gateway, d.k3k, d.primary = "", "", "", "", ""
		d.setEndpoint(d.IntN(4))
	case 4, 5, 6, 7:
		d.setEndpoint(d.IntN(5))
	case 8:
		*pick(d.Rand, &d.first, &d.second, &d.gateway, &d.k3k) = ""
	case 9:
		d.primary = pick(d.Rand, "", "default", "second", "gateway", "ingress", "node-port", "in-cluster")
	case 10, 11:
		d.names = nil
		for _, i := range d.Perm(3)[:d.IntN(4)] {
			d.names = append(d.names, fmt.Sprintf("ingress%d.example.com", i))
		}
	case 12:
		d.restarts++
	default:
		// The first version is the one that already runs, so pinning it restarts nothing.
		d.version = pick(d.Rand, "", "v1.34.1+k3s1", "v1.34.2+k3s1")
		d.servers, d.args = pick(d.Rand, d.servers, d.servers, 1, 3), pick(d.Rand, d.args, d.args, "", "--debug")
	}
}

func (d *draft) String() string {
	if d.k3k == "ingress: {}" && len(d.names) == 0 {
		d.names = []string{"ingress0.example.com"}
	}
	available := map[string]bool{
		"default": d.first != "", "second": d.second != "", "gateway": d.gateway != "", "in-cluster": true,
		"ingress": d.k3k == "ingress: {}", "node-port": strings.Contains(d.k3k, "externalAddress"),
	}
	if !available[d.primary] {
		d.primary = ""
	}
	expose := []string{d.first, d.second, d.gateway, d.k3k, fmt.Sprintf("primary: %q", d.primary)}
	restartedAt := ""
	if d.restarts > 0 {
		restartedAt = fmt.Sprintf("restartedAt: %q, ", fmt.Sprint(d.restarts))
	}
	return fmt.Sprintf("{%sversion: %q, servers: %d, serverArgs: [%s], tlsSANs: [%s], expose: {%s}}",
		restartedAt, d.version, d.servers, d.args, strings.Join(d.names, ", "),
		strings.Join(slices.DeleteFunc(expose, func(s string) bool { return s == "" }), ", "))
}

// A history is a world, and the troubles that it is in.
type history struct {
	*testkit.Story
	*rand.Rand

	draft draft

	// mistakes is nil in a history that has no logins and no typos.
	mistakes *mistakes

	k3kStopped, gatewaysStopped, clusterRefuses, clusterHasRefused, flaky bool
}

func play(seed uint64, withMistakes bool, seen map[string]int, log func(string, ...any)) (broken string) {
	h := &history{draft: *newDraft(seed)}
	h.Rand = h.draft.Rand
	h.Story = testkit.NewStory(h.draft.String())
	hidden := seed%5 == 0
	if hidden {
		h.HideStatefulSet()
	}
	h.Log, h.Seen, h.GatewayFlavour = log, seen, pick(h.Rand, "traefik", "envoy", "nginx")
	h.Log("the StatefulSet is hidden: %t; %s; %s", hidden, h.GatewayFlavour, &h.draft)
	h.Settle()

	if withMistakes {
		h.mistakes = newMistakes(h, seed)
	}
	h.flaky = seed%3 == 0 || (withMistakes && seed%4 == 1)
	h.Admit = h.admit
	h.Order = func(keys []string) { h.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] }) }
	for range 24 {
		h.step()
		if h.mistakes == nil {
			h.Reconcile()
		} else {
			h.mistakes.stepAndReconcile()
		}
	}
	h.calmDown()
	return h.Broken
}

func (h *history) admit(key string, desired testkit.Object) error {
	changesCluster := key == testkit.KeyCluster && testkit.DigestOf(desired) != testkit.DigestOf(h.Object(key))
	switch {
	case h.clusterRefuses && changesCluster:
		h.clusterHasRefused = true
		return testkit.ErrInvalid
	case h.flaky && h.IntN(12) == 0:
		h.Log("the write of %s fails", key)
		h.WritesFailed = true
		return pick(h.Rand, testkit.ErrInvalid, errors.New("forbidden"))
	default:
		return nil
	}
}

// submit makes the draft the XR's spec.
func (h *history) submit() {
	h.Edit(h.draft.String())
	if h.mistakes != nil {
		h.mistakes.apply()
	}
}

func (h *history) step() {
	switch roll := h.IntN(20); {
	case roll < 5:
		h.draft.edit()
		h.submit()
		h.clusterRefuses = h.IntN(10) == 0
		h.Log("the Cluster refuses the edit: %t", h.clusterRefuses)
	case roll < 7:
		h.trouble()
	case roll < 12:
		h.Now = h.Now.Add(pick(h.Rand, 10*time.Second, 30*time.Second, 30*time.Second, 11*time.Minute))
		h.Log("the time is %s", h.Now.Format(time.TimeOnly))
	}
	// Each controller is sometimes slow.
	if !h.k3kStopped && h.IntN(4) > 0 {
		h.RunK3k()
	}
	if h.IntN(4) > 0 {
		h.RunStatefulSet()
	}
	if !h.gatewaysStopped && h.IntN(4) > 0 {
		h.RunGateways()
	}
	if h.IntN(4) > 0 {
		h.RunLoadBalancers()
	}
}

func (h *history) trouble() {
	switch h.IntN(9) {
	case 0:
		h.k3kStopped = !h.k3kStopped
		h.Log("k3k is stopped: %t", h.k3kStopped)
	case 1:
		h.gatewaysStopped = !h.gatewaysStopped
		h.Log("the Gateways' controller is stopped: %t", h.gatewaysStopped)
	case 2, 3:
		h.Log("status is lost")
		h.XR = h.XR.Without("status")
	case 4:
		h.Log("the XR loses its references")
		h.Unlist()
	case 5:
		h.RestartServer(h.IntN(len(h.Pods)))
	case 6:
		if keys := h.ServiceKeys(); len(keys) > 0 {
			key := pick(h.Rand, keys...)
			h.Log("%s loses its address", key)
			h.SetField(key, nil, "status")
			h.Reconcile()
		}
	case 7:
		h.Log("the function refuses an edit, which is then undone")
		accepted := h.XR.Object("spec")
		h.XR = fields.With(h.XR, 0.0, "spec", "servers")
		h.Reconcile()
		h.XR = fields.With(h.XR, fields.Map(accepted), "spec")
	default:
		h.Log("the XR is deleted under Retain, and made again")
		h.Succeed(h.XR.Without("status"))
	}
}

// fixMistakes makes the draft ask only for what the controllers can give.
func (d *draft) fixMistakes() {
	d.first, d.second = strings.Replace(d.first, "nobody", "green", 1), strings.Replace(d.second, "nobody", "green", 1)
	for strings.Contains(d.gateway, "mistyped") {
		d.gateway = d.randomGateway()
	}
}

// calmDown ends a history with healthy controllers and a restart. The XR must then get what it asks for.
func (h *history) calmDown() {
	h.Log("all is well from here on")
	h.Admit = nil
	if h.mistakes != nil {
		h.mistakes.correct()
	}
	h.settleTakeBack()
	h.draft.fixMistakes()
	h.submit()
	h.Reconcile()
	h.draft.restarts++
	h.submit()
	h.Settle()
	h.Now = h.Now.Add(time.Hour) // Any drain ends.
	h.Settle()
	h.CheckConverged()
	if h.mistakes != nil {
		h.mistakes.checkConverged()
	}
}

// settleTakeBack lets a new XR take its Cluster back, which is refused while the XR would change the servers.
func (h *history) settleTakeBack() {
	cluster := h.Object(testkit.KeyCluster)
	if cluster.Has("metadata", "ownerReferences") {
		return
	}
	h.matchCluster()
	h.Reconcile()
}

// matchCluster makes the XR ask for the servers that the Cluster has.
func (h *history) matchCluster() {
	spec := h.Object(testkit.KeyCluster).Object("spec")
	args := slices.DeleteFunc(spec.Texts("serverArgs"), func(arg string) bool { return arg != "--debug" })
	h.XR = h.XR.With(spec.Get("version"), "spec", "version").With(spec.Get("servers"), "spec", "servers").
		With(args, "spec", "serverArgs")
}

// The plan's verdict is held against what then happens, for random edits of a cluster at rest.
func TestThePlanSaysWhatHappensToTheURL(t *testing.T) {
	outages := 0
	for seed := range uint64(300) {
		d := newDraft(seed)
		s := testkit.RunningStory(t, d.String())
		for range 3 {
			d.edit()
			d.fixMistakes()
			text, before := s.PlanOf(d.String()), s.Clients()
			s.Edit(d.String())
			s.Outage = false
			s.Settle()
			s.Now = s.Now.Add(time.Hour)
			s.Settle()

			_, verdict, _ := strings.Cut(text, "  URL: ")
			verdict, _, _ = strings.Cut(verdict, "\n")
			from, to := before.Published().URL, s.Clients().Published().URL
			want := []string{"stays " + to}
			if from != to {
				host, port, _ := strings.Cut(strings.TrimPrefix(to, "https://"), ":")
				move := "moves from " + from + " to https://"
				want = []string{move + host + ":" + port, move + "<new address>:" + port, move + host + ":<new port>"}
			}
			if !slices.Contains(want, verdict) || s.Outage != strings.Contains(text, "Outage") {
				t.Fatalf("seed %d: the URL went from %s to %s, with an outage: %t. The plan was:\n%s",
					seed, from, to, s.Outage, text)
			}
			if s.Outage {
				outages++
			}
		}
	}
	testkit.Equal(t, "some edits had an outage", true, outages > 5)
}
