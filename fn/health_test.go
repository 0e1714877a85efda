package fn_test

import (
	"fmt"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const onBlue = `{expose: {loadBalancer: {loadBalancerClass: example.com/blue}}}`

// runningAtGeneration returns a ready XR whose next edit is generation 2.
func runningAtGeneration(spec string) *world {
	w := newWorld(spec)
	w.XR = w.XR.With(1, "metadata", "generation")
	w.settle()
	return w
}

func (w *world) editGeneration(spec string) {
	w.edit(spec)
	w.XR = w.XR.With(w.XR.Int("metadata", "generation")+1, "metadata", "generation")
}

// showSynced sets Crossplane's own condition, until the next reconcile.
func (w *world) showSynced(condition string) {
	conditions := w.XR.Objects("status", "conditions")
	conditions[0] = testkit.Parse(condition)
	w.XR = w.XR.With(conditions, "status", "conditions")
}

func (w *world) reconcileFor(d time.Duration) {
	w.reconcile()
	w.reconcile()
	w.Now = w.Now.Add(d)
	w.reconcile()
}

func TestHealthOfEachState(t *testing.T) {
	const (
		healthy     = "Stalled=False/Healthy"
		progressing = "Stalled=False/Progressing"

		serversNotReady = "Stalled=True/ServersNotReady"

		k3kRefuses = `{status: {phase: Pending,
			conditions: [{type: Ready, reason: ValidationFailed, message: quota}]}}`
		unsynced = `{type: Synced, status: "False", message: "Unsynced resources: a/b", observedGeneration: %d}`
	)
	for name, c := range map[string]struct {
		reach         func(*world)
		stalled, says string
		observed      int
	}{
		"AtRest": {func(*world) {}, healthy, "", 1},
		"Warned": {
			func(w *world) { w.editGeneration(`{version: latest}`); w.reconcileFor(time.Minute) }, healthy, "", 2,
		},
		"Edited":  {func(w *world) { w.editGeneration(`{servers: 3}`) }, progressing, "", 1},
		"Refused": {func(w *world) { w.editGeneration(`{server: 3}`) }, "Stalled=True/InvalidSpec", "spec.server", 1},
		"PolicyTightened": {
			func(w *world) { w.Input = testkit.Input(`{policy: {allowedClasses: []}}`) },
			"Stalled=True/PolicyViolation", "example.com/blue", 1,
		},
		"Replacing": {func(w *world) { w.editGeneration(onGreen); w.reconcileFor(time.Minute) }, progressing, "", 2},
		"Draining":  {func(w *world) { w.editGeneration(onGreen); w.settle() }, healthy, "", 2},
		"NobodyServes": {
			func(w *world) { w.editGeneration(onGreen); w.reconcileFor(5 * time.Minute) },
			"Stalled=True/Stalled", "example.com/green", 2,
		},
		"Rejected": {
			func(w *world) { w.editGeneration(`{servers: 3}`); w.showSynced(fmt.Sprintf(unsynced, 2)) },
			"Stalled=True/Rejected", "a/b", 1,
		},
		"RejectedBeforeTheEdit": {
			func(w *world) { w.editGeneration(`{servers: 3}`); w.showSynced(fmt.Sprintf(unsynced, 1)) },
			progressing, "", 1,
		},
		"K3kRetries": {func(w *world) { w.set(keyCluster, `{status: {phase: Failed}}`) }, progressing, "", 1},
		"K3kKeepsFailing": {func(w *world) {
			for attempt := range 11 {
				w.set(keyCluster, fmt.Sprintf(`{status: {phase: Failed, conditions: [{type: Ready, message: try %d}]}}`,
					attempt))
				w.reconcile().expect(t, map[bool]string{true: progressing, false: serversNotReady}[attempt < 10])
				w.Now = w.Now.Add(time.Minute)
			}
		}, serversNotReady, "try 10", 1},
		"NoServerAnswers": {
			func(w *world) { w.set(keyCluster, `{status: {phase: Provisioning}}`); w.reconcileFor(10 * time.Minute) },
			serversNotReady, "describe pods -l cluster=guest,role=server", 1,
		},
		"K3kRefuses": {
			func(w *world) { w.set(keyCluster, k3kRefuses); w.reconcileFor(15 * time.Second) },
			"Stalled=True/Failed", "quota", 1,
		},
		"K3kHasYetToSeeTheMend": {func(w *world) {
			w.set(keyCluster, k3kRefuses)
			w.reconcileFor(time.Hour)
			w.editGeneration(`{servers: 3}`)
			w.reconcileFor(time.Second)
		}, progressing, "", 2},
		"NoCredentials": {func(w *world) {
			delete(w.Composed, keySecret)
			w.Others = nil
			w.reconcileFor(5 * time.Minute)
		}, "Stalled=True/Stalled", "asks k3k to write that Secret again", 1},
		"NodePortNotGranted": {func(w *world) {
			w.editGeneration(`{expose: {nodePort: {serverPort: 30001}}}`)
			w.settle()
			w.editGeneration(`{expose: {nodePort: {serverPort: 30002}}}`)
			w.reconcileFor(5 * time.Minute)
		}, "Stalled=True/Stalled", "30002", 3},
		"StallIsNotCarriedOverAnEdit": {func(w *world) {
			w.editGeneration(`{expose: {nodePort: {serverPort: 30001}}}`)
			w.reconcileFor(5 * time.Minute)
			w.editGeneration(`{expose: {nodePort: {serverPort: 30002}}}`)
			w.reconcileFor(time.Second)
		}, progressing, "", 3},
		"K3kRefusedTheSpecBefore": {
			func(w *world) { w.set(keyCluster, k3kRefuses); w.editGeneration(`{servers: 3}`) }, progressing, "", 1,
		},
		"Expired": {func(w *world) { w.Now = w.Now.Add(2 * testkit.Year) }, "Stalled=True/Expired", "expired", 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := runningAtGeneration(onBlue)
			c.reach(w)
			a := w.reconcile()
			a.expect(t, c.stalled, c.says)
			switch c.stalled {
			case healthy:
				a.expect(t, "Reconciling=False/Healthy")
			case progressing:
				a.expect(t, "Reconciling=True/Progressing")
			default:
				a.expect(t, "Reconciling=False/Stalled")
			}
			testkit.Equal(t, "observedGeneration", c.observed, w.XR.Int("status", "observedGeneration"))
		})
	}
}

