package fn

import (
	"errors"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/request"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

func readRequest(req *fnv1.RunFunctionRequest, now time.Time) (*compose.Request, error) {
	// The Input stays untyped here. Package blueprint decodes it, to report every problem and not only the first.
	input := &unstructured.Unstructured{}
	inputErr := request.GetInput(req, input)
	xr, xrErr := request.GetObservedCompositeResource(req)
	composed, composedErr := request.GetObservedComposedResources(req)
	required, requiredErr := request.GetRequiredResources(req)
	if err := errors.Join(inputErr, xrErr, composedErr, requiredErr); err != nil {
		return nil, err
	}

	in := &compose.Request{
		XR:          xr.Resource.Object,
		Input:       input.Object,
		Composed:    map[string]fields.Map{},
		Answers:     map[string][]fields.Map{},
		EarlierKeys: slices.Collect(maps.Keys(req.GetDesired().GetResources())),
		Now:         now,
	}
	for key, r := range composed {
		in.Composed[string(key)] = r.Resource.Object
	}
	for name, items := range required {
		in.Answers[name] = nil // Finding nothing is an answer too.
		for _, item := range items {
			in.Answers[name] = append(in.Answers[name], item.Resource.Object)
		}
	}
	return in, nil
}
