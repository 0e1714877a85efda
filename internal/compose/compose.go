// Package compose is the core of the function: one Request in, one Result out. It
// is pure, and knows nothing of gRPC or files.
package compose

import (
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/blueprint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
)

// A Request is what Crossplane tells the function in one call.
type Request struct {
	// Input is nil if the pipeline step has none.
	XR, Input fields.Map

	// Composed holds the XR's observed resources, by key.
	Composed map[string]fields.Map

	Answers Answers

	// EarlierKeys are the keys of the resources that earlier steps of the pipeline compose.
	EarlierKeys []string

	Now time.Time

	// AssumeApplied skips the wait for the Cluster to accept the edit. A plan sets it,
	// to show what the edit comes to.
	AssumeApplied bool
}

// Answers holds what was found for each requirement of the previous call.
type Answers = map[string][]fields.Map

// Run composes one VirtualCluster, or refuses it.
func Run(req *Request) *Result {
	observed, inUse := observe(req)
	wanted, verdict := blueprint.Resolve(observed, req.Input)
	requirements := require(observed, wanted)
	check(observed, wanted, req.EarlierKeys, verdict)
	if verdict.Refuses() {
		return refuse(observed, inUse, requirements, verdict)
	}
	if !req.AssumeApplied {
		wanted = access.SecretFirst(observed, wanted)
	}
	parts := compose(observed, inUse, wanted, req.AssumeApplied)
	verdict.Warnings.Append(parts.Cluster.Warnings, parts.Endpoints.Warnings)
	return respond(observed, requirements, verdict, wanted, parts)
}

// Parts are all that is composed for an accepted XR.
type Parts struct {
	Cluster, Endpoints, Kubeconfig, Access model.Part

	// EditApplied is whether the Cluster has accepted what the XR asks for now.
	EditApplied bool

	// Kinds holds the state of each kind of endpoint, as read from its objects. InUse is where clients are sent
	// now, and Choice is where this reconcile sends them.
	Kinds  Endpoints
	InUse  *endpoint.InUse
	Choice *endpoint.Choice

	Servers           *servers.Health
	KubeconfigExpires time.Time
}

// compose first chooses where clients are sent. The Services, the route, the Cluster and the
// kubeconfigs all follow that choice.
func compose(o *state.Observed, inUse *endpoint.InUse, wanted *model.Blueprint, assumeApplied bool) *Parts {
	const shortDigest = 12
	p := &Parts{InUse: inUse, EditApplied: assumeApplied || k3kcluster.HasEdit(o.Cluster.Object, wanted)}
	p.Kinds = readEndpoints(o, wanted, inUse, p.EditApplied)
	lastReason := o.XR.Condition(v1alpha1.ConditionEndpointsReady).Reason
	p.Choice = endpoint.Choose(&endpoint.Situation{
		Candidates:    p.Kinds.candidates,
		Primary:       wanted.PrimaryEndpoint(),
		InCluster:     k3kcluster.InCluster(o),
		InUse:         inUse,
		Edit:          wanted.Digest[:shortDigest],
		EditApplied:   p.EditApplied,
		WasWaiting:    lastReason != "" && lastReason != v1alpha1.ReasonAvailable,
		RestartAdvice: k3kcluster.RestartAdvice(o.Cluster.Object),
		Now:           o.Now,
	})

	var hosts []string
	p.Endpoints, hosts = p.Kinds.compose(o, p.Choice)
	secret := kubeconfig.Compose(o, p.Choice, wanted.Kubeconfig)
	p.Kubeconfig, p.KubeconfigExpires = secret.Part, secret.Expires
	p.Access = access.Compose(o, wanted.Access, p.Choice.Publish.Target, secret.CA)

	p.Servers = servers.Judge(o)
	spec, tlsSANs := k3kcluster.Spec(o, wanted, p.Choice, p.Kinds.certificate, hosts)
	wakeUp, nextWakeUp := k3kcluster.Wake(o, secret.NeedsSource)
	p.Cluster = k3kcluster.Compose(o, wanted, spec,
		p.Kinds.certificate.Annotations(tlsSANs), p.Servers.Annotations(spec, !p.EditApplied), wakeUp,
		access.Annotations(wanted))
	p.Cluster.Condition = p.Servers.Condition
	p.Cluster.Deadlines = slices.Concat(p.Servers.Deadlines, []time.Time{nextWakeUp})

	failIfBroken(o, p.Choice.Broken, report.SeeEvents, &p.Endpoints.Condition, &p.Kubeconfig.Condition)
	return p
}
