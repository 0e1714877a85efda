package compose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/plan"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// These are single histories that once took a working kubeconfig away. The judge checks every reconcile here too.

const (
	balancer    = "loadBalancer: {loadBalancerClass: blue}"
	balancerURL = "https://203.0.113.1:443"

	byServiceName = "gateway: {parentRef: {name: a}, hostname: x.a.example.com}"
	byHostname    = "gateway: {parentRef: {name: a}, hostname: y.a.example.com, routeBy: Hostname}"
	mistyped      = "gateway: {parentRef: {name: mistyped}, hostname: x.a.example.com}"
	gatewayURL    = "https://x.a.example.com:443"
	hostnameURL   = "https://y.a.example.com:443"

	ingress      = "ingress: {}, primary: ingress"
	oneHost      = "tlsSANs: [ingress0.example.com]"
	newHostFirst = "tlsSANs: [ingress1.example.com, ingress0.example.com]"
	ingressURL   = "https://ingress0.example.com:443"

	nodePort = "nodePort: {externalAddress: " + nodeHost + "}"
)

// spec joins some fields of expose, and some other fields.
func spec(expose string, others ...string) string {
	return "{" + strings.Join(append(others, "expose: {"+expose+"}"), ", ") + "}"
}

// A story is a world that fails its test as soon as the judge finds a fault.
type story struct {
	*world

	t *testing.T
}

func running(t *testing.T, spec string) story {
	t.Helper()
	s := starting(t, spec)
	s.settle()
	return s
}

func starting(t *testing.T, spec string) story {
	t.Helper()
	s := story{newWorld(spec, true), t}
	var lines []string
	s.log = func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	t.Cleanup(func() {
		if s.broken != "" || t.Failed() {
			t.Errorf("%s\n%s", s.broken, strings.Join(lines, "\n"))
		}
	})
	return s
}

func (s story) apply(spec string) {
	s.edit(spec)
	s.settle()
}

func (s story) expect(health, url string, mentions ...string) {
	s.t.Helper()
	testkit.Equal(s.t, "health", health, s.health())
	testkit.Equal(s.t, "status.url", url, s.XR.Text("status", "url"))
	testkit.Equal(s.t, "the Secret's URL", url, s.clients().published().url)
	testkit.Mentions(s.t, s.Condition("EndpointsReady").Text("message"), mentions...)
}

// planOf returns the plan for an edit, and leaves the world as it is.
func (w *world) planOf(spec string) string {
	planned := w.Clone()
	planned.XR = fields.With(w.XR, fields.Map(testkit.Parse(spec)), "spec")
	var result *compose.Result
	planned.Run(func(call testkit.Call) testkit.Reply {
		req := w.request(call)
		req.AssumeApplied = true
		result = compose.Run(req)
		return replyOf(result)
	})
	if result.Refused {
		return result.Conditions[0].Message
	}
	return plan.Describe(result, plan.Pipeline{}).Text
}

