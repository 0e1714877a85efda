package k3kcluster

import (
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// WakeInterval is the least time between two wake-ups of k3k for one Cluster.
const WakeInterval = 10 * time.Minute

// Wake returns the annotation that makes k3k reconcile a Cluster, and so write its admin Secret.
// k3k does not watch Secrets, and would otherwise take up to 10 hours. Tenants may not edit the
// Cluster, so the function does this for them.
//
// next is when to call again. It is zero if there is no need to wake k3k.
func Wake(o *state.Observed, needsSecret bool) (annotations map[string]string, next time.Time) {
	cluster := o.Cluster.Object
	if cluster == nil {
		return nil, next
	}
	// The annotation stays afterwards, because removing it would wake k3k too.
	value := cluster.Annotations[annotationWoken]
	// Until k3k is ready, it keeps retrying by itself.
	if needsSecret && IsReady(cluster) {
		last, _ := time.Parse(time.RFC3339, value)
		if !model.HasStarted(last, o.Now) || o.Now.Sub(last) >= WakeInterval {
			last, value = o.Now, o.Now.UTC().Format(time.RFC3339)
		}
		next = last.Add(WakeInterval)
	}
	if value == "" {
		return nil, next
	}
	return map[string]string{annotationWoken: value}, next
}
