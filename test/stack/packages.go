package stack

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

const functionRepository = "function-virtualcluster"

// startRegistry serves a registry on loopback.
func (s *Stack) startRegistry(ctx context.Context) error {
	host, _, _ := strings.Cut(s.packages.Registry, "/")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", host)
	if err != nil {
		return err
	}
	logFile, err := s.openLog("registry")
	if err != nil {
		return err
	}
	handler := registry.New(registry.Logger(log.New(logFile, "", log.Ltime)))
	server := &http.Server{Handler: handler, ReadHeaderTimeout: Patience}
	go server.Serve(listener) //nolint:errcheck // A dead registry shows as a failed push.
	s.stops = append(s.stops, func() { _ = server.Close() })
	return nil
}

// InstallChartOf pushes a build's function, and installs its chart with the default values.
func (s *Stack) InstallChartOf(ctx context.Context, p checkout.Packages) error {
	if err := s.PushFunction(ctx, p); err != nil {
		return err
	}
	install := fmt.Sprintf("helm install virtualcluster %q --namespace %s", p.Chart(), CrossplaneNamespace)
	if _, err := s.Shell(ctx, install); err != nil {
		return err
	}
	return s.AwaitInstall(ctx, p)
}

// UpgradeFunction edits only the Function's package, and returns once the new program serves.
func (s *Stack) UpgradeFunction(ctx context.Context, p checkout.Packages) error {
	patch := fmt.Sprintf(`{"spec": {"package": %q}}`, reference(p, functionRepository))
	function := "functions.pkg.crossplane.io/" + s.Function.Name
	if _, err := s.Kubectl(ctx, nil, "patch", function, "--type", "merge", "--patch", patch); err != nil {
		return err
	}
	return s.startFunction(ctx, p)
}

// AwaitInstall follows any install or upgrade of the packages. It runs the function
// that Crossplane deploys, and returns once VirtualClusters can be composed.
func (s *Stack) AwaitInstall(ctx context.Context, p checkout.Packages) error {
	if err := s.startFunction(ctx, p); err != nil {
		return err
	}
	if err := s.waitFor(ctx, "Established", "compositeresourcedefinition/virtualclusters."+Group); err != nil {
		return err
	}
	if err := s.waitFor(ctx, "ValidPipeline", "compositionrevisions", "--all"); err != nil {
		return err
	}
	return s.startGarbageCollector(ctx)
}

// PushFunction pushes the function's packages to the stack's registry.
func (s *Stack) PushFunction(ctx context.Context, p checkout.Packages) error {
	files, err := filepath.Glob(p.Function("*"))
	if err != nil {
		return err
	}
	return s.Push(ctx, reference(p, functionRepository), files...)
}

// Push pushes packages as a release does.
func (s *Stack) Push(ctx context.Context, image string, files ...string) error {
	cmd := tool(ctx, "", "crossplane", "xpkg", "push", "--package-files", strings.Join(files, ","), image)
	cmd.Env = append(cmd.Env, "DOCKER_CONFIG="+s.Dir) // Keeps the developer's credential helpers out of it.
	_, err := output(cmd)
	return err
}

func reference(p checkout.Packages, repository string) string {
	return p.Registry + "/" + repository + ":" + p.Version
}
