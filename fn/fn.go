// Package fn is the composition function: it reads a VirtualCluster, and returns
// a k3k Cluster, the Services in front of it and a kubeconfig Secret.
//
// Crossplane deletes whatever a function leaves out. So a response either holds
// every object that is to stay, or is fatal.
package fn

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/spec"
)

// Function composes VirtualClusters. It keeps no state, and its zero value is
// ready to use.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	// Log gets panics, and at debug level each call. Nil means no logging.
	Log logging.Logger

	// Now tells the time. Nil means time.Now.
	Now func() time.Time
}

// RunFunction composes one VirtualCluster. It leaves the request as it is, and
// reports every failure as a fatal result, never as an error.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse, _ error) {
	defer func() {
		if cause := recover(); cause != nil {
			rsp = f.recovered(req, cause)
		}
	}()
	now := time.Now
	if f.Now != nil {
		now = f.Now
	}

	seen := observe(req)
	rsp = run(req, seen, now())
	if f.Log != nil {
		f.Log.Debug("Ran function", "tag", req.GetMeta().GetTag(), "namespace", seen.xr.Namespace(), "name", seen.xr.Name(), "reason", rsp.GetConditions()[0].GetReason())
	}
	return rsp, nil
}

func run(req *fnv1.RunFunctionRequest, seen *observed, now time.Time) *fnv1.RunFunctionResponse {
	var verdict spec.Verdict
	seen.guardNames(&verdict.Names)
	resolved := spec.Resolve(&spec.Request{XR: seen.xr, Input: object.From(req.GetInput()), Cluster: seen.cluster.existing, Adopting: seen.adopting, Services: seen.services}, &verdict)
	if c := verdict.Condition(); !c.OK && !seen.adopting {
		return refuse(req, seen, c, now)
	}

	out := compose(seen, resolved, now)
	if seen.adopting && resolved.Cluster != nil {
		k3k.CheckAdoption(out.cluster, seen.cluster.existing, &verdict.Names)
	}
	k3k.WarnOfOwnLoadBalancer(seen.cluster.existing, &verdict.Warnings)
	resources := out.resources(seen)
	guardKeys(req, resources, &verdict.Input)

	if out.valid = verdict.Condition(); !out.valid.OK {
		return refuse(req, seen, out.valid, now)
	}
	return respond(req, seen, out, resources, now)
}

// An outcome is all that is composed for a VirtualCluster.
type outcome struct {
	cluster    object.Object
	endpoints  endpoint.Result
	kubeconfig kubeconfig.Result

	// url is status.url.
	url string

	valid, clusterReady report.Condition
}

func compose(seen *observed, resolved spec.Resolved, now time.Time) *outcome {
	name := seen.xr.Name()
	out := &outcome{
		url:          k3k.InClusterURL(name, seen.xr.Namespace(), seen.cluster.existing),
		clusterReady: k3k.Condition(seen.cluster.existing),
		endpoints:    endpoint.Reconcile(&endpoint.Request{Owner: name, Wanted: resolved.LoadBalancers, Observed: seen.services, Shown: seen.shown(), Now: now}),
	}
	out.cluster = k3k.Cluster(name, resolved.Cluster, seen.cluster.existing, out.endpoints.Hosts)
	out.kubeconfig = kubeconfig.Reconcile(&kubeconfig.Request{Owner: name, Endpoints: out.endpoints.Endpoints, InClusterURL: out.url, Source: seen.source, Published: seen.secret.existing, Now: now})
	if len(out.endpoints.Endpoints) > 0 {
		out.url = out.endpoints.Endpoints[0].URL
	}
	return out
}

// resources returns what is to exist, by key. Nothing new is among them until
// Crossplane has said that its name is free: even a Service would lead to the
// servers of someone else's cluster.
func (out *outcome) resources(seen *observed) map[string]*fnv1.Resource {
	resources := map[string]*fnv1.Resource{}
	hasSecret := out.kubeconfig.Secret != nil && seen.secret.known
	if hasSecret {
		resources[seen.secret.key] = desired(out.kubeconfig.Secret, out.kubeconfig.Condition.OK)
	}
	if seen.cluster.known {
		// Until there is a Secret, the Cluster stands in for its readiness.
		resources[seen.cluster.key] = desired(out.cluster, out.clusterReady.OK && hasSecret)
	}
	for _, s := range out.endpoints.Services {
		if seen.cluster.known || s.Exists {
			resources[s.Key] = desired(s.Object, s.Ready)
		}
	}
	return resources
}

func desired(o object.Object, ready bool) *fnv1.Resource {
	if ready {
		return &fnv1.Resource{Resource: o.Struct(), Ready: fnv1.Ready_READY_TRUE}
	}
	return &fnv1.Resource{Resource: o.Struct(), Ready: fnv1.Ready_READY_FALSE}
}

func (f *Function) recovered(req *fnv1.RunFunctionRequest, cause any) *fnv1.RunFunctionResponse {
	// Only the runtime's own errors are sure to hold no credential.
	what := fmt.Sprintf("%T", cause)
	if err, ok := cause.(runtime.Error); ok {
		what = err.Error()
	}
	if f.Log != nil {
		f.Log.Info("Recovered from a panic", "tag", req.GetMeta().GetTag(), "cause", what, "stack", string(debug.Stack()))
	}
	return fail(req, "The function failed with "+what+". Nothing was changed. Please report this, with the function's log.")
}
