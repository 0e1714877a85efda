package server

import (
	"context"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

// A MiB can hold 260,000 empty objects, which take far more memory than real ones of that size.
const valuesPerMiB = 100_000

// trimmed spares a function from converting what it has no use for, or no memory.
type trimmed struct {
	fnv1.FunctionRunnerServiceServer

	maxValues int
}

func (t trimmed) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	observed := resourcesOf(req.GetObserved())
	for _, required := range req.GetRequiredResources() {
		observed = append(observed, required.GetItems()...)
	}
	for _, o := range observed {
		// They are half of a request. Only the server owns the request, and so may change it.
		delete(o.GetResource().GetFields()["metadata"].GetStructValue().GetFields(), "managedFields")
	}

	values := countValues(req.GetInput()) + countValues(req.GetContext())
	for _, o := range append(observed, resourcesOf(req.GetDesired())...) {
		values += countValues(o.GetResource())
	}
	if values > t.maxValues {
		return nil, status.Errorf(codes.ResourceExhausted, "the request has %d values, and the function takes %d; "+
			"make the VirtualCluster smaller, or raise --max-recv-message-size and the memory limit",
			values, t.maxValues)
	}
	return t.FunctionRunnerServiceServer.RunFunction(ctx, req)
}

func resourcesOf(state *fnv1.State) []*fnv1.Resource {
	return append(slices.Collect(maps.Values(state.GetResources())), state.GetComposite())
}

func countValues(object *structpb.Struct) int {
	n := 0
	for _, v := range object.GetFields() {
		n += countIn(v)
	}
	return n
}

func countIn(v *structpb.Value) int {
	n := 1 + countValues(v.GetStructValue())
	for _, item := range v.GetListValue().GetValues() {
		n += countIn(item)
	}
	return n
}