func TestANewServerNameWaitsForARestart(t *testing.T) {
	for name, tc := range map[string]struct{ from, to, before, after string }{
		"GatewayRenamed": {spec(byServiceName), spec(byHostname), gatewayURL, hostnameURL},
		"IngressRenamed": {
			spec(ingress, oneHost), spec(ingress, newHostFirst), ingressURL, "https://ingress1.example.com:443",
		},
		"IngressToGateway":  {spec(ingress, oneHost), spec(byHostname), ingressURL, hostnameURL},
		"BalancerToGateway": {spec(balancer), spec(byHostname), balancerURL, hostnameURL},
		"BalancerToIngress": {spec(balancer), spec(ingress, oneHost), balancerURL, ingressURL},
		"NodePortToIngress": {spec(nodePort), spec(ingress, oneHost), "https://" + nodeHost + ":31001", ingressURL},
	} {
		with := func(field string) string { return "{" + field + ", " + tc.to[1:] }
		stalled := func(t *testing.T) story {
			t.Helper()
			s := running(t, tc.from)
			testkit.Mentions(t, s.planOf(tc.to), "URL: stays "+tc.before, "works only after their next restart")
			s.apply(tc.to)
			s.expect("Stalled", tc.before, "spec.restartedAt")
			return s
		}
		t.Run(name+"/Restarted", func(t *testing.T) {
			s := stalled(t)
			s.edit(with("restartedAt: now"))
			s.reconcile()
			s.expect("Progressing", tc.before)
			s.settle()
			s.expect("Healthy", tc.after)
			s.checkConverged()
		})
		t.Run(name+"/VersionPinned", func(t *testing.T) {
			s := stalled(t)
			s.apply(with("version: v1.34.1+k3s1"))
			s.Now = s.Now.Add(time.Hour)
			s.settle()
			s.expect("Stalled", tc.before)
		})
		t.Run(name+"/Undone", func(t *testing.T) {
			s := stalled(t)
			s.apply(tc.from)
			s.expect("Healthy", tc.before)
			s.checkConverged()
		})
		t.Run(name+"/RestartedInTheSameEdit", func(t *testing.T) {
			s := running(t, tc.from)
			testkit.Mentions(t, s.planOf(with("restartedAt: now")), "to "+tc.after, "restart, for restartedAt")
			s.edit(with("restartedAt: now"))
			s.neverStalled = true
			s.settle()
			s.expect("Healthy", tc.after)
		})
	}
}

func TestALateIngressIsHeldBackAndStaysLate(t *testing.T) {
	s := running(t, spec(balancer))
	for _, expose := range []string{"ingress: {}", ingress} {
		s.apply(spec(balancer+", "+expose, oneHost))
		s.expect("Stalled", balancerURL, "cannot verify ingress0.example.com")
		testkit.Equal(t, "k3k's phase", "Ready", s.object(keyCluster).Text("status", "phase"))
		testkit.Equal(t, "the Ingress's hosts", nil, s.ingressHosts)
		s.apply(spec(balancer, oneHost))
		s.expect("Healthy", balancerURL)
	}
}

func TestAnIngressWithANewFirstHostKeepsAHostThatK3kCanVerify(t *testing.T) {
	s := running(t, spec(balancer, oneHost))
	s.apply(spec(balancer+", ingress: {}", newHostFirst))
	testkit.Equal(t, "the Ingress's hosts", []string{"ingress0.example.com", "ingress1.example.com"}, s.ingressHosts)
	s.expect("Stalled", balancerURL)
}

func TestAGatewaysNameIsCertifiedBesideAnIngress(t *testing.T) {
	s := running(t, spec(balancer+", ingress: {}, primary: gateway, "+byHostname, oneHost))
	s.expect("Healthy", hostnameURL)
	testkit.Equal(t, "tlsSANs", []string{"ingress0.example.com", "y.a.example.com"}, s.configuredNames)
}

func TestALoadBalancerWaitsForK3kToMakeTheIngress(t *testing.T) {
	s := running(t, spec(balancer, oneHost))
	s.edit(spec(ingress, oneHost))
	s.reconcile()
	for range 3 {
		s.reconcile()
		s.expect("Progressing", balancerURL)
		s.Now = s.Now.Add(2 * time.Minute)
	}
	s.reconcile()
	s.expect("Stalled", balancerURL, "k3k has not made the Ingress")
	s.settle()
	s.expect("Healthy", ingressURL)
}

func TestALoadBalancerWarmsUpAfterAGateway(t *testing.T) {
	s := running(t, spec(byServiceName))
	s.edit(spec("loadBalancer: {replacement: {warmupPeriod: 10m}}"))
	s.reconcile()
	s.runLoadBalancers()
	s.reconcile()
	s.Now = s.Now.Add(10*time.Minute - time.Second)
	s.reconcile()
	s.expect("Progressing", gatewayURL, "once it has worked for 10m0s")
	s.Now = s.Now.Add(time.Second)
	s.reconcile()
	s.expect("Progressing", balancerURL)
}

