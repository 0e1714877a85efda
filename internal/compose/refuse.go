package compose

import (
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// refuse leaves the other conditions to describe what still runs.
func refuse(o *model.Observed, requirements map[string]Requirement, verdict *model.Verdict) *Result {
	invalid, cluster := verdict.Condition(), k3k.Condition(o.Cluster.Object)
	if o.Cluster.Standing == model.Composed || o.Cluster.Standing == model.Unlisted {
		invalid.Message += "\nThe cluster keeps running as it is, " +
			"but repair and certificate renewal are paused until this is fixed."
	}
	if o.Cluster.Obstacle != "" {
		cluster.Message = "Another Cluster is in the way: see SpecValid."
	}
	endpoints, secret := pausedWaysIn(o), kubeconfig.Paused(o)
	failIfDead(o, nil, "It is not mended until SpecValid is True.", &endpoints, &secret)

	result := &Result{Conditions: Conditions(invalid, cluster, endpoints, secret), TTL: WaitingTTL, Observed: o}
	result.Health = Stalled(invalid)
	if tooEarlyToRefuse(o, verdict) {
		result.Requirements = requirements
	} else {
		result.Refused = true
	}
	return result
}

// tooEarlyToRefuse reports whether objects that we have yet to see could change the
// verdict, or what the conditions say of a cluster that has run. A refusal would end
// the reconcile before Crossplane had looked for them. Nothing is composed, so asking
// with an empty response deletes nothing.
func tooEarlyToRefuse(o *model.Observed, verdict *model.Verdict) bool {
	nothingComposed := o.Cluster.Standing == model.Unknown && o.Secret.Standing != model.Composed &&
		o.Route.Standing != model.Composed && len(o.Services)+len(o.Others) == 0
	hasRun := o.XR.Status.URL != "" || len(o.XR.Status.Endpoints) > 0
	canAsk := o.XR.Name != "" && o.XR.Namespace != ""
	return nothingComposed && canAsk && (verdict.AssumesNothingExists || hasRun)
}
