package fn

import (
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Crossplane reconciles again when the TTL is over, or when it sees a change.
const (
	restingTTL  = time.Minute
	waitingTTL  = 15 * time.Second
	shortestTTL = time.Second
)

// conditions are the four, in the order of conditionTypes.
type conditions [4]report.Condition

func conditionTypes() [4]string {
	return [4]string{v1alpha1.ConditionSpecValid, v1alpha1.ConditionClusterReady, v1alpha1.ConditionEndpointsReady, v1alpha1.ConditionKubeconfigReady}
}

// passThrough does what the SDK's response.To does. That package links in all of
// client-go, which would nearly double the program's size and its time to start.
func passThrough(req *fnv1.RunFunctionRequest, ttl time.Duration) *fnv1.RunFunctionResponse {
	return &fnv1.RunFunctionResponse{
		Meta:    &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag(), Ttl: durationpb.New(ttl)},
		Desired: req.GetDesired(),
		Context: req.GetContext(),
	}
}

func respond(req *fnv1.RunFunctionRequest, seen *observed, out *outcome, resources map[string]*fnv1.Resource, now time.Time) *fnv1.RunFunctionResponse {
	all := conditions{out.valid, out.clusterReady, out.endpoints.Condition, out.kubeconfig.Condition}
	rsp := passThrough(req, all.ttl(now, out.endpoints.Deadline, out.kubeconfig.Deadline))
	rsp.Requirements = &fnv1.Requirements{Resources: seen.requirements}
	rsp.Conditions = all.proto()
	for _, event := range slices.Concat(all.newTrouble(seen.xr), out.endpoints.Events, out.kubeconfig.Events) {
		rsp.Results = append(rsp.Results, result(event))
	}

	earlier := req.GetDesired().GetComposite()
	xr := object.From(earlier.GetResource())
	composite := &fnv1.Resource{
		Resource:          xr.With(out.status(xr.Object("status"), resources[seen.secret.key] != nil).Value(), "status").Struct(),
		ConnectionDetails: earlier.GetConnectionDetails(),
		Ready:             earlier.GetReady(),
	}
	if !seen.cluster.known && composite.GetReady() == fnv1.Ready_READY_UNSPECIFIED {
		// To Crossplane, an XR with no unready resource is ready.
		composite.Ready = fnv1.Ready_READY_FALSE
	}
	maps.Copy(resources, req.GetDesired().GetResources())
	rsp.Desired = &fnv1.State{Composite: composite, Resources: resources}
	return rsp
}

// status adds our fields to those of earlier steps.
func (out *outcome) status(earlier object.Object, hasSecret bool) object.Object {
	status := earlier.Without()
	status.SetText("url", out.url)
	if hasSecret {
		status["kubeconfigSecretRef"] = object.Object{"name": object.Text(out.kubeconfig.Secret.Name()), "key": object.Text(kubeconfig.KeyValue)}.Value()
		if at := out.kubeconfig.ExpiresAt; !at.IsZero() {
			status.SetText("kubeconfigExpiresAt", at.UTC().Format(time.RFC3339))
		}
	}
	if len(out.endpoints.Endpoints) > 0 {
		status["endpoints"] = object.List(out.endpoints.Endpoints, endpointStatus)
	}
	return status
}

func endpointStatus(e v1alpha1.Endpoint) *structpb.Value {
	status := object.Object{"name": object.Text(e.Name), "type": object.Text(e.Type), "phase": object.Text(e.Phase), "port": object.Int(e.Port)}
	status.SetText("serviceName", e.ServiceName)
	status.SetText("loadBalancerClass", e.LoadBalancerClass)
	status.SetTexts("addresses", e.Addresses)
	status.SetText("url", e.URL)
	return status.Value()
}

func (all *conditions) ttl(now time.Time, deadlines ...report.Deadline) time.Duration {
	ttl := restingTTL
	if slices.ContainsFunc(all[:], func(c report.Condition) bool { return !c.OK || c.Reason == v1alpha1.ReasonReplacing }) {
		ttl = waitingTTL
	}
	for _, deadline := range deadlines {
		if !deadline.At.IsZero() {
			ttl = min(ttl, deadline.At.Sub(now))
		}
	}
	return max(ttl, shortestTTL)
}

func (all *conditions) proto() []*fnv1.Condition {
	out := make([]*fnv1.Condition, len(all))
	for i, c := range all {
		out[i] = &fnv1.Condition{Type: conditionTypes()[i], Status: fnv1.Status_STATUS_CONDITION_FALSE, Reason: c.Reason, Target: fnv1.Target_TARGET_COMPOSITE.Enum()}
		if c.OK {
			out[i].Status = fnv1.Status_STATUS_CONDITION_TRUE
		}
		if c.Message != "" {
			out[i].Message = &c.Message
		}
	}
	return out
}

// newTrouble warns of each condition that needs someone, unless the XR shows it
// already.
func (all *conditions) newTrouble(xr object.Object) []report.Event {
	var events []report.Event
	for i, c := range all {
		if shown := xr.Condition(conditionTypes()[i]); report.NeedsAttention(c.Reason) && (shown.Text("reason") != c.Reason || shown.Text("message") != c.Message) {
			events = append(events, report.Event{Warning: true, Reason: c.Reason, Message: c.Message})
		}
	}
	return events
}

func result(event report.Event) *fnv1.Result {
	severity := fnv1.Severity_SEVERITY_NORMAL
	if event.Warning {
		severity = fnv1.Severity_SEVERITY_WARNING
	}
	return &fnv1.Result{Severity: severity, Reason: &event.Reason, Message: event.Message, Target: fnv1.Target_TARGET_COMPOSITE.Enum()}
}
