package ownership_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestNothingIsComposedUntilItsNameIsKnownToBeFree(t *testing.T) {
	w := testkit.NewWorld(testkit.OneLoadBalancer)
	a := w.Respond(w.FirstRequest())
	testkit.Equal(t, "keys", nil, a.Keys())
	testkit.Equal(t, "ready", false, a.Ready())

	w = testkit.Running(testkit.OneLoadBalancer)
	delete(w.Composed, testkit.KeySecret)
	req := w.Request()
	delete(req.GetRequiredResources(), testkit.KeySecret)
	testkit.Equal(t, "the Secret is composed", false, w.Respond(req).Desired(testkit.KeySecret) != nil)
}

func TestExistingObject(t *testing.T) {
	const label = `labels: {` + testkit.Ours + `owner: guest}`
	cases := map[string]struct {
		fields  string
		adopt   bool
		refusal string
	}{
		"Unowned": {fields: `{}`, refusal: "was not made for this VirtualCluster"},
		"OfAnotherXR": {
			fields:  `{metadata: {labels: {` + testkit.Ours + `owner: other}}}`,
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
				w := testkit.NewWorld(testkit.OneLoadBalancer)
				w.Others = []testkit.Object{testkit.Existing(kind, tc.fields)}
				if tc.adopt {
					w.Adopt()
				}
				if tc.refusal == "" {
					testkit.Equal(t, "ready", true, w.Settle().Accepted(t).Ready())
				} else {
					w.Call().ExpectRefusal(t, "NameInUse", kind+" guest", tc.refusal)
				}
			})
		}
	}
}

func TestASecretIsNeverAdopted(t *testing.T) {
	w := testkit.NewWorld(`{}`)
	w.Adopt()
	w.Others = []testkit.Object{testkit.Existing("Secret", `{}`)}
	w.Call().ExpectRefusal(t, "NameInUse", "delete or rename the Secret")
}

func TestCredentialsAreReadOnlyForOurOwnCluster(t *testing.T) {
	w := testkit.NewWorld(`{}`)
	w.Others = []testkit.Object{testkit.K3kSecret(testkit.K3kKubeconfig(testkit.CA, testkit.Admin))}
	req := w.Request()
	req.RequiredResources["virtualcluster/k3k-kubeconfig"] = &fnv1.Resources{
		Items: []*fnv1.Resource{{Resource: w.Others[0].Struct()}},
	}
	testkit.Equal(t, "keys", []string{testkit.KeyCluster}, w.Respond(req).Keys())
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
			w := testkit.NewWorld(tc.spec)
			w.Adopt()
			w.Input, w.Others = testkit.Input(tc.input), []testkit.Object{testkit.Existing("Cluster", cluster)}
			if tc.refusal != nil {
				a := w.Call()
				a.ExpectRefusal(t, "NameInUse", tc.refusal...)
				testkit.Omits(t, a.String(), "hunter2")
			} else {
				testkit.Equal(t, "mode", "virtual",
					w.Call().Accepted(t).Desired(testkit.KeyCluster).Text("spec", "mode"))
			}
		})
	}
}

func TestLeftoverLoadBalancerIsAWarningWithThePatch(t *testing.T) {
	w := testkit.Running(`{}`)
	w.Set(testkit.KeyCluster, `{spec: {expose: {loadBalancer: {serverPort: 8443}}}}`)
	a := w.Call()
	a.Expect(
		t,
		"SpecValid=True/ValidWithWarnings",
		`kubectl -n testing patch clusters.k3k.io guest`,
		`/spec/expose/loadBalancer`,
	)
	testkit.Equal(t, "we set expose", false, a.Desired(testkit.KeyCluster).Has("spec", "expose"))
	testkit.Equal(t, "URL", "https://k3k-guest-service.testing.svc:8443", a.Status().Text("url"))
}

func TestObjectsOfAnEarlierCompositionKeepTheirKeys(t *testing.T) {
	w := testkit.Running(`{}`)
	w.Composed = map[string]testkit.Object{
		"k3k":       w.Composed[testkit.KeyCluster],
		"zz-secret": w.Composed[testkit.KeySecret],
	}
	testkit.Equal(t, "keys", []string{"k3k", "zz-secret"}, w.Call().Accepted(t).Keys())
}

func TestClusterUnderAnotherNameIsNotRenamed(t *testing.T) {
	w := testkit.Running(`{}`)
	w.Set(testkit.KeyCluster, `{metadata: {name: other}}`)
	w.Call().ExpectRefusal(t, "NameInUse", "under the name other")
}

func TestEarlierStepsResourceIsNotOverwritten(t *testing.T) {
	w := testkit.Running(`{}`)
	req := w.Request()
	req.Desired = &fnv1.State{Resources: map[string]*fnv1.Resource{testkit.KeyCluster: {}}}
	testkit.Mentions(t, w.Respond(req).Fatal(), "an earlier step composes", testkit.KeyCluster)
}

func TestChangedDefaultLeavesWhatK3kCannotChange(t *testing.T) {
	const first = `{mode: virtual, clusterCIDR: 10.1.0.0/16, persistence: {storageRequestSize: 5Gi}}`
	const second = `{servers: 2, mode: shared, serviceCIDR: 10.2.0.0/16, persistence: {storageClassName: fast}}`
	w := testkit.NewWorld(`{}`)
	w.Input = testkit.Input(`{defaults: {cluster: ` + first + `}}`)
	w.Settle()
	w.Input = testkit.Input(`{defaults: {cluster: ` + second + `}}`)
	testkit.EqualYAML(t, "spec", `{servers: 2, `+first[1:],
		w.Call().Accepted(t).Desired(testkit.KeyCluster).Object("spec"))
}

func TestNewXRTakesBackAServiceThatItWouldNameOtherwise(t *testing.T) {
	const edited = `{expose: {loadBalancer: {ipFamilies: [IPv4]}}}`
	old := testkit.Running(`{expose: {loadBalancer: {}}}`)
	key := old.ServiceKeys()[0]
	old.Set(key, `{spec: {ipFamilies: [IPv4]}}`)
	old.Edit(edited)
	old.Reconcile()

	w := old.Successor(edited)
	testkit.Equal(t, "keys", []string{testkit.KeyCluster, testkit.KeySecret, key}, w.Call().Accepted(t).Keys())
}

func TestAdoptedClusterCountsWhereTheXRIsSilent(t *testing.T) {
	w := testkit.NewWorld(`{version: v1.33.1+k3s1, expose: {loadBalancer: {hostname: private.example.com}}}`)
	w.Adopt()
	w.Others = []testkit.Object{testkit.Existing("Cluster", `{spec: {version: v1.33.1+k3s1, expose: {ingress: {}}}}`)}
	testkit.EqualYAML(
		t,
		"spec, with no name for the Ingress to route",
		`{version: v1.33.1+k3s1}`,
		w.Call().Accepted(t).Desired(testkit.KeyCluster).Object("spec"),
	)
}

func TestAnInterruptedAdoptionIsStillChecked(t *testing.T) {
	w := testkit.NewWorld(`{version: v1.34.1+k3s1}`)
	w.Adopt()
	w.Composed[testkit.KeyCluster] = testkit.Existing("Cluster", `{spec: {version: v1.33.1-k3s1}}`)
	w.Reconcile().ExpectRefusal(t, "NameInUse", "spec.version", "adopting the Cluster would change it")

	w.Edit(`{version: v1.33.1+k3s1}`)
	w.Reconcile().Accepted(t)
	w.Edit(`{version: v1.34.1+k3s1}`)
	w.Reconcile().Accepted(t)
}
