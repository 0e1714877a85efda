package loadbalancer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// settings reads them in their stored form. The API's port defaults to 443.
func settings(t *testing.T, text string) model.Settings {
	t.Helper()
	var s model.Settings
	testkit.Must(t, yaml.UnmarshalStrict([]byte(text), &s))
	s.Ports = append([]model.Port{k3k.APIPort(443)}, s.Ports...)
	return s
}

// A scene is one load balancer whose every write succeeds.
type scene struct {
	lb    model.LoadBalancer
	live  map[string]testkit.Object
	shown v1alpha1.Endpoint
	now   time.Time
}

// newScene makes a Service, to which the host then adds some fields.
func newScene(t *testing.T, want, host string) *scene {
	t.Helper()
	s := &scene{
		lb:  model.LoadBalancer{Name: "default", Settings: settings(t, want), DrainPeriod: time.Minute},
		now: time.Unix(1e9, 0),
	}
	s.host(s.reconcile().Resources[0].Key, host)
	s.reconcile()
	return s
}

func (s *scene) host(key, fields string) {
	s.live[key] = testkit.Merge(s.live[key], testkit.Parse(fields))
}

type result struct {
	model.Part

	endpoints []v1alpha1.Endpoint
}

// current returns what is to be applied to the current Service.
func (r result) current() testkit.Object { return r.Resources[0].Object }

func (s *scene) observed() *state.Observed {
	o := testkit.Observed(testkit.XR(`{}`), s.now)
	o.XR.Status.Endpoints, o.KubeconfigURLs = []v1alpha1.Endpoint{s.shown}, map[string]string{"default": s.shown.URL}
	for _, key := range slices.Sorted(maps.Keys(s.live)) {
		object := new(fields.As[corev1.Service](s.live[key]))
		o.Services = append(o.Services, loadbalancer.Observe(key, "default", object))
	}
	return o
}

func reconcile(observed *state.Observed, editApplied bool, wanted ...model.LoadBalancer) result {
	// No context is in use, so package endpoint adds no warm-up of its own, and keeps no removed load balancer.
	inUse, decisions := &endpoint.InUse{}, loadbalancer.Decide(wanted, observed, editApplied)
	choice := endpoint.Choose(&endpoint.Situation{
		Candidates: loadbalancer.Candidates(decisions, observed, inUse),
		Primary:    "default", InUse: inUse, EditApplied: editApplied, Now: observed.Now,
	})
	part, _ := loadbalancer.Build(loadbalancer.Follow(decisions, choice), observed)
	part.Condition = choice.Condition()
	return result{part, choice.Status(1)}
}

func (s *scene) reconcile() result {
	r, next := reconcile(s.observed(), true, s.lb), map[string]testkit.Object{}
	for _, d := range r.Resources {
		created := testkit.Parse(
			`{metadata: {ownerReferences: [{controller: true}], creationTimestamp: "` + s.now.Format(
				time.RFC3339,
			) + `"}}`,
		)
		// Applying removes our own annotations that are no longer sent.
		theirs := s.live[d.Key]
		for key := range theirs.Object("metadata", "annotations") {
			if model.IsReservedKey(key) {
				theirs = theirs.With(nil, "metadata", "annotations", key)
			}
		}
		next[d.Key] = testkit.Merge(created, theirs, d.Object)
	}
	s.live, s.shown = next, r.endpoints[0]
	return r
}

const addressed = `status: {loadBalancer: {ingress: [{ip: 203.0.113.1}]}}`

