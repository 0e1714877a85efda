package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// A load balancer is written as in an XR, by adding up parts like these.
const (
	ranges   = "loadBalancerSourceRanges: [10.0.0.0/8], "
	ip       = "loadBalancerIP: 203.0.113.1, "
	noPorts  = "allocateLoadBalancerNodePorts: false, "
	local    = "externalTrafficPolicy: Local, "
	udp      = "additionalPorts: [{name: a, port: 53, protocol: UDP}], "
	anyClass = "loadBalancerClass: a, "
	onlyIPv6 = "ipFamilies: [IPv6], "

	// observed ends the settings. What follows it are the fields of their Service.
	observed = "| "

	// oldRanges is an annotation, for with.
	oldRanges = "service.beta.kubernetes.io/load-balancer-source-ranges=10.0.0.0/8"
)

// with writes annotations, each given as key=value.
func with(annotations ...string) string {
	entries := make([]string, len(annotations))
	for i, annotation := range annotations {
		key, value, _ := strings.Cut(annotation, "=")
		entries[i] = fmt.Sprintf("%q: %q", key, value)
	}
	return "annotations: {" + strings.Join(entries, ", ") + "}, "
}

// observedClass is a Service to which a webhook gave a class.
func observedClass(class string) string { return observed + "spec: {" + class + "}" }

// observedWith is a Service on which a controller wrote annotations.
func observedWith(annotations ...string) string {
	return observed + "metadata: {" + with(annotations...) + "}"
}

// observedCondition is a Service that has a condition.
func observedCondition(conditionType, status, reason string) string {
	return observed + fmt.Sprintf("status: {conditions: [{type: %q, status: %q, reason: %q, message: Why.}]}",
		conditionType, status, reason)
}

func subject(text string) provider.Subject {
	settings, service, isObserved := strings.Cut(text, observed)
	xr := testkit.XR(`{mode: virtual, expose: {loadBalancer: {` + settings + `}}}`)
	resolved := testkit.Blueprint(xr, nil)
	s := provider.Subject{Settings: &resolved.LoadBalancers[0].Settings}
	if isObserved {
		s.Live = testkit.As[corev1.Service]("{" + service + "}")
	}
	return s
}

const refused, warned = true, false

// traps holds, by name, settings that fall into a trap, and the nearest that fall into none.
type traps map[string]struct {
	refused    bool
	mentions   string
	trap, safe string
}

func (cases traps) run(t *testing.T) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			found := provider.Check(subject(tc.trap))
			var verdicts []bool
			for _, f := range found {
				if strings.Contains(f.Detail, tc.mentions) {
					verdicts = append(verdicts, f.Refuse)
				} else if f.Refuse && !tc.refused {
					t.Errorf("want no refusal, got %+v", f)
				}
			}
			if len(verdicts) != 1 || verdicts[0] != tc.refused {
				t.Errorf("want one finding with Refuse:%t that mentions %q, got %+v", tc.refused, tc.mentions, found)
			}
			testkit.Equal(t, "findings for the safe settings", nil, provider.Check(subject(tc.safe)))
		})
	}
}

// harmless checks that some settings fall into no trap.
func harmless(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		testkit.Equal(t, "findings for "+text, nil, provider.Check(subject(text)))
	}
}

const replaces, keeps = false, true

// edits holds changes to one load balancer's annotations, each given as key=value, or "" for none.
type edits []struct {
	same          bool
	before, after string
}

// run makes each edit on a Service that has a class or IP families, or "", and some other annotations.
func (cases edits) run(t *testing.T, class string, others ...string) {
	t.Helper()
	and := func(annotation string) string {
		if annotation == "" {
			return with(others...)
		}
		return with(append([]string{annotation}, others...)...)
	}
	for _, tc := range cases {
		want := subject(class + and(tc.after) + observed + "metadata: {" + and(tc.before) + "}, spec: {" + class + "}")
		what := fmt.Sprintf("%ssame identity from %q to %q", class, tc.before, tc.after)
		testkit.Equal(t, what, tc.same, provider.SameIdentity(want, want.Live.Annotations))
	}
}

// fixedAtCreation checks that adding or changing each of some annotations replaces a load balancer.
func fixedAtCreation(t *testing.T, class, prefix string, names ...string) {
	t.Helper()
	for _, name := range names {
		a, b := prefix+name+"=a", prefix+name+"=b"
		edits{{replaces, "", a}, {replaces, a, b}, {keeps, a, a}}.run(t, class)
	}
}

// answers checks what a function says of each of some load balancers.
func answers[T any](t *testing.T, ask func(provider.Subject) T, cases map[string]T) {
	t.Helper()
	for text, want := range cases {
		testkit.Equal(t, text, want, ask(subject(text)))
	}
}

// lists is answers for a function that returns a list, whose items are joined by spaces.
func lists(t *testing.T, ask func(provider.Subject) []string, cases map[string]string) {
	t.Helper()
	answers(t, func(s provider.Subject) string { return strings.Join(ask(s), " ") }, cases)
}

func TestNothingIsAssumedOfAnUnknownImplementation(t *testing.T) {
	all := ranges + ip + noPorts + local + udp + with("example.com/a=b")
	harmless(t, "", all, all+observed, anyClass+all)
	edits{{keeps, "", "example.com/a=b"}, {keeps, "example.com/a=b", "example.com/a=c"}}.run(t, "")
	lists(t, provider.ExclusiveKeys, map[string]string{all: ""})
	answers(t, provider.ClosesOtherFamilies, map[string]bool{all: false, anyClass + all: false})
}

func TestFixedAddresses(t *testing.T) {
	lists(t, provider.FixedAddresses, map[string]string{
		"":                            "",
		ip:                            "203.0.113.1",
		anyClass + ip:                 "203.0.113.1",
		`loadBalancerIP: "FD00:0::1"`: "fd00::1",
	})
}

func TestPortErrorIsAFailure(t *testing.T) {
	const status = observed + "status: {loadBalancer: {ingress: [{ports: "
	answers(t, provider.Failure, map[string]string{
		observed:                   "",
		status + "[{port: 1}]}]}}": "",
		status + "[{port: 1}, {error: a.io/Busy}]}]}}": "the port error a.io/Busy",
	})
}

func TestWaitingHint(t *testing.T) {
	for class, want := range map[string]string{
		"":                     "default controller",
		"service.k8s.aws/nlb":  "AWS Load Balancer Controller",
		"service.k8s.aws/nbl":  "Did you mean class service.k8s.aws/nlb?",
		"l4-regional-external": "Did you mean class networking.gke.io/l4-regional-external?",
	} {
		testkit.Mentions(t, provider.WaitingHint(class), want)
	}
	testkit.Equal(t, "the hint for a class like no other", "", provider.WaitingHint("example.com/our-own"))
}

func TestIdentityKeysFollowTheClass(t *testing.T) {
	const pool = "metallb.io/address-pool"
	hasPool := func(s provider.Subject) bool { return slices.Contains(provider.IdentityKeys(s), pool) }
	answers(t, hasPool, map[string]bool{"": true, anyClass: true, "loadBalancerClass: tailscale": false})
}
