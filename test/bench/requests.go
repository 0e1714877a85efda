package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

const (
	keySecret = "virtualcluster/kubeconfig"
	keySource = "virtualcluster/k3k-kubeconfig"
)

func testdata(name string) string {
	return checkout.Path("test", "bench", "testdata", name)
}

func readInput(name string) (*structpb.Struct, error) {
	text, err := os.ReadFile(testdata(name))
	if err != nil {
		return nil, err
	}
	input := &structpb.Struct{}
	return input, yaml.Unmarshal(text, input)
}

// requestsAtRest copies the captured request, each time with a name and
// credentials of its own, so that no cache can help. Ours writes the Secret and its
// annotations, and k3k has reissued its certificate since.
func requestsAtRest(ctx context.Context, ours *server, n int) ([]*fnv1.RunFunctionRequest, error) {
	captured, capturedErr := os.ReadFile(testdata("request.json"))
	input, inputErr := readInput("input.yaml")
	if err := errors.Join(capturedErr, inputErr); err != nil {
		return nil, err
	}
	requests := make([]*fnv1.RunFunctionRequest, n)
	for i := range requests {
		req := &fnv1.RunFunctionRequest{}
		if err := protojson.Unmarshal(
			bytes.ReplaceAll(captured, []byte("test-cluster"), fmt.Appendf(nil, "cluster-%04d", i)),
			req,
		); err != nil {
			return nil, err
		}
		first, reissued, err := standin.AdminKubeconfigs()
		if err != nil {
			return nil, err
		}
		req.Input = input
		setSource(req, first)
		rsp, err := ours.call(ctx, req)
		if err != nil {
			return nil, err
		}
		for key, written := range rsp.GetDesired().GetResources() {
			annotations := child(req.GetObserved().GetResources()[key].GetResource(), "metadata", "annotations")
			proto.Merge(annotations, child(written.GetResource(), "metadata", "annotations"))
		}
		proto.Merge(child(secretIn(req.GetObserved()), "data"), child(secretIn(rsp.GetDesired()), "data"))
		setSource(req, reissued)
		requests[i] = req
	}
	return requests, nil
}

func setSource(req *fnv1.RunFunctionRequest, kubeconfig []byte) {
	child(sourceIn(req), "data").Fields["kubeconfig.yaml"] = structpb.NewStringValue(
		base64.StdEncoding.EncodeToString(kubeconfig),
	)
}

func sourceIn(req *fnv1.RunFunctionRequest) *structpb.Struct {
	return req.GetRequiredResources()[keySource].GetItems()[0].GetResource()
}

func secretIn(state *fnv1.State) *structpb.Struct {
	return state.GetResources()[keySecret].GetResource()
}

func child(s *structpb.Struct, path ...string) *structpb.Struct {
	for _, key := range path {
		s = s.GetFields()[key].GetStructValue()
	}
	return s
}

// checkAtRest makes sure that a server does its whole job, and nothing else.
func checkAtRest(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse, resources int) error {
	ready := 0
	for _, r := range rsp.GetDesired().GetResources() {
		if r.GetReady() == fnv1.Ready_READY_TRUE {
			ready++
		}
	}
	url := func(state *fnv1.State) string {
		return child(state.GetComposite().GetResource(), "status").GetFields()["url"].GetStringValue()
	}
	switch secret := secretIn(rsp.GetDesired()); {
	case len(rsp.GetResults()) > 0, ready != resources:
		return fmt.Errorf("want %d ready resources and no results, got %d and %v", resources, ready, rsp.GetResults())
	case resources > 0 && url(rsp.GetDesired()) != url(req.GetObserved()):
		return fmt.Errorf("want the URL %s, got %q", url(req.GetObserved()), url(rsp.GetDesired()))
	case secret != nil && !proto.Equal(child(secret, "data"), child(secretIn(req.GetObserved()), "data")):
		return fmt.Errorf("%s is not at rest", keySecret)
	default:
		return nil
	}
}
