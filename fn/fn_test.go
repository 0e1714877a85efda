package fn_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/fn"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const oneLoadBalancer = `{expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888}}}`

func TestClusterSpec(t *testing.T) {
	cases := map[string]struct{ spec, want string }{
		"NothingUnsetIsSent": {`{}`, `{}`},
		"CrossplanesFields":  {`{crossplane: {compositionRef: {name: a}}}`, `{}`},
		"VersionBecomesATag": {`{version: v1.33.1+k3s1}`, `{version: v1.33.1-k3s1}`},
		"ZeroValuesAreKept": {
			`{agents: 0, hostUsers: false, serverArgs: []}`,
			`{agents: 0, hostUsers: false, serverArgs: []}`,
		},
		"SizeAsK3kSpellsIt": {
			`{persistence: {storageRequestSize: 1.5Gi}}`,
			`{persistence: {storageRequestSize: 1536Mi}}`,
		},
		"DeepFieldsAreOpaque":   {`{sync: {future: {enabled: true}}}`, `{sync: {future: {enabled: true}}}`},
		"AnnotationsStayWithUs": {`{expose: {annotations: {a: b}}}`, `{}`},
		"AnnotationsGoWithIt": {
			`{expose: {annotations: {a: b}, nodePort: {}}}`,
			`{expose: {annotations: {a: b}, nodePort: {}}}`,
		},
		"NamesInOrder": {
			`{tlsSANs: [z.example.com, b.example.com], expose: {loadBalancer: {hostname: B.example.com.},
				additionalLoadBalancers: [{name: x, hostname: a.example.com}]}}`,
			`{tlsSANs: [z.example.com, b.example.com, 203.0.113.1, 203.0.113.2, a.example.com]}`,
		},
		"IngressGetsNoNames": {
			`{tlsSANs: [z.example.com], expose: {ingress: {}, loadBalancer: {hostname: b.example.com}}}`,
			`{tlsSANs: [z.example.com], expose: {ingress: {}}}`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			testkit.EqualYAML(
				t,
				"spec",
				tc.want,
				running(tc.spec).call().accepted(t).desired(keyCluster).Object("spec"),
			)
		})
	}
}

func TestServiceHasEveryField(t *testing.T) {
	w := running(`
mode: virtual
expose:
  annotations: {shared: a, both: a}
  loadBalancer:
    loadBalancerClass: " example.com/blue "
    serverPort: 8888
    etcdPort: 2380
    additionalPorts: [{name: web, port: 80, targetPort: 30080}, {name: dns, port: 53, protocol: UDP}]
    hostname: API.example.com.
    loadBalancerSourceRanges: [" 10.0.0.0/8"]
    loadBalancerIP: 203.0.113.1
    externalTrafficPolicy: Local
    allocateLoadBalancerNodePorts: false
    ipFamilies: [IPv4, IPv6]
    ipFamilyPolicy: PreferDualStack
    annotations: {both: b}
    labels: {team: a}
`)
	service := w.call().accepted(t).services()[0]
	testkit.EqualYAML(t, "spec", `
type: LoadBalancer
selector: {cluster: guest, role: server}
loadBalancerClass: example.com/blue
ports:
- {name: k3s-server-port, port: 8888, targetPort: 6443, protocol: TCP, nodePort: 0}
- {name: k3s-etcd-port, port: 2380, targetPort: 2379, protocol: TCP, nodePort: 0}
- {name: web, port: 80, targetPort: 30080, protocol: TCP, nodePort: 0}
- {name: dns, port: 53, targetPort: 53, protocol: UDP, nodePort: 0}
loadBalancerSourceRanges: [10.0.0.0/8]
loadBalancerIP: 203.0.113.1
externalTrafficPolicy: Local
allocateLoadBalancerNodePorts: false
ipFamilies: [IPv4, IPv6]
ipFamilyPolicy: PreferDualStack
`, service.Object("spec"))
	testkit.EqualYAML(
		t,
		"labels",
		`{team: a, `+ours+`owner: guest, `+ours+`endpoint: default}`,
		service.Object("metadata", "labels"),
	)
	testkit.EqualYAML(
		t,
		"annotations",
		`{shared: a, both: b, external-dns.alpha.kubernetes.io/hostname: api.example.com,
			external-dns.kubernetes.io/hostname: api.example.com}`,
		service.Object("metadata", "annotations").Without(ours+"applied", ours+"served"),
	)

	w.edit(`{mode: virtual, expose: {loadBalancer: {loadBalancerClass: example.com/blue}}}`)
	services := w.settle().services()
	testkit.Equal(t, "Services after the fields are removed", []string{service.Name()}, names(services))
	testkit.EqualYAML(
		t,
		"their spec",
		`{type: LoadBalancer, selector: {cluster: guest, role: server}, loadBalancerClass: example.com/blue,
			ports: [{name: k3s-server-port, port: 443, targetPort: 6443, protocol: TCP}]}`,
		services[0].Object("spec"),
	)
}

