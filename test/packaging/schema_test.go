package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// validate runs the docs' command on a folder with one manifest.
func validate(t *testing.T, manifest string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	expect.NoError(t, os.Mkdir(filepath.Join(dir, "clusters"), 0o700))
	expect.NoError(t, os.WriteFile(filepath.Join(dir, "clusters", "a.yaml"), []byte(manifest), 0o600))
	expect.NoError(t, os.Symlink(checkout.Path("package"), filepath.Join(dir, "package")))
	cmd := exec.CommandContext(t.Context(), "sh", "-c", expect.Blocks(t, "ci.md#check-the-schema", 2)[0])
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + checkout.Tool("")}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestSchemasAcceptEveryExample(t *testing.T) {
	manifests := []string{expect.Blocks(t, "platform.md#profiles-and-policy", 1)[0]}
	for _, e := range examples(t) {
		manifests = append(manifests, read(t, filepath.Join(e.dir, "xr.yaml")))
	}
	for _, manifest := range manifests {
		if out, err := validate(t, manifest); err != nil || !strings.Contains(out, "Valid: 1,") {
			t.Errorf("%v: %s\nfor:\n%s", err, out, manifest)
		}
	}
}

func TestSchemasRefuseMistakes(t *testing.T) {
	const head = "apiVersion: virtualcluster.fn.crossplane.io/v1alpha1\nmetadata: {name: a}\n"
	for manifest, says := range map[string]string{
		"kind: VirtualCluster\nspec: {expose: {loadBalancer: {loadbalancerClass: a}}}": "loadbalancerClass",
		"kind: VirtualCluster\nspec: {expose: {loadBalancer: {serverPort: 70000}}}":    "serverPort",
		"kind: VirtualCluster\nspec: {mode: solo}":                                     "mode",
		"kind: Input\npolicy: {maxServer: 3}":                                          "maxServer",
	} {
		out, err := validate(t, head+manifest)
		expect.Equal(t, manifest+" is refused", true, err != nil)
		expect.Mentions(t, out, says)
	}
}
