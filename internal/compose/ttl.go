package compose

import (
	"slices"
	"time"

	extv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// Crossplane reconciles when it sees a change, and when the TTL is over. It watches all
// that we compose and require, so the TTL is for deadlines and for changes that it misses.
const (
	// WaitingTTL is where a wait starts. It grows as the wait goes on.
	WaitingTTL = 15 * time.Second

	// unwatchedTTL is the longest while Crossplane may miss a change.
	unwatchedTTL = time.Minute

	shortestTTL = time.Second

	// Crossplane adds or takes up to a tenth.
	jitter = 1.1
)

func ttl(r *Result) time.Duration {
	o := r.Observed
	watched := o.XR.Condition(xpv2.TypeSynced).Status == corev1.ConditionTrue &&
		o.XR.Condition(extv1.TypeResponsive).Status != corev1.ConditionFalse
	ttl := unwatchedTTL
	if watched {
		// A reconcile costs about five API requests, and one for each resource. So this TTL costs under one
		// request a minute.
		ttl = time.Duration(7+len(r.Resources)) * time.Minute
	}

	deadlines := slices.Concat(r.Parts.Cluster.Deadlines, r.Parts.Endpoints.Deadlines, r.Parts.Kubeconfig.Deadlines)
	if !r.Parts.EditApplied || slices.ContainsFunc(r.Conditions, model.Condition.Waits) {
		// Waiting as long again, each time, backs off with no counter to store.
		waited := ttl
		for _, c := range slices.Concat(r.Conditions, r.Health) {
			inStatusFor := o.InStatusFor(c)
			waited = min(waited, inStatusFor)
			deadlines = append(deadlines, o.Now.Add(model.StalledAfter-inStatusFor))
		}
		if ttl = WaitingTTL; watched {
			ttl = max(ttl, waited)
		}
	}
	for _, deadline := range deadlines {
		if deadline.After(o.Now) {
			ttl = min(ttl, time.Duration(float64(deadline.Sub(o.Now))/jitter))
		}
	}
	return max(ttl, shortestTTL)
}
