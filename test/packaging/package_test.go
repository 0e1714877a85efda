package packaging

import (
	"debug/elf"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

func TestImageIsStaticStrippedAndNotRoot(t *testing.T) {
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		t.Run(arch, func(t *testing.T) {
			img := openPackage(t, packages.Function(arch))
			config, err := img.ConfigFile()
			expect.NoError(t, err)
			expect.Equal(t, "platform", "linux/"+arch, config.Platform().String())
			expect.Equal(t, "user", "65532:65532", config.Config.User)

			program, err := checkout.ExtractEntrypoint(img, t.TempDir())
			expect.NoError(t, err)
			binary, err := elf.Open(program)
			expect.NoError(t, err)
			defer binary.Close() //nolint:errcheck // It is only read.
			expect.Equal(t, "machine", machine, binary.Machine)
			for _, section := range []string{".interp", ".dynamic", ".symtab", ".debug_info"} {
				if binary.Section(section) != nil {
					t.Errorf("the program has a %s section", section)
				}
			}
			objects := contents(t, packages.Function(arch))
			expect.Equal(t, "kinds", []string{"Function", "CustomResourceDefinition"}, kinds(objects))
		})
	}
}

func TestPackagedProgramKnowsItsVersion(t *testing.T) {
	if out := string(run(t, "", nil, packagedProgram(t), "version")); !strings.Contains(out, packages.Version) {
		t.Errorf("version printed %q, want %s", out, packages.Version)
	}
}

func TestPackagingRefusesWhatWouldNotInstall(t *testing.T) {
	for _, setting := range []string{"VERSION=latest", "REGISTRY=acme", "REGISTRY=ghcr.io/Acme"} {
		cmd := exec.CommandContext(t.Context(), checkout.Path("hack", "package.sh"))
		cmd.Env = append(os.Environ(), "DIST="+t.TempDir(), "ARCHS=", setting)
		variable, _, _ := strings.Cut(setting, "=")
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), variable) {
			t.Errorf("%s: want a refusal that names the variable, got error %v and output %q", setting, err, out)
		}
	}
}

func TestDockerfileBuildsAsTheScriptDoes(t *testing.T) {
	dockerfile := read(t, checkout.Path("Dockerfile"))
	build := regexp.MustCompile(`(?m)^\s*(.*) GOARCH=\S+ (go build .*) -o \S+ \.$`)
	script := read(t, checkout.Path("hack", "package.sh"))
	want, got := build.FindStringSubmatch(script), build.FindStringSubmatch(dockerfile)
	if want == nil || got == nil {
		t.Fatalf("cannot find both build commands: the script has %q, the Dockerfile %q", want, got)
	}
	expect.Equal(t, "environment and flags", want[1:], got[1:])

	config, err := openPackage(t, packages.Function("amd64")).ConfigFile()
	expect.NoError(t, err)
	for _, line := range []string{"USER " + config.Config.User, `ENTRYPOINT ["` + config.Config.Entrypoint[0] + `"]`} {
		if !strings.Contains(dockerfile, "\n"+line+"\n") {
			t.Errorf("the Dockerfile lacks %s", line)
		}
	}
}

func contents(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	stream, err := checkout.ReadImageFile(openPackage(t, file), "/package.yaml")
	expect.NoError(t, err)
	objects, err := checkout.ParseObjects(stream)
	expect.NoError(t, err)
	return objects
}

func kinds(objects []*unstructured.Unstructured) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetKind()
	}
	return names
}
