package packaging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

const module = "github.com/functionvirtualcluster/function-virtualcluster"

func TestPackagedProgramRenders(t *testing.T) {
	rendersEveryExample(t, packagedProgram(t))
}

func TestGoInstalledProgramRenders(t *testing.T) {
	const tag = "v0.0.1"
	// Git may reach local files only, and finds the module's address among them.
	gitConfig := filepath.Join(t.TempDir(), "gitconfig")
	repository := t.TempDir()
	expect.NoError(t, os.WriteFile(gitConfig, []byte(`
[user]
name = test
email = test@example.com
[protocol]
allow = never
[protocol "file"]
allow = always
[url "file://`+repository+`"]
insteadOf = https://`+module+`
`), 0o600))
	git := []string{"GIT_CONFIG_GLOBAL=" + gitConfig, "GIT_CONFIG_NOSYSTEM=1"}

	// A snapshot of the work tree, so that uncommitted changes are tested too.
	run(t, repository, git, "git", "init")
	run(t, repository, git, "git", "--work-tree", checkout.Path(), "add", "--all")
	run(t, repository, git, "git", "commit", "--message", "Snapshot")
	run(t, repository, git, "git", "tag", tag)

	// A module cache of its own keeps the made-up release out of the real one,
	// which serves the dependencies. The flags are packaging's, to reuse its build.
	cache := strings.TrimSpace(string(run(t, "", nil, "go", "env", "GOMODCACHE")))
	goroot := strings.TrimSpace(string(run(t, "", nil, "go", "env", "GOROOT")))
	bin := t.TempDir()
	run(t, t.TempDir(), append(git,
		"GOBIN="+bin,
		"GOMODCACHE="+t.TempDir(),
		"GOPROXY=file://"+filepath.Join(cache, "cache", "download"),
		"GONOPROXY="+module,
		"GOSUMDB=off",
		"CGO_ENABLED=0",
	), filepath.Join(goroot, "bin", "go"), "install", "-trimpath", "-modcacherw", module+"@"+tag)

	rendersEveryExample(t, filepath.Join(bin, "function-virtualcluster"))
}
