package compose

import (
	"maps"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// refuse returns the result for a refused XR that cannot be held. SpecValid lists the problems, and the other
// conditions describe the objects that still run.
func refuse(
	o *state.Observed, last *model.Record, wanted *model.Blueprint, verdict *model.Verdict,
	composed map[string]fields.Map,
) *Result {
	invalid, cluster := verdict.Condition(), servers.Judge(o).Condition
	if o.Cluster.Object != nil && !o.TakesOver() {
		invalid.Message += "\nThe cluster keeps running as it is, " +
			"but repair and certificate renewal are paused until this is fixed."
		if authconfig.HasArgument(o.Cluster.Object.Spec) {
			invalid.Message += " So are edits of spec.access: a grant that was removed still works."
		}
	}
	if o.Cluster.Obstacle != "" {
		cluster.Message = "Another Cluster is in the way: see SpecValid."
	}
	// A refusal changes no endpoint. To read the endpoints as they are, pass an empty Blueprint whose edit has
	// not applied, because every existing endpoint is then kept.
	nothing := &model.Blueprint{}
	asTheyAre := candidates(o, nothing, loadbalancer.Decide(nil, o, false), gateway.Read(o, nil, o.InUse),
		servers.ReadCertificate(o, nothing))
	endpoints, broken := endpoint.WhileRefused(asTheyAre, o.InUse, o.XR.Status.Endpoints)
	if o.Cluster.Ownership != state.Composed && o.Cluster.Ownership != state.Unlisted && len(o.Services) == 0 {
		endpoints.OK, endpoints.Reason = false, v1alpha1.ReasonPending
	}
	secret := kubeconfig.WhileRefused(o)
	failIfBroken(o, broken, "It is not fixed until SpecValid is True.", &endpoints, &secret)

	result := &Result{Conditions: Conditions(invalid, cluster, endpoints, secret), TTL: WaitingTTL, Observed: o}
	result.Health = Stalled(invalid)
	canAsk := o.XR.Name != "" && o.XR.Namespace != ""
	if o.Cluster.Ownership != state.Unknown || !canAsk {
		result.Refused = true
		return result
	}

	// Crossplane has yet to look for the Cluster, whose record could change the verdict or permit a hold. A fatal
	// result would end the reconcile before that. Crossplane calls again with the answer, and applies only that
	// call's result, but no response may leave out what exists.
	result.Requirements, result.NotReady = require(o, last, wanted), true
	for _, key := range slices.Sorted(maps.Keys(composed)) {
		result.Resources = append(result.Resources, model.Resource{Key: key, Object: composed[key], Exists: true})
	}
	return result
}
