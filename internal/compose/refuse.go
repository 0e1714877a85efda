package compose

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
)

// refuse leaves the other conditions to describe what still runs.
func refuse(
	o *model.Observed, inUse *endpoint.InUse, requirements map[string]Requirement, verdict *model.Verdict,
) *Result {
	invalid, cluster := verdict.Condition(), servers.Judge(o).Condition
	if o.Cluster.Ownership == model.Composed || o.Cluster.Ownership == model.Unlisted {
		invalid.Message += "\nThe cluster keeps running as it is, " +
			"but repair and certificate renewal are paused until this is fixed."
	}
	if access.IsOn(o) {
		invalid.Message += " So are edits of spec.access: a grant that was removed still works."
	}
	if o.Cluster.Obstacle != "" {
		cluster.Message = "Another Cluster is in the way: see SpecValid."
	}
	// Nothing changes, just as for an XR that asks for nothing and whose edit has not applied.
	asTheyAre := readEndpoints(o, &model.Blueprint{}, inUse, false)
	endpoints, broken := endpoint.WhileRefused(asTheyAre.candidates, inUse, o.XR.Status.Endpoints)
	if o.Cluster.Ownership != model.Composed && o.Cluster.Ownership != model.Unlisted && len(o.Services) == 0 {
		endpoints.OK, endpoints.Reason = false, v1alpha1.ReasonPending
	}
	secret := kubeconfig.WhileRefused(o)
	failIfBroken(o, broken, "It is not fixed until SpecValid is True.", &endpoints, &secret)

	result := &Result{Conditions: Conditions(invalid, cluster, endpoints, secret), TTL: WaitingTTL, Observed: o}
	result.Health = Stalled(invalid)
	if tooEarlyToRefuse(o, verdict) {
		result.Requirements, result.NotReady = requirements, true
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
	slots := []model.Ownership{o.Secret.Ownership, o.Route.Ownership, o.AccessSecret.Ownership, o.LoginConfigMap.Ownership}
	nothingComposed := o.Cluster.Ownership == model.Unknown && !slices.Contains(slots, model.Composed) &&
		len(o.Services)+len(o.Others) == 0
	hasRun := o.XR.Status.URL != "" || len(o.XR.Status.Endpoints) > 0
	canAsk := o.XR.Name != "" && o.XR.Namespace != ""
	return nothingComposed && canAsk && (verdict.AssumesNothingExists || hasRun)
}
