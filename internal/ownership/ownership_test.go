package ownership_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestJudge(t *testing.T) {
	const (
		label    = `labels: {virtualcluster.fn.crossplane.io/owner: guest}`
		guests   = `labels: {virtualcluster.fn.crossplane.io/owner: guest, k3k.io/clusterName: a}`
		adopt    = `annotations: {virtualcluster.fn.crossplane.io/adopt: "true"}`
		ours     = `ownerReferences: [{name: guest, uid: xr, controller: true}]`
		namesake = `ownerReferences: [{kind: VirtualCluster, name: guest, uid: old, controller: true}]`
		deleted  = `deletionTimestamp: "2026-01-01T00:00:00Z"`
	)
	cases := map[string]struct {
		kind, metadata, xr string
		want               state.Ownership
		obstacle           string
	}{
		"ControlledByTheXR":    {"Cluster", ours, ``, state.Unlisted, ""},
		"OursAndBeingDeleted":  {"Cluster", ours + ", " + deleted, ``, state.Unlisted, ""},
		"Labelled":             {"Cluster", label, ``, state.LeftBehind, ""},
		"OwnedButUncontrolled": {"Secret", label + `, ownerReferences: [{name: a}]`, ``, state.LeftBehind, ""},
		"LabelledAndDeleted":   {"Cluster", label + ", " + deleted, adopt, state.Taken, "being deleted"},
		"OfAnEarlierNamesake":  {"Cluster", label + ", " + namesake, adopt, state.Taken, "(UID old)"},
		"GuestsCopy":           {"Secret", guests, ``, state.Taken, "counts as a guest's"},
		"GuestsLabelOnOurs":    {"Secret", guests + ", " + ours, ``, state.Unlisted, ""},
		"Unmarked":             {"Cluster", ``, ``, state.Taken, "adopt it with the annotation"},
		"Adopted":              {"Cluster", ``, adopt, state.Adopted, ""},
		"SecretIsNeverAdopted": {"Secret", ``, adopt, state.Taken, "delete or rename the Secret"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			owner, obstacle := ownership.Judge(
				testkit.As[model.XR](`{metadata: {name: guest, uid: xr, `+tc.xr+`}}`),
				testkit.As[metav1.PartialObjectMetadata](`{kind: `+tc.kind+`, metadata: {`+tc.metadata+`}}`))
			testkit.Equal(t, "owner", tc.want, owner)
			testkit.Equal(t, "there is an obstacle", tc.obstacle != "", obstacle != "")
			testkit.Mentions(t, obstacle, tc.obstacle)
		})
	}
}
