package fn_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func existing(kind, fields string) testkit.Object {
	base := `{apiVersion: k3k.io/v1beta1, kind: Cluster, metadata: {name: guest, namespace: testing}}`
	if kind == "Secret" {
		base = `{apiVersion: v1, kind: Secret, metadata: {name: guest-kubeconfig, namespace: testing}}`
	}
	return testkit.Merge(testkit.Parse(base), testkit.Parse(fields))
}

func (w *world) adopt() {
	w.XR = w.XR.With("true", "metadata", "annotations", ours+"adopt")
}

func TestNothingIsComposedUntilItsNameIsKnownToBeFree(t *testing.T) {
	w := newWorld(oneLoadBalancer)
	a := w.run(w.firstRequest())
	testkit.Equal(t, "keys", nil, a.keys())
	testkit.Equal(t, "ready", false, a.ready())

	w = running(oneLoadBalancer)
	delete(w.Composed, keySecret)
	req := w.request()
	delete(req.GetRequiredResources(), keySecret)
	testkit.Equal(t, "the Secret is composed", false, w.run(req).desired(keySecret) != nil)
}

func TestExistingObject(t *testing.T) {
	const label = `labels: {` + ours + `owner: guest}`
	cases := map[string]struct {
		fields  string
		adopt   bool
		refusal string
	}{
		"Unowned": {fields: `{}`, refusal: "was not made for this VirtualCluster"},
		"OfAnotherXR": {
			fields:  `{metadata: {labels: {` + ours + `owner: other}}}`,
			refusal: "was not made for this VirtualCluster",
		},
		"Controlled": {
			fields:  `{metadata: {ownerReferences: [{kind: App, name: a, uid: b, controller: true}]}}`,
			adopt:   true,
			refusal: "controlled by App a",
		},
		"OfAnEarlierNamesake": {
			fields: `{metadata: {` + label + `, ownerReferences: [{kind: VirtualCluster, name: guest, uid: old, ` +
				`controller: true}]}}`,
			refusal: "UID old",
		},
		"Terminating": {
			fields:  `{metadata: {` + label + `, deletionTimestamp: "2026-01-01T00:00:00Z"}}`,
			adopt:   true,
			refusal: "being deleted",
		},
		"Restored": {fields: `{metadata: {` + label + `}}`},
		"OursButUnobserved": {
			fields: `{metadata: {ownerReferences: [{kind: VirtualCluster, name: guest, uid: xr-uid,
				controller: true}]}}`,
		},
	}
	for name, tc := range cases {
		for _, kind := range []string{"Cluster", "Secret"} {
			t.Run(name+kind, func(t *testing.T) {
				w := newWorld(oneLoadBalancer)
				w.Others = []testkit.Object{existing(kind, tc.fields)}
				if tc.adopt {
					w.adopt()
				}
				if tc.refusal == "" {
					testkit.Equal(t, "ready", true, w.settle().accepted(t).ready())
				} else {
					w.call().expectRefusal(t, "NameInUse", kind+" guest", tc.refusal)
				}
			})
		}
	}
}

func TestASecretIsNeverAdopted(t *testing.T) {
	w := newWorld(`{}`)
	w.adopt()
	w.Others = []testkit.Object{existing("Secret", `{}`)}
	w.call().expectRefusal(t, "NameInUse", "delete or rename the Secret")
}

func TestCredentialsAreReadOnlyForOurOwnCluster(t *testing.T) {
	w := newWorld(`{}`)
	w.Others = []testkit.Object{testkit.K3kSecret(testkit.K3kKubeconfig(ca, admin))}
	req := w.request()
	req.RequiredResources["virtualcluster/k3k-kubeconfig"] = &fnv1.Resources{
		Items: []*fnv1.Resource{{Resource: w.Others[0].Struct()}},
	}
	testkit.Equal(t, "keys", []string{keyCluster}, w.run(req).keys())
}

