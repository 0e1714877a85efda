// Only Linux enforces ulimit -d.

//go:build linux

package render_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/render"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// TestMain turns the test program into the render command, for a test that needs a
// process to put under a memory cap.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_RENDER") == "" {
		os.Exit(m.Run())
	}
	streams := render.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	if err := render.Render(&render.Options{XR: "-", Namespace: "default"}, streams); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// endless is a file that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat("#", len(p))), nil
}

const head = apiVersion + "\nkind: VirtualCluster\nmetadata: {name: a}\nspec:\n"

func text(parts ...string) io.Reader {
	return strings.NewReader(strings.Join(parts, ""))
}

// renderUnderCap gives render one gigabyte. It returns the exit code, and what was printed.
func renderUnderCap(t *testing.T, file io.Reader) (int, string) {
	t.Helper()
	const script = `ulimit -d 1000000 && RUN_RENDER=1 exec "$0"`
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script, os.Args[0])
	cmd.Stdin = file
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func TestPastALimitRenderRefusesWithinAMemoryCap(t *testing.T) {
	var laughs strings.Builder
	laughs.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 20; i++ {
		fmt.Fprintf(&laughs, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	cases := map[string]struct {
		file io.Reader
		says string
	}{
		"FileSize":    {endless{}, "larger than 256 MiB"},
		"Values":      {text("[", strings.Repeat("0,", 7_000_000), "]"), "more than 6000000 values"},
		"BlockValues": {text(strings.Repeat(strings.Repeat("- ", 1000)+"a\n", 7000)), "more than 6000000 values"},
		"Nesting": {
			text(head, "  sync: ", strings.Repeat("{a: ", 200), strings.Repeat("}", 200)),
			"more than 100 deep",
		},
		"DeepNesting": {text(strings.Repeat("[", 1_000_000)), "max depth"},
		"JSONNesting": {text(strings.Repeat("[", 200), strings.Repeat("]", 200)), "more than 100 deep"},
		"Aliases":     {text(laughs.String()), "aliases expand to more than 32 MiB"},
		"LongAliases": {
			text("a: &a ", strings.Repeat("x", 1<<20), "\nb: [", strings.Repeat("*a, ", 10_000), "]"),
			"aliases expand to more than 32 MiB",
		},
		"AliasLoop":    {text("a: &a [*a]"), "more than 100 deep"},
		"ListLength":   {text(head, "  tlsSANs: [", strings.Repeat("a, ", 100_000), "]"), "keep it to 256"},
		"RequestSize":  {text(head, "  sync: {a: ", strings.Repeat("x", 5<<20), "}"), "the function takes 4194304"},
		"HugeQuantity": {text(head, "  persistence: {storageRequestSize: '1e999999999'}"), "a quantity"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			exitCode, out := renderUnderCap(t, tc.file)
			if exitCode != 1 || len(out) > 1000 {
				t.Fatalf("want exit code 1 and a short message, got %d and %.1000s", exitCode, out)
			}
			testkit.Mentions(t, out, "standard input", tc.says)
		})
	}
}