func TestWhatReplacesAService(t *testing.T) {
	const awsKey = "service.beta.kubernetes.io/aws-load-balancer-"
	const azureKey = "service.beta.kubernetes.io/azure-load-balancer-"
	subnets := func(list string) string {
		return `{class: service.k8s.aws/nlb, annotations: {` + awsKey + `subnets: "` + list + `"}}`
	}
	cases := map[string]struct {
		before, host, after string
		replaced            bool
	}{
		"Class":              {`{class: a}`, ``, `{class: b}`, true},
		"ClassAdded":         {`{}`, ``, `{class: b}`, true},
		"ClassRemoved":       {`{class: a}`, ``, `{}`, true},
		"WebhooksClass":      {`{}`, `spec: {loadBalancerClass: a}`, `{}`, false},
		"WebhooksClassAsked": {`{}`, `spec: {loadBalancerClass: a}`, `{class: a}`, false},
		"FirstFamily":        {`{}`, `spec: {ipFamilies: [IPv4]}`, `{ipFamilies: [IPv6]}`, true},
		"HostsFamilyAsked":   {`{}`, `spec: {ipFamilies: [IPv4]}`, `{ipFamilies: [IPv4]}`, false},
		"SecondFamily": {
			`{ipFamilies: [IPv4]}`,
			``,
			`{ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack}`,
			false,
		},
		"OtherFields": {
			`{}`,
			``,
			`{hostname: a.b, ip: 203.0.113.1, sourceRanges: [10.0.0.0/8], labels: {a: b}, annotations: {a: b}}`,
			false,
		},
		"AnotherAddress":       {`{}`, ``, `{ip: 203.0.113.2}`, true},
		"AddressChanged":       {`{ip: 203.0.113.1}`, ``, `{ip: 203.0.113.2}`, true},
		"AddressNoLongerAsked": {`{ip: 203.0.113.1}`, ``, `{}`, false},
		"AddressAskedAnotherWay": {
			`{ip: 203.0.113.1}`, ``, `{annotations: {metallb.io/loadBalancerIPs: 203.0.113.1}}`, false,
		},
		"AddressByAnnotation": {`{}`, ``, `{annotations: {lbipam.cilium.io/ips: 203.0.113.2}}`, true},
		"RevisionAdded":       {`{}`, ``, `{revision: a}`, true},
		"RevisionChanged":     {`{revision: a}`, ``, `{revision: b}`, true},
		"RevisionKept":        {`{revision: a}`, ``, `{revision: a, labels: {a: b}}`, false},
		"HetznerLocation": {
			`{annotations: {load-balancer.hetzner.cloud/location: fsn1}}`, ``,
			`{annotations: {load-balancer.hetzner.cloud/location: hel1}}`, true,
		},
		"OCIInternal": {
			`{}`,
			``,
			`{annotations: {service.beta.kubernetes.io/oci-load-balancer-internal: "true"}}`,
			true,
		},
		"AWSSubnetsReordered": {subnets("a,b"), ``, subnets("b, a"), false},
		"AWSSubnetAdded":      {subnets("a,b"), ``, subnets("a,b,c"), false},
		"AWSSubnetSwapped":    {subnets("a,b"), ``, subnets("a,c"), true},
		"GKEScheme":           {`{}`, ``, `{annotations: {networking.gke.io/load-balancer-type: Internal}}`, true},
		"GKESchemeRespelled": {
			`{annotations: {cloud.google.com/load-balancer-type: internal}}`,
			``,
			`{annotations: {networking.gke.io/load-balancer-type: Internal}}`,
			false,
		},
		"GKESchemeUnderClass": {
			`{class: networking.gke.io/l4-regional-internal}`,
			``,
			`{class: networking.gke.io/l4-regional-internal,
				annotations: {networking.gke.io/load-balancer-type: Internal}}`,
			false,
		},
		"GKESubnet": {
			`{class: networking.gke.io/l4-regional-internal-legacy}`,
			``,
			`{class: networking.gke.io/l4-regional-internal-legacy,
				annotations: {networking.gke.io/internal-load-balancer-subnet: b}}`,
			true,
		},
		"AWSScheme": {
			`{annotations: {` + awsKey + `scheme: internal}}`,
			``,
			`{annotations: {` + awsKey + `scheme: internet-facing}}`,
			true,
		},
		"AWSSchemeRespelled": {
			`{annotations: {` + awsKey + `internal: "true"}}`,
			``,
			`{annotations: {` + awsKey + `scheme: internal}}`,
			false,
		},
		"AWSOldestSpelling": {
			`{annotations: {` + awsKey + `internal: 0.0.0.0/0}}`,
			``,
			`{annotations: {` + awsKey + `internal: "true"}}`,
			false,
		},
		"AzureScheme":  {`{}`, ``, `{annotations: {` + azureKey + `internal: "true"}}`, true},
		"MetalLBPool":  {`{class: a}`, ``, `{class: a, annotations: {metallb.io/address-pool: b}}`, true},
		"WebhooksPool": {`{}`, `metadata: {annotations: {metallb.io/address-pool: b}}`, `{}`, false},
		"WebhooksPoolAsked": {
			`{}`,
			`metadata: {annotations: {metallb.io/address-pool: b}}`,
			`{annotations: {metallb.io/address-pool: b}}`,
			false,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, tc.before, addressed+"\n"+tc.host)
			s.lb.Settings = settings(t, tc.after)
			testkit.Equal(t, "replaced", tc.replaced, len(s.reconcile().Resources) == 2)
			testkit.Equal(t, "still, a call later", tc.replaced, len(s.reconcile().Resources) == 2)
		})
	}
}

