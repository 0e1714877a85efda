package fn_test

import (
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// These are about keeping a cluster's data: Retain, taking a Cluster back, and
// telling when one was lost.

const retained = `{deletionPolicy: Retain, expose: {loadBalancer: {}}}`

func TestRetainIsShownOnlyOnceEveryObjectIsKept(t *testing.T) {
	w := running(`{expose: {loadBalancer: {}}}`)
	w.edit(retained)
	a := w.reconcile()
	testkit.Equal(t, "before the owners are seen", "Delete", a.status().Text("deletionPolicy"))
	testkit.Equal(t, "k3k is told", false, a.desired(keyCluster).Has("spec", "deletionPolicy"))
	owner := testkit.Parse(`{apiVersion: k3k.io/v1beta1, kind: Cluster, name: guest}`).
		With(w.Composed[keyCluster].Text("metadata", "uid"), "uid")
	for _, key := range a.keys() {
		testkit.Equal(t, key, []testkit.Object{owner}, a.desired(key).Objects("metadata", "ownerReferences"))
	}
	testkit.Equal(t, "afterwards", "Retain", w.call().status().Text("deletionPolicy"))

	for key, o := range w.Composed {
		one := w.clone()
		one.Composed[key] = o.With(o.Objects("metadata", "ownerReferences")[1:], "metadata", "ownerReferences")
		testkit.Equal(t, "with "+key+" not kept", "Delete", one.call().status().Text("deletionPolicy"))
	}

	w.edit(`{deletionPolicy: Delete, expose: {loadBalancer: {}}}`)
	a = w.call()
	testkit.Equal(t, "after going back", "Delete", a.status().Text("deletionPolicy"))
	testkit.Omits(t, a.String(), "ownerReferences")
}

func TestRetainByDefaultWorksUnderTheReleasedXRD(t *testing.T) {
	w := newWorld(`{}`)
	w.StatusDefaults, w.Input = nil, testkit.Input(`{defaults: {deletionPolicy: Retain}}`)
	a := w.settle()
	testkit.Equal(t, "the Cluster's owners", 1, len(a.desired(keyCluster).Objects("metadata", "ownerReferences")))
	testkit.EqualYAML(t, "status fields that the XRD lacks", `{}`,
		a.status().Without("url", "endpoints", "kubeconfigSecretRef", "kubeconfigExpiresAt"))
}

func TestTakingBackIsRefusedWhileItWouldChangeTheCluster(t *testing.T) {
	const kept = `persistence: {type: ephemeral}, serverArgs: [--token=hunter2], expose: {loadBalancer: {}}`
	cases := map[string]struct {
		spec, input string
		refusal     []string
	}{
		"Same":             {spec: `{servers: 3, tlsSANs: [a], ` + kept + `}`},
		"OtherNames":       {spec: `{servers: 3, tlsSANs: [b], ` + kept + `}`},
		"ImmutableLeftOut": {spec: `{servers: 3, serverArgs: [--token=hunter2]}`},
		"Changes":          {spec: `{servers: 1, ` + kept + `}`, refusal: []string{"spec.servers: ", "from 3 to 1"}},
		"Removes":          {spec: `{}`, refusal: []string{"spec.servers: ", "spec.serverArgs: ", "to unset"}},
		"AddsAnEmptyOne": {
			spec:    `{servers: 3, securityContext: {}, ` + kept + `}`,
			refusal: []string{"securityContext"},
		},
		"Immutable": {spec: `{servers: 3, mode: virtual, ` + kept + `}`, refusal: []string{"spec.mode"}},
		"DefaultChanges": {
			spec:    `{servers: 3, ` + kept + `}`,
			input:   `{defaults: {cluster: {version: v1}}}`,
			refusal: []string{"spec.version"},
		},
	}
	for name, tc := range cases {
		for _, listed := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				old := running(`{servers: 3, tlsSANs: [a], ` + kept + `}`)
				w := old.successor(tc.spec)
				if w.Input = testkit.Input(tc.input); listed { // As after a restore, with the XR's references.
					w.Composed[keyCluster] = old.Composed[keyCluster].With(nil, "metadata", "ownerReferences")
				}
				a := w.call()
				if tc.refusal == nil {
					testkit.Equal(t, "servers", 3, a.accepted(t).desired(keyCluster).Int("spec", "servers"))
					return
				}
				a.expectRefusal(t, "NameInUse", tc.refusal...)
				testkit.Omits(t, a.String(), "hunter2")
			})
		}
	}
}

