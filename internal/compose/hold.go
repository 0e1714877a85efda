package compose

import (
	"reflect"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/blueprint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/record"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// A hold keeps caring for a cluster while its XR or the Input is refused. Two invariants bind it: a hold deletes
// nothing that the record asks for, and no edit of the XR widens access during a hold.

const heldNotice = "\nThe cluster keeps the settings that were last accepted, and is still repaired and renewed. " +
	"A grant that is removed goes at once, and every other edit waits."

// hold returns the Blueprint to compose for a refused XR. It returns nil if the refusal must be fatal.
func hold(
	o *state.Observed, last *model.Record, resolution *blueprint.Resolution, earlierKeys []string,
) *model.Blueprint {
	// The XR that left a Cluster may take it back as it was, because only the Input can have changed.
	isTheSameXR := !o.TakesOver() || reflect.DeepEqual(resolution.Blueprint.OwnSpec, last.OwnSpec)
	if !last.Trusted || !last.Admitted || !isTheSameXR {
		return nil
	}

	held := last.Blueprint
	held.LoadBalancers = loadbalancer.KeepFamilies(loadbalancer.AsLastSent(held.LoadBalancers, o), last, o)
	if held.Access != nil {
		held.Access = access.AsLastSent(o, resolution.HeldAccess())
		if !authconfig.ServersCanStart(held.Access, held.UsersCluster) || !record.Write(&o.XR, &held).CanBeHeld() {
			held.Access = model.NewAccess(held.Access.Enabled, held.Access.Given, last.Access.Providers)
		}
	}
	held.Digest = model.Hash(held.JSON())

	names := &resolution.Verdict.Names
	isEarlierSteps := func(key string) bool { return isOurKey(key, o, &held) }
	if checkNames(o, last, &held, names); names.Len() > 0 || slices.ContainsFunc(earlierKeys, isEarlierSteps) {
		return nil
	}
	return &held
}

// ifUnchanged makes the API server refuse the write of each object that has changed since it was observed. A hold
// composes from what it observes, and Crossplane's cache can lag. An outdated record would undo an accepted edit.
func ifUnchanged(resources []model.Resource, observed map[string]fields.Map) []model.Resource {
	conditional := slices.Clone(resources)
	for i, r := range conditional {
		version := fields.Get[any](observed[r.Key], "metadata", "resourceVersion")
		conditional[i].Object = fields.With(r.Object, version, "metadata", "resourceVersion")
	}
	return conditional
}
