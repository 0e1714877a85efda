// Package compose is the core of the function: one Request in, one Result out. It
// is pure, and knows nothing of gRPC or files.
package compose

import (
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/blueprint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Request is what Crossplane tells the function in one call.
type Request struct {
	// Input is nil if the pipeline step has none.
	XR, Input fields.Map

	// Composed holds the XR's observed resources, by key.
	Composed map[string]fields.Map

	Answers Answers

	// EarlierKeys are those of the resources that earlier steps of the pipeline compose.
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
	observed := observe(req)
	requirements := require(observed)
	wanted, verdict := blueprint.Resolve(observed, req.Input)
	check(observed, wanted, req.EarlierKeys, verdict)
	if verdict.Refuses() {
		return refuse(observed, requirements, verdict)
	}
	parts := compose(observed, wanted, req.AssumeApplied)
	verdict.Warnings.Append(parts.Cluster.Warnings, parts.WaysIn.Warnings)
	return respond(observed, requirements, verdict, wanted, parts)
}

// Parts are all that is composed for an accepted XR.
type Parts struct {
	Cluster, WaysIn, Kubeconfig model.Part

	// EditApplied is whether the Cluster shows what the XR asks for now.
	EditApplied bool

	Ways              model.Ways
	Decisions         []loadbalancer.Decision
	KubeconfigExpires time.Time
}

// compose starts with the ways in. The Cluster and the Secret know of them only
// through their Endpoints.
func compose(observed *model.Observed, wanted *model.Blueprint, assumeApplied bool) Parts {
	var p Parts
	digest := k3k.Digest(wanted)
	p.EditApplied = assumeApplied || k3k.Shows(observed.Cluster.Object, digest)
	var held []v1alpha1.Endpoint
	if !assumeApplied {
		held = awaitingSuccessor(observed, wanted)
	}
	p.Ways.Chosen = wanted.Chosen()
	wanted = keepPublished(observed, wanted, held, p.EditApplied)
	p.composeWaysIn(observed, wanted, held)
	p.Cluster = k3k.Compose(observed, wanted, digest, p.Ways.Endpoints)
	p.Kubeconfig, p.KubeconfigExpires = kubeconfig.Compose(observed, &p.Ways, wanted.Kubeconfig)
	failIfDead(observed, p.Ways.Endpoints, report.SeeEvents, &p.WaysIn.Condition, &p.Kubeconfig.Condition)
	return p
}