// Crossplane writes status before conditions, so a tool would see the old stall at the new generation.
func TestGenerationWaitsUntilAnEndedStallIsNoLongerShown(t *testing.T) {
	w := runningAtGeneration(onBlue)
	w.editGeneration(`{server: 3}`)
	w.reconcile()
	w.editGeneration(onBlue)
	for _, want := range []int{1, 3} {
		a := w.reconcile()
		a.expect(t, "Stalled=False/Healthy")
		testkit.Equal(t, "observedGeneration", want, a.status().Int("observedGeneration"))
	}
}

// Crossplane's cache may lag, and it then writes the old conditions again.
func TestGenerationWaitsUntilAnEditIsShownToBeUnderWay(t *testing.T) {
	w := runningAtGeneration(onBlue)
	w.editGeneration(onGreen)
	stale := w.XR
	w.reconcile()
	w.XR = stale
	for _, want := range []int{1, 2} {
		a := w.reconcile()
		a.expect(t, "Reconciling=True/Progressing", "example.com/green")
		testkit.Equal(t, "observedGeneration", want, a.status().Int("observedGeneration"))
	}
}

func TestGenerationIsNotSentToAnXRDThatLacksIt(t *testing.T) {
	w := newWorld(onBlue)
	w.XR, w.StatusDefaults = w.XR.With(1, "metadata", "generation"), nil
	a := w.settle()
	a.expect(t, "Stalled=False/Healthy")
	testkit.Equal(t, "sent", false, a.status().Has("observedGeneration"))
}

// Crossplane's cached XR lacks a new XRD's defaults until the XR is next written.
func TestANewXRDIsNoticedThroughItsSchema(t *testing.T) {
	const oldSchema = `{properties: {status: {properties: {url: {type: string}}}}}`
	const newSchema = `{properties: {status: {properties: {deletionPolicy: {default: Delete}, servers: ` +
		`{default: {}}}}}}`
	w := newWorld(onBlue)
	w.XR, w.StatusDefaults, w.observeServers = w.XR.With(1, "metadata", "generation"), nil, true
	testkit.Equal(t, "schemas required by a new XR", 0, len(w.reconcile().GetRequirements().GetSchemas()))
	w.Put(
		testkit.Parse(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: testing, name: k3k-guest-server},
		spec: {template: {spec: {containers: [{image: "rancher/k3s:v1.34.1-k3s1"}]}}},
		status: {currentRevision: a, updateRevision: a, replicas: 1, readyReplicas: 1, updatedReplicas: 1}}`),
	)
	required := w.settle().GetRequirements().GetSchemas()["virtualcluster/schema"]
	testkit.Equal(t, "the kind whose schema is required", w.XR.Kind(), required.GetKind())

	for schema, sent := range map[string]bool{`{}`: false, oldSchema: false, newSchema: true} {
		req := w.request()
		req.RequiredSchemas = map[string]*fnv1.Schema{
			"virtualcluster/schema": {OpenapiV3: testkit.Parse(schema).Struct()},
		}
		status := w.run(req).status()
		for _, name := range []string{"observedGeneration", "deletionPolicy", "version", "servers"} {
			testkit.Equal(t, name+" is sent under "+schema, sent, status.Has(name))
		}
	}

	w.StatusDefaults = testkit.Object{"deletionPolicy": "Delete"}
	w.reconcile()
	testkit.Equal(t, "servers are sent to format 2", false, w.reconcile().status().Has("servers"))
	w.observeServers = false
	testkit.Equal(t, "schemas required with no use for them", 0, len(w.call().GetRequirements().GetSchemas()))
}
