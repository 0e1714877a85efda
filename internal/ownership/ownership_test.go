package ownership_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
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
		want               model.Ownership
		obstacle           string
	}{
		"ControlledByTheXR":    {"Cluster", ours, ``, model.Unlisted, ""},
		"OursAndBeingDeleted":  {"Cluster", ours + ", " + deleted, ``, model.Unlisted, ""},
		"Labelled":             {"Cluster", label, ``, model.LeftBehind, ""},
		"OwnedButUncontrolled": {"Secret", label + `, ownerReferences: [{name: a}]`, ``, model.LeftBehind, ""},
		"LabelledAndDeleted":   {"Cluster", label + ", " + deleted, adopt, model.Taken, "being deleted"},
		"OfAnEarlierNamesake":  {"Cluster", label + ", " + namesake, adopt, model.Taken, "(UID old)"},
		"GuestsCopy":           {"Secret", guests, ``, model.Taken, "counts as a guest's"},
		"GuestsLabelOnOurs":    {"Secret", guests + ", " + ours, ``, model.Unlisted, ""},
		"Unmarked":             {"Cluster", ``, ``, model.Taken, "adopt it with the annotation"},
		"Adopted":              {"Cluster", ``, adopt, model.Adopted, ""},
		"SecretIsNeverAdopted": {"Secret", ``, adopt, model.Taken, "delete or rename the Secret"},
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
