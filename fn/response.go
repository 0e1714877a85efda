package fn

import (
	"errors"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/request"
	"github.com/crossplane/function-sdk-go/resource"
	"github.com/crossplane/function-sdk-go/resource/composed"
	"github.com/crossplane/function-sdk-go/response"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

func writeResult(rsp *fnv1.RunFunctionResponse, req *fnv1.RunFunctionRequest, result *compose.Result) error {
	setConditions(rsp, slices.Concat(result.Conditions, result.Health))
	if result.Refused {
		fatal(rsp, result.Conditions[0])
		return nil
	}

	for _, event := range result.Events {
		if event.Warning {
			response.Warning(rsp, errors.New(event.Message)).WithReason(event.Reason)
		} else {
			response.Normal(rsp, event.Message).WithReason(event.Reason)
		}
	}
	if result.Held {
		rsp.Context = proto.CloneOf(rsp.GetContext()) // response.To shares it with the request.
		response.SetContextKey(rsp, v1alpha1.ContextHeld, structpb.NewBoolValue(true))
	}
	rsp.Requirements = requirements(result)
	rsp.Desired = proto.CloneOf(rsp.GetDesired()) // response.To shares it with the request.
	if err := setComposite(rsp, req, result); err != nil {
		return err
	}
	return response.SetDesiredComposedResources(rsp, desired(result.Resources))
}

func setConditions(rsp *fnv1.RunFunctionResponse, conditions []model.Condition) {
	for _, c := range conditions {
		set := response.ConditionFalse
		if c.OK {
			set = response.ConditionTrue
		}
		if option := set(rsp, c.Type, c.Reason); c.Message != "" {
			option.WithMessage(c.Message)
		}
	}
}

// setComposite adds our status fields to those of earlier steps.
func setComposite(rsp *fnv1.RunFunctionResponse, req *fnv1.RunFunctionRequest, result *compose.Result) error {
	xr, err := request.GetDesiredCompositeResource(req)
	if err != nil {
		return err
	}
	status := fields.Without(fields.Get[fields.Map](xr.Resource.Object, "status"))
	maps.Copy(status, fields.As[fields.Map](result.Status))
	xr.Resource.Object["status"] = status
	if err := response.SetDesiredCompositeResource(rsp, xr); err != nil {
		return err
	}

	// The SDK does not read an earlier step's verdict on readiness.
	ready := req.GetDesired().GetComposite().GetReady()
	if result.Held || (ready == fnv1.Ready_READY_UNSPECIFIED && result.NotReady) {
		ready = fnv1.Ready_READY_FALSE
	}
	rsp.Desired.Composite.Ready = ready
	return nil
}

func desired(resources []model.Resource) map[resource.Name]*resource.DesiredComposed {
	all := map[resource.Name]*resource.DesiredComposed{}
	for _, r := range resources {
		d := &resource.DesiredComposed{Resource: composed.New(), Ready: resource.ReadyFalse}
		d.Resource.Object = r.Object
		if r.Ready {
			d.Ready = resource.ReadyTrue
		}
		all[resource.Name(r.Key)] = d
	}
	return all
}

func requirements(result *compose.Result) *fnv1.Requirements {
	all := map[string]*fnv1.ResourceSelector{}
	for name, r := range result.Requirements {
		s := &fnv1.ResourceSelector{ApiVersion: r.APIVersion, Kind: r.Kind, Namespace: &result.Observed.XR.Namespace}
		s.Match = &fnv1.ResourceSelector_MatchName{MatchName: r.Name}
		if r.Labels != nil {
			s.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: r.Labels}}
		}
		all[name] = s
	}
	return &fnv1.Requirements{Resources: all}
}

// internalError returns the fatal response for a failure of the function itself. The function then cannot tell
// the state of the cluster, so it sets the four main conditions to Unknown.
func internalError(req *fnv1.RunFunctionRequest, what string) *fnv1.RunFunctionResponse {
	rsp := response.To(req, compose.WaitingTTL)
	const advice = ". Nothing was changed. Please report this, with the function's log."
	c := model.Condition{Reason: v1alpha1.ReasonInternalError, Message: "The function failed with " + what + advice}
	for _, each := range compose.Conditions(c, c, c, c) {
		response.ConditionUnknown(rsp, each.Type, c.Reason).WithMessage(c.Message)
	}
	setConditions(rsp, compose.Stalled(c))
	fatal(rsp, c)
	return rsp
}

// fatal stops the pipeline, after which Crossplane changes nothing.
func fatal(rsp *fnv1.RunFunctionResponse, cause model.Condition) {
	response.Fatal(rsp, errors.New(cause.Message))
	rsp.Results[0].Reason = &cause.Reason // Unlike its siblings, Fatal takes no reason.
}
