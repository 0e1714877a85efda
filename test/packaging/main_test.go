// Package packaging tests what is released, with no cluster: the packages, the chart, the
// program as users install it, and its agreement with Crossplane's own render.
// Run it with hack/e2e.sh.
package packaging

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"runtime"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

var packages checkout.Packages

func TestMain(m *testing.M) {
	var err error
	if packages, err = checkout.BuiltPackages(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// run returns the standard output of a command that must succeed.
func run(t *testing.T, dir string, env []string, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	expect.NoError(t, err)
	return string(content)
}

func openPackage(t *testing.T, file string) v1.Image {
	t.Helper()
	img, err := tarball.ImageFromPath(file, nil)
	expect.NoError(t, err)
	return img
}

// packagedProgram takes the program out of this machine's package.
func packagedProgram(t *testing.T) string {
	t.Helper()
	program, err := checkout.ExtractEntrypoint(openPackage(t, packages.Function(runtime.GOARCH)), t.TempDir())
	expect.NoError(t, err)
	return program
}
