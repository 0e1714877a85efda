package e2e

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const (
	accepts = "accepts"
	refuses = "refuses"
)

// A verdict is what the XRD and the function should each say of a spec.
type verdict struct {
	Name     string         `json:"name"`
	XRName   string         `json:"xrName"`
	Spec     map[string]any `json:"spec"`
	Old      map[string]any `json:"old"`
	XRD      string         `json:"xrd"`
	Function string         `json:"function"`
	Message  string         `json:"message"`
}

func TestXRDAndFunctionGiveTheirVerdicts(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile(checkout.Path("fn", "testdata", "verdicts.yaml"))
	expect.NoError(t, err)
	var verdicts []verdict
	expect.NoError(t, yaml.UnmarshalStrict(table, &verdicts))
	if len(verdicts) == 0 {
		t.Fatal("the table is empty")
	}

	for _, v := range verdicts {
		t.Run(v.Name, func(t *testing.T) {
			if v.XRD == refuses && v.Function != refuses {
				t.Error("the function must refuse whatever the XRD does")
			}
			key := client.ObjectKey{Namespace: "default", Name: cmp.Or(v.XRName, "guest")}
			var observed []byte
			if v.Old != nil {
				key.Namespace = newNamespace(t)
				old := manifest(t, key, v.Old)
				expect.NoError(t, host.Apply(t.Context(), string(old)))
				var refusal string
				if observed, refusal = render(t, old, nil); refusal != "" {
					t.Fatalf("the function refuses the old spec: %s", refusal)
				}
			}
			xr := manifest(t, key, v.Spec)

			refusal := dryRun(t, xr)
			expect.Equal(t, "the XRD's verdict "+refusal, v.XRD, verdictOf(refusal))
			_, refusal = render(t, xr, observed)
			expect.Equal(t, "the function's verdict "+refusal, v.Function, verdictOf(refusal))
			if v.Function == refuses {
				expect.Mentions(t, refusal, v.Message)
			}
		})
	}
}

func verdictOf(refusal string) string {
	if refusal == "" {
		return accepts
	}
	return refuses
}

// manifest returns a paused XR, so that Crossplane composes nothing for it.
func manifest(t *testing.T, key client.ObjectKey, spec map[string]any) []byte {
	t.Helper()
	xr := stack.Object(stack.XRKind, key)
	xr.SetAnnotations(map[string]string{"crossplane.io/paused": "true"})
	if spec != nil {
		xr.Object["spec"] = spec
	}
	text, err := xr.MarshalJSON()
	expect.NoError(t, err)
	return text
}

// dryRun returns the API server's refusal of an XR, if any.
func dryRun(t *testing.T, xr []byte) string {
	t.Helper()
	_, err := host.Kubectl(t.Context(), xr, "apply", "--dry-run=server", "--filename", "-")
	if err == nil {
		return ""
	}
	if !strings.Contains(err.Error(), "is invalid") && !strings.Contains(err.Error(), "strict decoding error") {
		t.Fatalf("kubectl failed, but not over validation: %v", err)
	}
	return err.Error()
}

// render returns the packaged program's output for an XR, or its refusal.
func render(t *testing.T, xr, observed []byte) ([]byte, string) {
	t.Helper()
	args := []string{"render", "-"}
	if observed != nil {
		file := filepath.Join(t.TempDir(), "observed.yaml")
		expect.NoError(t, os.WriteFile(file, observed, 0o600))
		args = append(args, "--observed-resources", file)
	}
	cmd := exec.CommandContext(t.Context(), host.Function.Program, args...)
	cmd.Stdin = bytes.NewReader(xr)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && len(exit.Stderr) > 0 {
		expect.Equal(t, "standard output of a refusal", "", string(out))
		return nil, string(exit.Stderr)
	}
	expect.NoError(t, err)
	return out, ""
}