func TestAdoption(t *testing.T) {
	const cluster = `{spec: {mode: virtual, servers: 3, tlsSANs: [a.example.com], serverArgs: [--token=hunter2],
		persistence: {type: dynamic, storageRequestSize: 2G}, expose: {nodePort: {serverPort: 30001}}}}`
	cases := map[string]struct {
		spec, input string
		refusal     []string
	}{
		"SameValues": {
			spec: `{mode: virtual, servers: 3, agents: 0, tlsSANs: [b.example.com, a.example.com],
				persistence: {storageRequestSize: 2000M}, expose: {nodePort: {}}}`,
		},
		"FieldsLeftOut": {spec: `{tlsSANs: [a.example.com]}`},
		"LosesAName":    {spec: `{}`, refusal: []string{"spec.tlsSANs", "lose a.example.com"}},
		"ChangesValues": {
			spec: `{mode: shared, servers: 1, serverArgs: [--token=hunter2, --a], version: v1.33.1+k3s1}`,
			refusal: []string{
				"spec.mode",
				"spec.servers: adopting the Cluster would change it from 3 to 1",
				"spec.serverArgs: adopting the Cluster would change it from a list of 1",
				"spec.version",
				"spec.tlsSANs",
			},
		},
		"AddsAWayIn": {
			spec:    `{tlsSANs: [a.example.com], expose: {ingress: {}}}`,
			refusal: []string{"spec.expose.ingress"},
		},
		"DefaultChanges": {
			spec:    `{tlsSANs: [a.example.com]}`,
			input:   `{defaults: {cluster: {servers: 5}}}`,
			refusal: []string{"from 3 to 5"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := newWorld(tc.spec)
			w.adopt()
			w.Input, w.Others = testkit.Input(tc.input), []testkit.Object{existing("Cluster", cluster)}
			if tc.refusal != nil {
				a := w.call()
				a.expectRefusal(t, "NameInUse", tc.refusal...)
				testkit.Omits(t, a.String(), "hunter2")
			} else {
				testkit.Equal(t, "mode", "virtual", w.call().accepted(t).desired(keyCluster).Text("spec", "mode"))
			}
		})
	}
}

func TestLeftoverLoadBalancerIsAWarningWithThePatch(t *testing.T) {
	w := running(`{}`)
	w.set(keyCluster, `{spec: {expose: {loadBalancer: {serverPort: 8443}}}}`)
	a := w.call()
	a.expect(
		t,
		"SpecValid=True/ValidWithWarnings",
		`kubectl -n testing patch clusters.k3k.io guest`,
		`/spec/expose/loadBalancer`,
	)
	testkit.Equal(t, "we set expose", false, a.desired(keyCluster).Has("spec", "expose"))
	testkit.Equal(t, "URL", "https://k3k-guest-service.testing.svc:8443", a.status().Text("url"))
}

func TestObjectsOfAnEarlierCompositionKeepTheirKeys(t *testing.T) {
	w := running(`{}`)
	w.Composed = map[string]testkit.Object{"k3k": w.Composed[keyCluster], "zz-secret": w.Composed[keySecret]}
	testkit.Equal(t, "keys", []string{"k3k", "zz-secret"}, w.call().accepted(t).keys())
}

func TestClusterUnderAnotherNameIsNotRenamed(t *testing.T) {
	w := running(`{}`)
	w.set(keyCluster, `{metadata: {name: other}}`)
	w.call().expectRefusal(t, "NameInUse", "under the name other")
}

func TestEarlierStepsResourceIsNotOverwritten(t *testing.T) {
	w := running(`{}`)
	req := w.request()
	req.Desired = &fnv1.State{Resources: map[string]*fnv1.Resource{keyCluster: {}}}
	testkit.Mentions(t, w.run(req).fatal(), "an earlier step composes", keyCluster)
}

func TestChangedDefaultLeavesWhatK3kCannotChange(t *testing.T) {
	const first = `{mode: virtual, clusterCIDR: 10.1.0.0/16, persistence: {storageRequestSize: 5Gi}}`
	const second = `{servers: 2, mode: shared, serviceCIDR: 10.2.0.0/16, persistence: {storageClassName: fast}}`
	w := newWorld(`{}`)
	w.Input = testkit.Input(`{defaults: {cluster: ` + first + `}}`)
	w.settle()
	w.Input = testkit.Input(`{defaults: {cluster: ` + second + `}}`)
	testkit.EqualYAML(t, "spec", `{servers: 2, `+first[1:], w.call().accepted(t).desired(keyCluster).Object("spec"))
}

func TestNewXRTakesBackAServiceThatItWouldNameOtherwise(t *testing.T) {
	const edited = `{expose: {loadBalancer: {ipFamilies: [IPv4]}}}`
	old := running(`{expose: {loadBalancer: {}}}`)
	key := old.serviceKeys()[0]
	old.set(key, `{spec: {ipFamilies: [IPv4]}}`)
	old.edit(edited)
	old.reconcile()

	w := old.successor(edited)
	testkit.Equal(t, "keys", []string{keyCluster, keySecret, key}, w.call().accepted(t).keys())
}

func TestAdoptedClusterCountsWhereTheXRIsSilent(t *testing.T) {
	w := newWorld(`{version: v1.33.1+k3s1, expose: {loadBalancer: {hostname: private.example.com}}}`)
	w.adopt()
	w.Others = []testkit.Object{existing("Cluster", `{spec: {version: v1.33.1+k3s1, expose: {ingress: {}}}}`)}
	testkit.EqualYAML(
		t,
		"spec, with no name for the Ingress to route",
		`{version: v1.33.1+k3s1}`,
		w.call().accepted(t).desired(keyCluster).Object("spec"),
	)
}