func names(objects []testkit.Object) []string {
	var out []string
	for _, o := range objects {
		out = append(out, o.Name())
	}
	return out
}

func TestReadyOnlyWithClusterAddressAndKubeconfig(t *testing.T) {
	w := newWorld(oneLoadBalancer)
	a := w.reconcile()
	a.expect(t, "SpecValid=True/Valid")
	a.expect(t, "ClusterReady=False/Provisioning", "does not exist yet", "events")
	a.expect(t, "EndpointsReady=False/Pending", "(class example.com/blue, port 8888) does not exist yet", "events")
	a.expect(t, "KubeconfigReady=False/Pending", "k3k-guest-kubeconfig")
	testkit.Equal(t, "TTL while waiting", 15*time.Second, a.ttl())
	testkit.Equal(t, "status has a URL", false, a.status().Has("url"))

	ready := running(oneLoadBalancer)
	a = ready.call()
	testkit.Equal(t, "ready", true, a.ready())
	testkit.Equal(t, "TTL at rest", 10*time.Minute, a.ttl())
	testkit.EqualYAML(t, "status", `
url: https://203.0.113.1:8888
deletionPolicy: Delete
clusterCreatedAt: "`+start.UTC().Format(time.RFC3339)+`"
kubeconfigSecretRef: {name: guest-kubeconfig, key: value}
kubeconfigExpiresAt: "`+start.Add(testkit.Year).UTC().Format(time.RFC3339)+`"
endpoints:
- {name: default, type: LoadBalancer, phase: Ready, serviceName: `+a.services()[0].Name()+`, loadBalancerClass: `+
		`example.com/blue, port: 8888, addresses: [203.0.113.1], url: "https://203.0.113.1:8888"}
`, a.status())

	for name, remove := range map[string]func(w *world){
		"Cluster":    func(w *world) { w.set(keyCluster, `{status: {phase: Provisioning}}`) },
		"Address":    func(w *world) { delete(w.Composed[w.serviceKeys()[0]], "status") },
		"Kubeconfig": func(w *world) { delete(w.Composed, keySecret); w.Others = nil },
	} {
		w := running(oneLoadBalancer)
		remove(w)
		testkit.Equal(t, "ready without "+name, false, w.call().ready())
	}
}

func TestStatusURL(t *testing.T) {
	for spec, want := range map[string]string{
		`{}`: "https://k3k-guest-service.testing.svc:443",
		`{expose: {additionalLoadBalancers: [{name: b}, {name: a, serverPort: 1}]}}`:      "https://203.0.113.1:1",
		`{expose: {loadBalancer: {serverPort: 2}, additionalLoadBalancers: [{name: a}]}}`: "https://203.0.113.2:2",
	} {
		a := running(spec).call()
		testkit.Equal(t, spec, want, a.status().Text("url"))
		testkit.Equal(t, "the Secret's server", want, string(testkit.Data(a.desired(keySecret), "server")))
		testkit.Equal(t, "ready", true, a.ready())
	}
}

func TestClusterReady(t *testing.T) {
	for status, want := range map[string][2]string{
		`{phase: Provisioning}`: {"ClusterReady=False/Unavailable", "describe pods"},
		`{phase: Unknown}`:      {"ClusterReady=False/Provisioning", "controller runs"},
		`{phase: Failed, conditions: [{type: Ready, message: no room}]}`: {
			"ClusterReady=False/Failed", "no room",
		},
		`{phase: Pending, conditions: [{type: Ready, reason: ValidationFailed, message: bad \e mode}]}`: {
			"ClusterReady=False/Failed", "mode",
		},
	} {
		w := running(`{}`)
		w.set(keyCluster, `{status: `+status+`}`)
		w.call().expect(t, want[0], want[1])
	}
}

func TestResultsMarkChangesOnly(t *testing.T) {
	w := running(oneLoadBalancer)
	w.edit(`{expose: {loadBalancer: {loadBalancerClass: tailscale, loadBalancerIP: 203.0.113.9}}}`)
	reasons := func() (out []string) {
		for _, r := range w.reconcile().GetResults() {
			out = append(out, r.GetReason())
		}
		return out
	}
	testkit.Equal(t, "after the edit", []string{"ValidWithWarnings", "ReplacingLoadBalancer"}, reasons())
	testkit.Equal(t, "while waiting", nil, reasons())
	w.Now = w.Now.Add(5 * time.Minute)
	testkit.Equal(t, "once stalled", []string{"Stalled"}, reasons())
	testkit.Equal(t, "while stalled", nil, reasons())
	testkit.Equal(t, "ready through a stalled overlap", true, w.call().ready())
}

func TestTTLEndsAtTheNearestDeadline(t *testing.T) {
	w := running(oneLoadBalancer)
	w.edit(`{expose: {loadBalancer: {loadBalancerClass: example.com/green}}}`)
	w.settle()
	w.Now = w.Now.Add(15*time.Minute - 11*time.Second)
	testkit.Equal(t, "TTL, less a tenth for jitter", 10*time.Second, w.call().ttl().Round(time.Millisecond))
}

