package testkit

import (
	"cmp"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// Request returns a call as it goes over gRPC.
func (c Call) Request() *fnv1.RunFunctionRequest {
	req := &fnv1.RunFunctionRequest{
		Observed:          &fnv1.State{Composite: &fnv1.Resource{Resource: c.XR.Struct()}},
		RequiredResources: map[string]*fnv1.Resources{},
	}
	if c.Input != nil {
		req.Input = c.Input.Struct()
	}
	req.Observed.Resources = map[string]*fnv1.Resource{}
	for key, o := range c.Composed {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: o.Struct()}
	}
	for name, found := range c.Answers {
		req.RequiredResources[name] = &fnv1.Resources{}
		for _, o := range found {
			req.RequiredResources[name].Items = append(
				req.RequiredResources[name].Items,
				&fnv1.Resource{Resource: o.Struct()},
			)
		}
	}
	return req
}

// ReplyOf reads a response that came over gRPC.
func ReplyOf(rsp *fnv1.RunFunctionResponse) Reply {
	reply := Reply{
		Requirements: map[string]Selector{},
		Resources:    map[string]Object{},
		Status:       From(rsp.GetDesired().GetComposite().GetResource()).Object("status"),
	}
	for _, result := range rsp.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			reply.Fatal = cmp.Or(result.GetMessage(), "no message")
		}
	}
	for name, s := range rsp.GetRequirements().GetResources() {
		reply.Requirements[name] = Selector{
			s.GetApiVersion(),
			s.GetKind(),
			s.GetMatchName(),
			s.GetMatchLabels().GetLabels(),
		}
	}
	for key, r := range rsp.GetDesired().GetResources() {
		reply.Resources[key] = From(r.GetResource())
	}
	for _, c := range rsp.GetConditions() {
		status := strings.TrimPrefix(c.GetStatus().String(), "STATUS_CONDITION_")
		status = status[:1] + strings.ToLower(status[1:])
		reply.Conditions = append(reply.Conditions, Condition{c.GetType(), status, c.GetReason(), c.GetMessage()})
	}
	return reply
}