func TestATargetThatHasLongWorkedNeedsNoWarmup(t *testing.T) {
	s := running(t, spec(balancer+", "+byServiceName))
	s.Now = s.Now.Add(30 * time.Second)
	s.edit(spec(balancer + ", primary: gateway, " + byServiceName))
	s.reconcile()
	s.expect("Progressing", gatewayURL)
}

func TestANewHostnameWarmsUpBesideTheOld(t *testing.T) {
	s := running(t, spec("loadBalancer: {hostname: old.example.com}"))
	s.edit(spec("loadBalancer: {hostname: new.example.com}"))
	s.reconcile()
	s.reconcile()
	s.expect("Progressing", "https://old.example.com:443")
	s.settle()
	s.expect("Healthy", "https://new.example.com:443")
	testkit.Equal(
		t,
		"the old name is still published",
		false,
		publishes(s.object(s.serviceKeys()[0]), "old.example.com"),
	)
}

func TestAMistypedParentTakesNothingAway(t *testing.T) {
	with := func(gateway string) string { return spec(balancer + ", primary: gateway, " + gateway) }
	s := running(t, with(byServiceName))
	testkit.Mentions(t, s.planOf(with(mistyped)), "URL: stays "+gatewayURL)
	s.apply(with(mistyped))
	s.expect("Stalled", gatewayURL, "testing/mistyped has not answered")
	s.apply(with(byServiceName))
	s.expect("Healthy", gatewayURL)
	s.checkConverged()
}

func TestClientsFallBackToAnotherEndpointAndReturn(t *testing.T) {
	s := running(t, spec(balancer+", ingress: {}, "+byServiceName, oneHost))
	s.set(s.serviceKeys()[0], nil, "status")
	s.reconcile()
	s.expect("Progressing", gatewayURL)

	s.programmed = nil
	s.set(keyRoute, nil, "status")
	s.reconcile()
	testkit.Equal(t, "with only the Ingress left", "in-cluster", s.clients().current)
	s.runGateways()
	s.reconcile()
	s.expect("Progressing", gatewayURL)

	s.runLoadBalancers()
	s.reconcile()
	s.expect("Progressing", gatewayURL, "once it has worked for 30s")
	s.settle()
	s.expect("Healthy", "https://203.0.113.2:443")
}

func TestLostStatusCostsNoEndpoint(t *testing.T) {
	s := running(t, spec(balancer))
	s.apply(spec(mistyped))
	for range 3 {
		s.XR = s.XR.Without("status")
		s.reconcile()
		s.expect("Stalled", balancerURL)
	}
}

func TestAGatewayStaysWhileItsOnlyServerRestarts(t *testing.T) {
	s := running(t, spec(byServiceName))
	s.gatewayFlavour = "envoy"
	s.crashServer(0)
	s.runGateways()
	s.runK3k()
	s.reconcile()
	s.expect("Progressing", gatewayURL, "EndpointsNotFound")
	s.settle()
	s.expect("Healthy", gatewayURL)
}

func TestOneWaitHoldsBackNoOtherEndpoint(t *testing.T) {
	s := running(t, spec(balancer))
	s.apply(spec(mistyped + ", primary: gateway"))
	s.apply(spec(mistyped + ", primary: gateway, additionalLoadBalancers: [{name: second}]"))
	s.expect("Stalled", balancerURL, "Load balancer second", "serves https://203.0.113.2:443")
}

func TestARetainedClusterIsTakenBackWithAnotherKindOfEndpoint(t *testing.T) {
	kinds := []string{balancer, byServiceName, ingress, nodePort}
	for i, from := range kinds {
		for j, to := range kinds {
			if i == j {
				continue
			}
			s := running(t, spec(from, oneHost))
			before := s.clients().published().url
			s.Succeed(testkit.XR(spec(to, oneHost)))
			s.reconcile()
			s.expect("Progressing", before)
			s.settle()
			s.checkConverged()
		}
	}
}

