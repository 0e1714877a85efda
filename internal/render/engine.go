package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// The server's default, so that what renders also runs.
const maxRequestBytes = 4 << 20

// An engine calls the function as Crossplane does.
type engine struct {
	function fnv1.FunctionRunnerServiceServer
	step     *step
	existing *store
}

// A reconciled XR has the function's last answer.
type reconciled struct {
	*composite
	*engine

	rsp *fnv1.RunFunctionResponse
}

// reconcile calls twice: the function's requirements follow from what is
// observed, so they are settled once answered.
func (e *engine) reconcile(ctx context.Context, xr *composite) (*reconciled, error) {
	req := &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: xr.Struct()}, Resources: map[string]*fnv1.Resource{}}}
	if e.step.input != nil {
		req.Input = e.step.input.Struct()
	}
	for key, o := range xr.observed {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: o.Struct()}
	}
	rsp, err := e.call(ctx, req)
	if err != nil {
		return nil, err
	}

	req.RequiredResources = map[string]*fnv1.Resources{}
	for name, want := range rsp.GetRequirements().GetResources() {
		req.RequiredResources[name] = e.existing.answer(want)
	}
	rsp, err = e.call(ctx, req)
	return &reconciled{composite: xr, engine: e, rsp: rsp}, err
}

func (e *engine) call(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if size := proto.Size(req); size > maxRequestBytes {
		return nil, fmt.Errorf("with its Input and resources it makes a request of %d bytes, and the function takes %d; make it smaller", size, maxRequestBytes)
	}
	rsp, err := e.function.RunFunction(ctx, req)
	if err != nil {
		return nil, err
	}
	for _, result := range rsp.GetResults() {
		if result.GetSeverity() != fnv1.Severity_SEVERITY_FATAL {
			continue
		}
		message := result.GetReason() + ": " + result.GetMessage()
		if result.GetReason() == v1alpha1.ReasonInvalidInput {
			message += "\nThe Input is in " + e.step.place + "."
		}
		return nil, errors.New(message)
	}
	return rsp, nil
}

func (r *reconciled) desired(key string) object.Object {
	return object.From(r.rsp.GetDesired().GetResources()[key].GetResource())
}

func (r *reconciled) desiredKeys() []string {
	return sortedKeys(r.rsp.GetDesired().GetResources())
}

func (r *reconciled) desiredStatus() object.Object {
	return object.From(r.rsp.GetDesired().GetComposite().GetResource()).Object("status")
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