func TestSameXRTakesBackAClusterWithFieldsFromBeforeItsAdoption(t *testing.T) {
	old := running(retained)
	old.set(keyCluster, `{spec: {serverArgs: [--theirs]}}`)
	old.successor(retained).call().accepted(t)
}

func TestAdoptionSeesAnEmptyObject(t *testing.T) {
	w := newWorld(`{securityContext: {}}`)
	w.adopt()
	w.Others = []testkit.Object{existing("Cluster", `{spec: {}}`)}
	w.call().expectRefusal(t, "NameInUse", "spec.securityContext")
}

func TestModeIsJudgedByTheClusterThatExists(t *testing.T) {
	const onlyVirtual = `{policy: {allowedModes: [virtual]}}`
	for spec, input := range map[string]string{
		`{expose: {loadBalancer: {additionalPorts: [{name: web, port: 80}]}}}`: `{}`,
		`{}`: onlyVirtual,
	} {
		w := newWorld(spec)
		w.adopt()
		w.Input = testkit.Input(input)
		testkit.Equal(t, "with no Cluster, it is refused", true, w.call().fatal() != "")

		w.Others = []testkit.Object{existing("Cluster", `{spec: {mode: virtual}}`)}
		first := w.run(w.firstRequest()).accepted(t)
		testkit.Equal(t, "composed before the Cluster is seen", nil, first.keys())
		testkit.Equal(t, "ready before the Cluster is seen", false, first.ready())
		testkit.Equal(t, "mode", "virtual", w.call().accepted(t).desired(keyCluster).Text("spec", "mode"))
	}
}

func TestRecreatedClusterIsToldUntilSomeoneClearsIt(t *testing.T) {
	for name, lose := range map[string]func(w *world){
		"SeenGone": func(w *world) { delete(w.Composed, keyCluster) },
		"UnderTheReleasedXRD": func(w *world) {
			delete(w.Composed, keyCluster)
			w.StatusDefaults, w.XR = nil, w.XR.Without("status")
		},
		"NeverSeenGone": func(w *world) {
			w.set(keyCluster, `{metadata: {creationTimestamp: "`+w.Now.UTC().Format(time.RFC3339)+`"}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(`{}`)
			testkit.Equal(t, "at first", "", w.call().condition("ClusterReady").GetMessage())
			w.Now = w.Now.Add(time.Hour)
			lose(w)
			a := w.settle()
			a.expect(t, "ClusterReady=True/Available", "re-created empty", ours+"recreated")
			if w.StatusDefaults != nil {
				testkit.Equal(
					t,
					"clusterCreatedAt",
					w.Now.UTC().Format(time.RFC3339),
					a.status().Text("clusterCreatedAt"),
				)
			}

			w.Composed[keyCluster] = w.Composed[keyCluster].With(nil, "metadata", "annotations", ours+"recreated")
			testkit.Equal(t, "once cleared", "", w.settle().condition("ClusterReady").GetMessage())
		})
	}
}

func TestClusterFromABackupIsNotCalledEmpty(t *testing.T) {
	w := running(`{}`)
	w.set(keyCluster, `{metadata: {creationTimestamp: "`+w.Now.Add(time.Hour).UTC().Format(time.RFC3339)+`"}}`)
	w.Composed[keyCluster] = w.Composed[keyCluster].With(nil, "metadata", "ownerReferences")
	testkit.Equal(t, "message", "", w.settle().accepted(t).condition("ClusterReady").GetMessage())
}
