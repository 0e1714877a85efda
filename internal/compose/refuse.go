package compose

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
)

// refuse returns the result for a refused XR. SpecValid lists the problems, and the other conditions describe
// the objects that still run.
func refuse(
	o *state.Observed, inUse *endpoint.InUse, requirements map[string]Requirement, verdict *model.Verdict,
) *Result {
	invalid, cluster := verdict.Condition(), servers.Judge(o).Condition
	if o.Cluster.Ownership == state.Composed || o.Cluster.Ownership == state.Unlisted {
		invalid.Message += "\nThe cluster keeps running as it is, " +
			"but repair and certificate renewal are paused until this is fixed."
	}
	if access.IsOn(o) {
		invalid.Message += " So are edits of spec.access: a grant that was removed still works."
	}
	if o.Cluster.Obstacle != "" {
		cluster.Message = "Another Cluster is in the way: see SpecValid."
	}
	// A refusal changes no endpoint. To read the endpoints as they are, pass an empty Blueprint whose edit has
	// not applied, because every existing endpoint is then kept.
	asTheyAre := readEndpoints(o, &model.Blueprint{}, inUse, false)
	endpoints, broken := endpoint.WhileRefused(asTheyAre.candidates, inUse, o.XR.Status.Endpoints)
	if o.Cluster.Ownership != state.Composed && o.Cluster.Ownership != state.Unlisted && len(o.Services) == 0 {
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
// the reconcile before Crossplane had looked for those objects. This is true only while the XR has no composed
// resources, so a response that holds requirements and no resources deletes nothing.
func tooEarlyToRefuse(o *state.Observed, verdict *model.Verdict) bool {
	slots := []state.Ownership{
		o.Secret.Ownership, o.Route.Ownership, o.AccessSecret.Ownership, o.LoginConfigMap.Ownership,
	}
	nothingComposed := o.Cluster.Ownership == state.Unknown && !slices.Contains(slots, state.Composed) &&
		len(o.Services)+len(o.Others) == 0
	hasRun := o.XR.Status.URL != "" || len(o.XR.Status.Endpoints) > 0
	canAsk := o.XR.Name != "" && o.XR.Namespace != ""
	return nothingComposed && canAsk && (verdict.AssumesNothingExists || hasRun)
}
