package compose

import (
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file sums up the four parts for tools that wait, such as Flux and Helm. They read
// status.observedGeneration, then Reconciling and Stalled, then Ready. They ignore Synced.

// Stalled returns Reconciling and Stalled for a VirtualCluster that someone must mend.
func Stalled(cause model.Condition) []model.Condition {
	return []model.Condition{
		{Type: v1alpha1.ConditionReconciling, Reason: v1alpha1.ReasonStalled},
		{Type: v1alpha1.ConditionStalled, OK: true, Reason: cause.Reason, Message: cause.Message},
	}
}

// health returns Reconciling and Stalled for an XR that is accepted.
func health(o *model.Observed, editApplied bool, cluster, endpoints, secret model.Condition) []model.Condition {
	reconciling := model.Condition{Type: v1alpha1.ConditionReconciling, Reason: v1alpha1.ReasonHealthy}
	parts := []model.Condition{cluster, endpoints, secret}
	if i := slices.IndexFunc(parts, model.Condition.Waits); i >= 0 || !editApplied {
		reconciling.OK, reconciling.Reason = true, v1alpha1.ReasonProgressing
		if reconciling.Message = "The edit has not applied to the Cluster yet. " + report.SeeEvents; editApplied {
			reconciling.Message = parts[i].Message
		}
	}

	if keys := rejected(&o.XR); keys != "" {
		return Stalled(model.Condition{Reason: v1alpha1.ReasonRejected, Message: "The API server refuses " + keys +
			" as invalid. The VirtualCluster's events name the field; mend it there."})
	}
	// k3k's verdict names no generation. After an edit, it may be of the spec before.
	isStalled := o.XR.Condition(v1alpha1.ConditionStalled).Status == corev1.ConditionTrue
	if editApplied && k3k.Refuses(o.Cluster.Object) && (isStalled || o.ShownFor(reconciling) >= WaitingTTL) {
		return Stalled(cluster)
	}
	for _, c := range []model.Condition{endpoints, secret} {
		if c.NeedsAttention() {
			return Stalled(c)
		}
		// Once the cluster runs, nothing else has a good reason to take long.
		if editApplied && cluster.OK && !c.OK && min(o.ShownFor(cluster), o.ShownFor(c)) >= model.StalledAfter {
			return Stalled(model.Condition{Reason: v1alpha1.ReasonStalled, Message: c.Message})
		}
	}
	return []model.Condition{reconciling, {Type: v1alpha1.ConditionStalled, Reason: reconciling.Reason}}
}

// rejected returns the resources that the API server found invalid in the last reconcile
// of this generation, or "". Crossplane tells a function that only through Synced.
func rejected(xr *model.XR) string {
	synced := xr.Condition(xpv2.TypeSynced)
	keys, found := strings.CutPrefix(synced.Message, "Unsynced resources: ")
	if !found || synced.Status != corev1.ConditionFalse || synced.ObservedGeneration != xr.Generation {
		return ""
	}
	return report.Prose(keys)
}

// observedGeneration advances once the Cluster shows the edit. Crossplane writes status
// before conditions, and with it the conditions that the XR had. So it also waits while
// a tool could take those for a verdict, good or bad, on the new generation.
func observedGeneration(xr *model.XR, editApplied bool, health []model.Condition) int64 {
	isShown := func(c model.Condition) bool {
		return c.OK == (xr.Condition(xpv2.ConditionType(c.Type)).Status == corev1.ConditionTrue)
	}
	reconciling, stalled := health[0], health[1]
	showsNoVerdict := xr.Condition(v1alpha1.ConditionReconciling).Status == corev1.ConditionTrue
	if editApplied && (showsNoVerdict || (isShown(reconciling) && isShown(stalled))) {
		return xr.Generation
	}
	return xr.Status.ObservedGeneration
}