func TestRefusalListsEveryProblemAndKeepsReporting(t *testing.T) {
	w := running(oneLoadBalancer)
	w.Input = testkit.Input(`{policy: {}}`)
	w.edit(`{servers: 0, serverArgs: [--x], expose: {loadBalancer: {serverPort: 0, loadBalancerClas: a}}}`)
	a := w.call()
	a.expectRefusal(
		t,
		"InvalidSpec",
		"spec.servers",
		"spec.serverArgs",
		"serverPort",
		"loadBalancerClas:",
		"repair and certificate renewal are paused",
	)
	a.expect(t, "ClusterReady=True/Available")
	a.expect(t, "EndpointsReady=True/Available", "https://203.0.113.1:8888")
	a.expect(t, "KubeconfigReady=True/Available")

	delete(w.Composed, w.serviceKeys()[0])
	w.Now = w.Now.Add(testkit.Year)
	a = w.call()
	a.expect(t, "EndpointsReady=False/Pending", "default no longer serves https://203.0.113.1:8888")
	a.expect(t, "KubeconfigReady=False/Expired")

	if message := newWorld(`{servers: 0}`).call().fatal(); strings.Contains(message, "paused") {
		t.Errorf("nothing runs, so nothing is paused: %s", message)
	}
}

func TestMessageFitsAConditionHoweverManyProblems(t *testing.T) {
	w := running(`{}`)
	spec := testkit.Object{}
	for i := range 20_000 {
		spec[strings.Repeat("x", 100)+time.Duration(i).String()] = 1
	}
	w.XR = w.XR.With(spec, "spec")
	a := w.call()
	a.expectRefusal(t, "InvalidSpec", " more\n", "paused")
	if n := len(a.fatal()); n > report.MaxMessageBytes+200 {
		t.Errorf("the message has %d bytes", n)
	}
}

func TestRequestWithoutANamespacedXR(t *testing.T) {
	w := newWorld(`{}`)
	w.run(&fnv1.RunFunctionRequest{}).expectRefusal(t, "InvalidSpec", "metadata.name")
	w.XR = w.XR.With(nil, "metadata", "namespace")
	w.call().expectRefusal(t, "InvalidSpec", "metadata.namespace")
}

func TestGroupAndKindDoNotMatter(t *testing.T) {
	w := newWorld(`{}`)
	w.XR = testkit.Merge(w.XR, testkit.Parse(`{apiVersion: example.com/v1, kind: Sandbox}`))
	testkit.Equal(t, "keys", []string{keyCluster}, w.call().accepted(t).keys())
}

func TestPanicBecomesAFatalResultWithNoSecret(t *testing.T) {
	f := &fn.Function{Now: func() time.Time { panic(errors.New("hunter2")) }}
	rsp, err := f.RunFunction(t.Context(), &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: "tag"}})
	testkit.Must(t, err)
	a := answer{rsp}
	a.expect(t, "KubeconfigReady=Unknown/InternalError")
	testkit.Mentions(t, a.fatal(), "Nothing was changed")
	testkit.Equal(t, "tag", "tag", rsp.GetMeta().GetTag())
	testkit.Omits(t, rsp.String(), "hunter2")
}

type verdict struct {
	Name, XRName, XRD, Function, Message string
	Spec, Old                            json.RawMessage
}

func verdicts(tb testing.TB) []verdict {
	tb.Helper()
	table, err := os.ReadFile("testdata/verdicts.yaml")
	testkit.Must(tb, err)
	var all []verdict
	testkit.Must(tb, yaml.UnmarshalStrict(table, &all))
	return all
}

func TestVerdicts(t *testing.T) {
	for _, v := range verdicts(t) {
		t.Run(v.Name, func(t *testing.T) {
			w := newWorld(`{}`)
			if v.Old != nil {
				w = running(string(v.Old))
			}
			if w.edit(string(v.Spec)); v.Spec == nil {
				delete(w.XR, "spec")
			}
			if v.XRName != "" {
				w.XR = w.XR.With(v.XRName, "metadata", "name")
			}
			if v.Function == "accepts" {
				w.call().accepted(t)
			} else {
				w.call().expectRefusal(t, "InvalidSpec", v.Message)
			}
		})
	}
}

func TestSecretFollowsItsLabelsAndAnnotations(t *testing.T) {
	w := running(`{kubeconfig: {labels: {team: a}, annotations: {note: b}}}`)
	labelled := w.call().desired(keySecret)
	testkit.Equal(t, "values", []string{"a", "b", "guest"},
		[]string{labelled.Label("team"), labelled.Annotation("note"), labelled.Label(ours + "owner")})
	testkit.Equal(t, "sent to k3k", false, w.call().desired(keyCluster).Has("spec", "kubeconfig"))

	w.edit(`{}`)
	plain := labelled.With(nil, "metadata", "labels", "team").With(nil, "metadata", "annotations", "note")
	testkit.Equal(t, "the Secret", plain, w.call().desired(keySecret))
}
