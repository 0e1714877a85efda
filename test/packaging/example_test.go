package packaging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// An example is one XR under one Composition, in a folder of example/.
type example struct {
	name        string
	dir         string
	composition string
	expected    string
}

func examples(t *testing.T) []example {
	t.Helper()
	xrs, err := filepath.Glob(checkout.Path("example", "*", "xr.yaml"))
	expect.NoError(t, err)
	var all []example
	for _, xr := range xrs {
		dir := filepath.Dir(xr)
		compositions, err := filepath.Glob(filepath.Join(dir, "composition*.yaml"))
		expect.NoError(t, err)
		if len(compositions) == 0 {
			compositions = []string{checkout.Path("package", "chart", "files", "composition.yaml")}
		}
		for _, composition := range compositions {
			variant := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(composition), "composition"), ".yaml")
			all = append(all, example{
				name:        filepath.Base(dir) + variant,
				dir:         dir,
				composition: composition,
				expected:    filepath.Join(dir, "expected"+variant+".yaml"),
			})
		}
	}
	if len(all) == 0 {
		t.Fatal("found no examples")
	}
	return all
}

// renderArgs returns the arguments that both our render and Crossplane's take.
func (e example) renderArgs() []string {
	args := []string{
		"render",
		filepath.Join(e.dir, "xr.yaml"),
		e.composition,
		checkout.Path("example", "functions.yaml"),
	}
	for _, optional := range []struct{ flag, file string }{
		{"--observed-resources", "observed.yaml"},
		{"--required-resources", "required.yaml"},
	} {
		if _, err := os.Stat(filepath.Join(e.dir, optional.file)); err == nil {
			args = append(args, optional.flag, filepath.Join(e.dir, optional.file))
		}
	}
	return args
}

// now returns the time that the example assumes, if it depends on one.
func (e example) now() string {
	now, _ := os.ReadFile(filepath.Join(e.dir, "now"))
	return strings.TrimSpace(string(now))
}

// rendersEveryExample checks a program's output against the examples' own, from outside the checkout.
func rendersEveryExample(t *testing.T, program string) {
	t.Helper()
	for _, e := range examples(t) {
		args := e.renderArgs()
		if now := e.now(); now != "" {
			args = append(args, "--now", now)
		}
		expect.Equal(t, e.name, read(t, e.expected), string(run(t, t.TempDir(), nil, program, args...)))
	}
}
