package record_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/record"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	cluster = testkit.KeyCluster
	input   = `identityProviders: [{name: corp, issuerURL: "https://sso.example.com", clientID: k8s}]` + "\n"
	logins  = "access: {grants: [{provider: corp, group: developers, role: edit}]}"
)

func running(spec string) *testkit.World {
	w := testkit.NewWorld("{version: v1.34.1+k3s1, " + spec + "}")
	w.Input = testkit.Input(input)
	w.Settle()
	return w
}

func textOf(w *testkit.World) string { return w.Object(cluster).Annotation(testkit.Ours + "record") }

func annotate(w *testkit.World, name, value string) {
	w.SetField(cluster, value, "metadata", "annotations", testkit.Ours+name)
}

func TestTheRecordHasWhatTheDocsSay(t *testing.T) {
	w := running("restartedAt: a, " + logins + `, expose: {loadBalancer: {ipFamilies: [IPv6]}}`)
	w.Edit("{version: v1.34.1+k3s1, " + logins + ", expose: {loadBalancer: {}}}")
	w.Settle()
	text := textOf(w)
	testkit.EqualYAML(t, "the record", `{namespace: testing, name: guest, restartedAt: a, logins: true,
		ipFamilies: {default: IPv6}, spec: {version: v1.34.1+k3s1, `+logins+`, expose: {loadBalancer: {}}},
		grants: [{source: spec, index: 0}]}`,
		testkit.Parse(text).Without("blueprint"))

	var parts struct{ Blueprint json.RawMessage }
	testkit.Must(t, json.Unmarshal([]byte(text), &parts))
	for name, hashed := range map[string][]byte{"record-sha256": []byte(text), "spec-sha256": parts.Blueprint} {
		testkit.Equal(t, name, fmt.Sprintf("%x", sha256.Sum256(hashed)),
			w.Object(cluster).Annotation(testkit.Ours+name))
	}
}

func TestOnlyThisClustersWholeRecordPermitsAHold(t *testing.T) {
	sealed := func(from, to string) func(*testkit.World) {
		return func(w *testkit.World) {
			text := strings.Replace(textOf(w), from, to, 1)
			annotate(w, "record", text)
			annotate(w, "record-sha256", model.Hash([]byte(text)))
		}
	}
	for name, damage := range map[string]func(*testkit.World){
		"Missing": (*testkit.World).LoseRecord,
		"Edited": func(w *testkit.World) {
			annotate(w, "record", strings.Replace(textOf(w), `"spec":{`, `"spec":{"a":1,`, 1))
		},
		"Cut":                sealed("}}", ""),
		"OfAnotherName":      sealed(`"name":"guest"`, `"name":"other"`),
		"OfAnotherNamespace": sealed(`"namespace":"testing"`, `"namespace":"other"`),
		"OfAnotherEdit":      sealed("v1.34.1", "v1.34.2"),
		"OfAClusterThatIsBeingDeleted": func(w *testkit.World) {
			w.Set(cluster, `{metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(logins)
			before, accepted := textOf(w), w.Clone()
			w.Edit(`{servers: 0}`)
			w.Call().ExpectHold(t, "InvalidSpec")
			damage(w)
			w.Call().ExpectRefusal(t, "InvalidSpec")

			damage(accepted)
			accepted.Reconcile().Accepted(t)
			testkit.Equal(t, "the record that is written again", before, textOf(accepted))
		})
	}
}

func TestARecordFoundDuringAnAdoptionIsIgnored(t *testing.T) {
	const spec = `{servers: 3}`
	old := testkit.Running(spec)
	old.SetField(cluster, nil, "metadata", "labels")
	w := old.Successor(spec)
	w.Adopt()
	for input, reason := range map[string]string{
		"policy: {maxServers: 1}": "PolicyViolation",
		"polcy: {}":               "InvalidInput",
	} {
		w.Input = testkit.Input(input)
		w.Call().ExpectRefusal(t, reason)
	}
	w.Input = nil
	w.Reconcile().Accepted(t)
	w.Input = testkit.Input("polcy: {}")
	w.Call().ExpectHold(t, "InvalidInput")
}

// asFormat3 makes the Cluster look as format 3 left it.
func asFormat3(w *testkit.World, access string) {
	w.LoseRecord()
	if access != "" {
		annotate(w, "access", access)
		w.SetField(testkit.KeyAccess, nil, "metadata", "annotations", testkit.Ours+"grants")
	}
}

func TestAClusterOfAnEarlierFormatGainsItsRecordUndisturbed(t *testing.T) {
	const granted = `{"enabled":true,"grants":[{"provider":"corp","group":"developers","role":"edit"}]}`
	for name, tc := range map[string]struct{ first, then, access, input, reason string }{
		"RemovedRestartedAt": {first: "restartedAt: a", reason: "Valid"},
		"RemovedLogins":      {first: logins, access: `{"enabled":false}`, reason: "Valid"},
		"RemovedProvider":    {first: logins, then: logins, access: granted, input: "{}", reason: "ValidWithWarnings"},
		"ImmutableValue":     {first: "mode: virtual", input: "defaults: {cluster: {mode: shared}}", reason: "Valid"},
		"Violation": {
			first: "servers: 3", then: "servers: 3", input: "policy: {maxServers: 1}",
			reason: "ValidWithWarnings",
		},
	} {
		t.Run(name, func(t *testing.T) {
			const balancer = "expose: {loadBalancer: {}}, "
			w := running(balancer + tc.first)
			spec := "{version: v1.34.1+k3s1, " + balancer + tc.then + "}"
			w.Edit(spec)
			w.Settle()
			asFormat3(w, tc.access)
			before, services := w.Object(cluster).Object("spec"), w.ServiceKeys()
			if tc.input != "" {
				w.Input = testkit.Input(tc.input)
			}

			// The XR is refused at the moment of the upgrade.
			w.Edit("{srevers: 1, " + spec[1:])
			w.Reconcile().ExpectRefusal(t, "InvalidSpec", "paused")
			w.Edit(spec)
			for range 3 {
				w.Reconcile().Expect(t, "SpecValid=True/"+tc.reason)
				testkit.Equal(t, "the Cluster's spec", before, w.Object(cluster).Object("spec"))
				testkit.Equal(t, "Services", services, w.ServiceKeys())
			}
			w.Edit("{srevers: 1, " + spec[1:])
			w.Reconcile().ExpectHold(t, "InvalidSpec")
			testkit.Equal(t, "the Cluster's spec in a hold", before, w.Object(cluster).Object("spec"))
		})
	}
}

func TestTheRecordsLimit(t *testing.T) {
	withBytes := func(n int) string {
		return `{serverAffinity: {a: ` + strings.Repeat("x", n/2) + `}}` // The record has the spec twice.
	}
	over := withBytes(record.MaxBytes)
	testkit.NewWorld(over).Call().ExpectRefusal(t, "InvalidSpec", "keep it to 131072")
	w := testkit.Running(withBytes(record.MaxBytes - 1000))
	w.Edit(over)
	w.Reconcile().ExpectHold(t, "InvalidSpec", "keep it to 131072")

	w.LoseRecord()
	w.Reconcile().Expect(t, "SpecValid=True/ValidWithWarnings", "keep it to 131072")
	testkit.Equal(t, "the record", "", textOf(w))
	w.Successor(over).Call().Accepted(t)

	limits, err := os.ReadFile("../../docs/limits.md")
	testkit.Must(t, err)
	testkit.Mentions(t, string(limits), fmt.Sprintf("#the-record) | %d KiB |", record.MaxBytes>>10))
}