func TestURL(t *testing.T) {
	cases := map[string]struct{ want, ingress, url string }{
		"NoAddress":    {`{hostname: a.example.com}`, `[{}]`, ""},
		"Hostname":     {`{hostname: a.example.com}`, `[{ip: 203.0.113.1}]`, "https://a.example.com:443"},
		"NameBeforeIP": {`{}`, `[{ip: 203.0.113.1}, {hostname: lb.example.com}]`, "https://lb.example.com:443"},
		"IPv6":         {`{}`, `[{ip: "2001:db8::1"}]`, "https://[2001:db8::1]:443"},
		"FirstFamily": {
			`{ipFamilies: [IPv4, IPv6]}`,
			`[{ip: "2001:db8::1"}, {ip: 203.0.113.1}]`,
			"https://203.0.113.1:443",
		},
		"JunkIsSkipped": {
			`{}`,
			`[{hostname: "a\nb: c"}, {ip: 0.0.0.0}, {ip: 203.0.113.1}]`,
			"https://203.0.113.1:443",
		},
		"ZoneIsNotAHost": {`{}`, `[{ip: "fe80::1%a\"b"}]`, ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(
				t,
				"URL",
				tc.url,
				newScene(t, tc.want, `status: {loadBalancer: {ingress: `+tc.ingress+`}}`).shown.URL,
			)
		})
	}
}

func TestAddressInUseStaysWhileOffered(t *testing.T) {
	s := newScene(t, `{}`, addressed)
	s.host(
		s.reconcile().Resources[0].Key,
		`status: {loadBalancer: {ingress: [{hostname: lb.example.com}, {ip: 192.0.2.1}, {ip: 203.0.113.1}]}}`,
	)
	testkit.Equal(t, "URL", "https://203.0.113.1:443", s.reconcile().endpoints[0].URL)
}

func TestURLHasThePortThatTheServiceHas(t *testing.T) {
	s := newScene(t, `{}`, addressed)
	s.lb.Settings.Ports = []model.Port{k3k.APIPort(8888)}
	result := s.reconcile()
	testkit.Equal(
		t,
		"before the apply",
		[]string{"https://203.0.113.1:443", "Updating"},
		[]string{result.endpoints[0].URL, result.Condition.Reason},
	)
	result = s.reconcile()
	testkit.Equal(
		t,
		"after it",
		[]string{"https://203.0.113.1:8888", "Available"},
		[]string{result.endpoints[0].URL, result.Condition.Reason},
	)
}