func TestAnUpgradeKeepsWhatIsRecordedAsLate(t *testing.T) {
	for _, tc := range []struct{ spec, late, health, url string }{
		{spec(ingress, oneHost), "ingress0.example.com", "Stalled", ingressURL},
		{spec(byHostname), "y.a.example.com", "Stalled", hostnameURL},
		{spec(balancer+", ingress: {}", oneHost), "ingress0.example.com", "Healthy", balancerURL},
	} {
		s := running(t, tc.spec)
		before := s.clients()
		s.set(keyCluster, tc.late, "metadata", "annotations", ours+"unserved-names")
		s.settle()
		s.expect(tc.health, tc.url)
		testkit.Equal(t, "contexts", fmt.Sprint(before), fmt.Sprint(s.clients()))
	}
}

func TestWithNoStatefulSetOnlyACertainRestartClearsAName(t *testing.T) {
	for edit, health := range map[string]string{
		"restartedAt: now": "Healthy", "serverArgs: [--debug]": "Healthy", "version: v1.34.2+k3s1": "Healthy",
		"version: v1.34.1+k3s1": "Stalled", "nodeSelector: {a: b}": "Stalled", "tokenSecretRef: {name: a}": "Stalled",
		"secretMounts: [{secretName: a, mountPath: /a, role: agent}]": "Stalled",
	} {
		s := running(t, spec(balancer))
		s.observeServers = false
		s.apply(spec(byHostname))
		s.apply(spec(byHostname, edit))
		testkit.Equal(t, edit, health, s.health())
	}
}

func TestARolloutThatBeganBeforeANameDoesNotClearIt(t *testing.T) {
	s := running(t, spec(balancer, "servers: 3"))
	s.edit(spec(balancer, "servers: 3", "restartedAt: first"))
	s.reconcile()
	s.runK3k()
	s.runStatefulSet()
	s.apply(spec(byHostname, "servers: 3", "restartedAt: first"))
	s.expect("Stalled", balancerURL)
	s.apply(spec(byHostname, "servers: 3"))
	s.expect("Stalled", balancerURL)
	s.apply(spec(byHostname, "servers: 3", "restartedAt: second"))
	s.expect("Healthy", hostnameURL)
}

// The plan's verdict is held against what then happens, for random edits of a cluster at rest.
func TestThePlanSaysWhatHappensToTheURL(t *testing.T) {
	outages := 0
	for seed := range uint64(300) {
		d := newDraft(seed)
		s := running(t, d.String())
		for range 3 {
			d.edit()
			d.fixMistakes()
			text, before := s.planOf(d.String()), s.clients()
			s.edit(d.String())
			s.outage = false
			s.settle()
			s.Now = s.Now.Add(time.Hour)
			s.settle()

			_, verdict, _ := strings.Cut(text, "  URL: ")
			verdict, _, _ = strings.Cut(verdict, "\n")
			from, to := before.published().url, s.clients().published().url
			want := []string{"stays " + to}
			if from != to {
				host, port, _ := strings.Cut(strings.TrimPrefix(to, "https://"), ":")
				move := "moves from " + from + " to https://"
				want = []string{move + host + ":" + port, move + "<new address>:" + port, move + host + ":<new port>"}
			}
			if !slices.Contains(want, verdict) || s.outage != strings.Contains(text, "Outage") {
				t.Fatalf("seed %d: the URL went from %s to %s, with an outage: %t. The plan was:\n%s",
					seed, from, to, s.outage, text)
			}
			if s.outage {
				outages++
			}
		}
	}
	testkit.Equal(t, "some edits had an outage", true, outages > 5)
}
