// Command capture records the request that Crossplane sends for a VirtualCluster
// at rest, with every Secret value blanked. The benchmark replays it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const spec = `{mode: shared, expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888}}}`

func main() {
	log.SetFlags(0)
	file := checkout.Path("test", "bench", "testdata", "request.json")
	if len(os.Args) > 1 {
		file = os.Args[1]
	}
	if err := stack.Run(context.Background(), func(ctx context.Context, s *stack.Stack) error {
		req, err := requestAtRest(ctx, s)
		if err != nil {
			return err
		}
		return write(file, req)
	}); err != nil {
		log.Fatal(err)
	}
}

func requestAtRest(ctx context.Context, s *stack.Stack) (*fnv1.RunFunctionRequest, error) {
	r, err := startRecorder(ctx, s.Function)
	if err != nil {
		return nil, err
	}
	key := client.ObjectKey{Namespace: "default", Name: "test-cluster"}
	if err := s.ApplyXR(ctx, key, spec); err != nil {
		return nil, err
	}
	var req *fnv1.RunFunctionRequest
	err = stack.Eventually(ctx, func() error {
		xr, err := s.GetXR(ctx, key)
		if err != nil {
			return err
		}
		req = r.last.Load()
		metadata := req.GetObserved().GetComposite().GetResource().GetFields()["metadata"].GetStructValue()
		if metadata.GetFields()["resourceVersion"].GetStringValue() != xr.ResourceVersion {
			return errors.New("the latest request does not hold the latest XR")
		}
		return xr.Holds("Synced", "Ready")
	})
	return req, err
}

func write(file string, req *fnv1.RunFunctionRequest) error {
	text, err := protojson.Marshal(req)
	if err != nil {
		return err
	}
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return err
	}
	blankSecrets(tree)
	if text, err = json.MarshalIndent(tree, "", "  "); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return err
	}
	return os.WriteFile(file, append(text, '\n'), 0o600)
}

// blankSecrets empties the values of every Secret, wherever in the request it is.
func blankSecrets(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			blankSecrets(child)
		}
	case map[string]any:
		if data, ok := node["data"].(map[string]any); ok && node["kind"] == "Secret" {
			for key := range data {
				data[key] = ""
			}
		}
		for _, child := range node {
			blankSecrets(child)
		}
	}
}