func TestCondition(t *testing.T) {
	cases := map[string]struct {
		want, host, edit string
		wait             time.Duration
		reason, mentions string
	}{
		"Pending": {
			want:     `{class: a}`,
			wait:     5*time.Minute - 1,
			reason:   "Pending",
			mentions: "(class a, port 443)",
		},
		"Stalled": {
			want:     `{class: a}`,
			wait:     5 * time.Minute,
			reason:   "Stalled",
			mentions: "no controller serves its class",
		},
		"Typo": {
			want:     `{class: service.k8s.aws/nbl}`,
			reason:   "Pending",
			mentions: "Did you mean class service.k8s.aws/nlb?",
		},
		"PrefixLeftOut": {
			want:     `{class: l4-regional-internal}`,
			reason:   "Pending",
			mentions: "networking.gke.io/l4-regional-internal?",
		},
		"KnownCause": {
			want:     `{class: networking.gke.io/l4-regional-internal-legacy}`,
			reason:   "Pending",
			mentions: "off by default",
		},
		"PortsError": {
			want:     `{}`,
			host:     `status: {conditions: [{type: LoadBalancerPortsError, status: "True", reason: Mixed}]}`,
			reason:   "Failed",
			mentions: "Mixed",
		},
		"Cilium": {
			want: `{}`,
			host: `status: {conditions: [{type: cilium.io/IPAMRequestSatisfied, status: "False",
				reason: no_pool}]}`,
			reason:   "Failed",
			mentions: "no_pool",
		},
		"Tailscale": {
			want:     `{class: tailscale}`,
			host:     `status: {conditions: [{type: TailscaleProxyReady, status: "False", reason: ProxyFailed}]}`,
			reason:   "Failed",
			mentions: "ProxyFailed",
		},
		"TailscaleWait": {
			want:   `{class: tailscale}`,
			host:   `status: {conditions: [{type: TailscaleProxyReady, status: "False", reason: ProxyPending}]}`,
			reason: "Pending",
		},
		"Replacing": {
			want:     `{}`,
			host:     addressed,
			edit:     `{class: b}`,
			reason:   "Replacing",
			mentions: "still serves https://203.0.113.1:443",
		},
		"StalledMove": {
			want:     `{}`,
			host:     addressed,
			edit:     `{class: b}`,
			wait:     time.Hour,
			reason:   "Stalled",
			mentions: "still serves",
		},
		"OneIPForTwo": {
			want:     `{ip: 203.0.113.1}`,
			host:     addressed,
			edit:     `{class: b, ip: 203.0.113.1}`,
			reason:   "Replacing",
			mentions: "Both Services want 203.0.113.1",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, tc.want, tc.host)
			if tc.edit != "" {
				s.lb.Settings = settings(t, tc.edit)
				s.reconcile()
			}
			s.now = s.now.Add(tc.wait)
			c := s.reconcile().Condition
			testkit.Equal(t, "reason", tc.reason, c.Reason)
			testkit.Equal(t, "status", tc.reason == "Replacing", c.OK)
			testkit.Mentions(t, c.Message, tc.mentions)
		})
	}
}

func TestOldServiceFollowsRangesOnlyInwards(t *testing.T) {
	cases := map[string]struct {
		before, after string
		want          []string
	}{
		"Inside":        {`sourceRanges: [10.0.0.0/8]`, `[10.1.0.0/16]`, []string{"10.1.0.0/16"}},
		"FromOpen":      {``, `[10.1.0.0/16]`, []string{"10.1.0.0/16"}},
		"PartlyOutside": {`sourceRanges: [10.0.0.0/8]`, `[10.1.0.0/16, 192.0.2.0/24]`, []string{"10.0.0.0/8"}},
		"ToOpen":        {`sourceRanges: [10.0.0.0/8]`, `[]`, []string{"10.0.0.0/8"}},
		"OpensAFamily": {
			`sourceRanges: [10.0.0.0/8, "2001:db8::/32"]`,
			`[10.1.0.0/16]`,
			[]string{"10.0.0.0/8", "2001:db8::/32"},
		},
		"InAnnotation": {
			`annotations: {` + corev1.AnnotationLoadBalancerSourceRangesKey + `: 10.1.0.0/16}`,
			`[10.0.0.0/8]`,
			nil,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, `{`+tc.before+`}`, addressed)
			s.lb.Settings = settings(t, `{class: b, sourceRanges: `+tc.after+`}`)
			testkit.Equal(
				t,
				"the old Service's ranges",
				tc.want,
				s.reconcile().current().Texts("spec", "loadBalancerSourceRanges"),
			)
		})
	}
}

func TestOldServiceKeepsRangesThatSomeoneElseAdded(t *testing.T) {
	s := newScene(t, `{}`, addressed+"\nspec: {loadBalancerSourceRanges: [10.1.2.0/24]}")
	s.lb.Settings = settings(t, `{class: b, sourceRanges: [0.0.0.0/0]}`)
	testkit.Equal(t, "the ranges that we send", nil, s.reconcile().current().Texts("spec", "loadBalancerSourceRanges"))
}

func TestOldServiceIsSentWithNobodyElsesFields(t *testing.T) {
	s := newScene(
		t,
		`{labels: {a: b}}`,
		addressed+"\nspec: {loadBalancerClass: theirs, loadBalancerIP: 203.0.113.1}\nmetadata: {annotations: "+
			"{theirs: a}}",
	)
	before := s.reconcile().current()
	s.lb.Settings = settings(t, `{class: b}`)
	testkit.Equal(t, "the old Service", before, s.reconcile().current())
}

func TestServiceThatNeverServedGoesAtOnce(t *testing.T) {
	s := newScene(t, `{class: typo}`, ``)
	s.lb.Settings = settings(t, `{class: right}`)
	services := s.reconcile().Resources
	testkit.Equal(t, "Services", 1, len(services))
	testkit.Equal(t, "class", "right", testkit.Object(services[0].Object).Text("spec", "loadBalancerClass"))
}

