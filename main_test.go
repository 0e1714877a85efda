package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/render"
)

var update = flag.Bool("update", false, "write the examples' expected output")

// An example is one XR under one Composition.
type example struct {
	name, dir, variant string
	args               []string
}

func examples(t *testing.T) []example {
	t.Helper()
	xrs, _ := filepath.Glob("example/*/xr.yaml")
	var all []example
	for _, xr := range xrs {
		dir := filepath.Dir(xr)
		var flags []string
		for file, flag := range map[string]string{"observed.yaml": "-o", "required.yaml": "-e"} {
			if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
				flags = append(flags, flag, filepath.Join(dir, file))
			}
		}
		if now, err := os.ReadFile(filepath.Join(dir, "now")); err == nil {
			flags = append(flags, "--now", strings.TrimSpace(string(now)))
		}
		compositions, _ := filepath.Glob(filepath.Join(dir, "composition*.yaml"))
		if len(compositions) == 0 {
			compositions = []string{"package/chart/files/composition.yaml"}
		}
		for _, composition := range compositions {
			variant := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(composition), "composition"), ".yaml")
			all = append(
				all,
				example{
					name:    filepath.Base(dir) + variant,
					dir:     dir,
					variant: variant,
					args:    append([]string{"render", xr, composition}, flags...),
				},
			)
		}
	}
	if len(all) == 0 {
		t.Fatal("found no examples")
	}
	return all
}

func command(stdin string, args ...string) (stdout, stderr string, exitCode int) {
	var out, errOut bytes.Buffer
	exitCode = run(args, render.Streams{In: strings.NewReader(stdin), Out: &out, Err: &errOut})
	return out.String(), errOut.String(), exitCode
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			golden(t, filepath.Join(e.dir, "expected"+e.variant+".yaml"), e.args...)
			if _, err := os.Stat(filepath.Join(e.dir, "required.yaml")); err == nil {
				golden(t, filepath.Join(e.dir, "plan.txt"), append(e.args, "--format", "plan")...)
			}
		})
	}
}

func golden(t *testing.T, file string, args ...string) {
	t.Helper()
	got, stderr, exitCode := command("", args...)
	if exitCode != 0 || stderr != "" {
		t.Fatalf("exit code %d: %s", exitCode, stderr)
	}
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run make examples (-want +got):\n%s", file, diff)
	}
}

func TestExitCodes(t *testing.T) {
	const badXR = "{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: VirtualCluster, metadata: {name: " +
		"a}, spec: {servers: 0, mood: shared}}"
	cases := map[string]struct {
		args     []string
		exitCode int
		stderr   []string
	}{
		"Refusal": {
			[]string{"render", "-"},
			1,
			[]string{"standard input, document 1", "InvalidSpec", "spec.servers", "spec.mood"},
		},
		"MissingFile":      {[]string{"render", "nowhere.yaml"}, 1, []string{"nowhere.yaml"}},
		"UnknownFormat":    {[]string{"render", "-", "--format", "xml"}, 2, []string{"--format", "plan"}},
		"UnknownEffect":    {[]string{"render", "-", "--format=plan", "--fail-on=loss"}, 2, []string{"data-loss"}},
		"GateWithNoPlan":   {[]string{"render", "-", "--fail-on=restart"}, 2, []string{"add --format plan"}},
		"GateWithNoExport": {[]string{"render", "-", "--format=plan", "--prune"}, 2, []string{"--observed-resources"}},
		"BadTime":          {[]string{"render", "-", "--now", "noon"}, 2, []string{"--now"}},
		"NoCertificates":   {nil, 1, []string{"TLS_SERVER_CERTS_DIR", "--insecure"}},
		"BadCertificate":   {[]string{"--tls-certs-dir", "nowhere"}, 1, []string{`"nowhere"`, "tls.crt"}},
		"BadSize":          {[]string{"--max-recv-message-size", "0"}, 1, []string{"--max-recv-message-size 0"}},
	}
	t.Setenv("TLS_SERVER_CERTS_DIR", "")
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, exitCode := command(badXR, tc.args...)
			if exitCode != tc.exitCode || stdout != "" {
				t.Errorf("want exit code %d and no output, got %d and %q", tc.exitCode, exitCode, stdout)
			}
			for _, want := range tc.stderr {
				if !strings.Contains(stderr, want) {
					t.Errorf("standard error lacks %q:\n%s", want, stderr)
				}
			}
		})
	}
}

func TestAPlanThatFailsTheGateIsPrintedAndExitsWithThree(t *testing.T) {
	const dir = "example/replace-1-replacing/"
	stdout, stderr, exitCode := command("", "render", dir+"xr.yaml", "-o", dir+"observed.yaml",
		"--format", "plan", "--fail-on", "data-loss,replace")
	printed := strings.Contains(stdout, "replace  load balancer")
	if exitCode != 3 || !printed || !strings.HasSuffix(stderr, ": replace\n") {
		t.Errorf("exit code %d, with:\n%s%s", exitCode, stdout, stderr)
	}
}