func TestNamesAreLabelsThatDoNotCollide(t *testing.T) {
	long, names := strings.Repeat("a", 40), map[string]bool{}
	pairs := [][2]string{
		{"a-b", "c"},
		{"a", "b-c"},
		{"1", "default"},
		{long + "b", long + "x"},
		{long + "b", long + "y"},
		{long, "aaaaaaa-a"},
	}
	for _, pair := range pairs {
		lb := model.LoadBalancer{Name: pair[1], Settings: settings(t, `{}`)}
		name := reconcile(
			testkit.Observed(testkit.XR(`{}`).With(pair[0], "metadata", "name"), time.Time{}),
			true,
			lb,
		).current().
			Name()
		testkit.Equal(t, name, nil, validation.IsDNS1035Label(name))
		names[name] = true
	}
	testkit.Equal(t, "distinct names", len(pairs), len(names))
}

func TestDecidingChangesNothingThatWasObserved(t *testing.T) {
	s := newScene(t, `{hostname: a.b, annotations: {a: b}}`, addressed)
	s.lb.Settings = settings(t, `{class: b, hostname: a.b, sourceRanges: [10.0.0.0/8]}`)
	for range 5 {
		observed := s.observed()
		first := reconcile(observed, true, s.lb)
		testkit.Equal(t, "what was observed", s.observed(), observed)
		testkit.Equal(t, "a second answer", first.Part, reconcile(observed, true, s.lb).Part)
		for _, r := range s.reconcile().Resources {
			s.host(r.Key, addressed)
		}
		s.now = s.now.Add(time.Minute)
	}
	testkit.Equal(t, "Services at the end", 1, len(s.live))
}

func TestClientsMoveOnlyToAnAddressThatHasWarmedUp(t *testing.T) {
	const old, first, second = "https://203.0.113.1:443", "https://203.0.113.2:443", "https://203.0.113.3:443"
	type step struct {
		after   time.Duration
		service string // Whose ingress changes, if anyone's.
		ingress string
		url     string
	}
	gets := step{0, "new", `[{ip: 203.0.113.2}]`, old}
	wait := func(seconds int, url string) step { return step{after: time.Duration(seconds) * time.Second, url: url} }
	cases := map[string][]step{
		"AfterThePeriod":    {wait(100, old), gets, wait(29, old), wait(1, first)},
		"LossStartsItAgain": {gets, {20 * time.Second, "new", `[]`, old}, gets, wait(29, old), wait(1, first)},
		"SoDoesAnotherAddress": {
			gets,
			{20 * time.Second, "new", `[{ip: 203.0.113.3}]`, old},
			wait(29, old),
			wait(1, second),
		},
		"SoDoesALossAfterTheMove": {
			gets,
			wait(30, first),
			{0, "new", `[]`, old},
			gets,
			wait(29, old),
			wait(1, first),
		},
		"NoWaitIfTheOldCannotServe": {gets, {time.Second, "old", `[]`, first}},
	}
	for name, steps := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, `{}`, addressed)
			s.lb.Settings, s.lb.WarmupPeriod = settings(t, `{class: b}`), 30*time.Second
			services := s.reconcile().Resources
			keys := map[string]string{"old": services[0].Key, "new": services[1].Key}
			for i, step := range steps {
				if s.now = s.now.Add(step.after); step.service != "" {
					s.host(keys[step.service], `status: {loadBalancer: {ingress: `+step.ingress+`}}`)
				}
				testkit.Equal(t, fmt.Sprint("the URL at step ", i), step.url, s.reconcile().endpoints[0].URL)
			}
		})
	}
}

func TestGoingBackToADrainingServiceDoesNotWait(t *testing.T) {
	s := newScene(t, `{}`, addressed)
	s.lb.Settings = settings(t, `{class: b}`)
	s.host(s.reconcile().Resources[1].Key, `status: {loadBalancer: {ingress: [{ip: 203.0.113.2}]}}`)
	s.reconcile()
	testkit.Equal(t, "phase", v1alpha1.PhaseDraining, s.reconcile().endpoints[0].Phase)

	s.lb.Settings, s.lb.WarmupPeriod = settings(t, `{}`), time.Hour
	testkit.Equal(t, "URL", "https://203.0.113.1:443", s.reconcile().endpoints[0].URL)
}
