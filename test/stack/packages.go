package stack

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

const (
	publicRegistry          = "ghcr.io/functionvirtualcluster"
	functionRepository      = "function-virtualcluster"
	configurationRepository = "configuration-virtualcluster"
)

const configurationManifest = `
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata: {name: configuration-virtualcluster}
spec: {package: %q}
`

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

// installConfiguration does what the install guide tells a user without Helm to.
func (s *Stack) installConfiguration(ctx context.Context) error {
	if err := s.PushFunction(ctx, s.packages); err != nil {
		return err
	}
	if err := s.applyConfiguration(ctx, s.packages); err != nil {
		return err
	}
	return s.AwaitInstall(ctx, s.packages)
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

// applyConfiguration installs or upgrades the Configuration, and the manifests that no package can carry.
func (s *Stack) applyConfiguration(ctx context.Context, p checkout.Packages) error {
	image := reference(p, configurationRepository)
	if err := s.push(ctx, image, p.Configuration()); err != nil {
		return err
	}
	for _, name := range []string{"rbac.yaml", "runtime-config.yaml"} {
		manifests, err := os.ReadFile(filepath.Join(p.Source, "package", "cluster", name))
		if err != nil {
			return err
		}
		if err := s.Apply(ctx, strings.ReplaceAll(string(manifests), publicRegistry, p.Registry)); err != nil {
			return err
		}
	}
	return s.Apply(ctx, fmt.Sprintf(configurationManifest, image))
}

// PushFunction pushes the function's packages to the stack's registry.
func (s *Stack) PushFunction(ctx context.Context, p checkout.Packages) error {
	files, err := filepath.Glob(p.Function("*"))
	if err != nil {
		return err
	}
	return s.push(ctx, reference(p, functionRepository), files...)
}

// push pushes packages as a release does.
func (s *Stack) push(ctx context.Context, image string, files ...string) error {
	cmd := tool(ctx, "", "crossplane", "xpkg", "push", "--package-files", strings.Join(files, ","), image)
	cmd.Env = append(cmd.Env, "DOCKER_CONFIG="+s.Dir) // Keeps the developer's credential helpers out of it.
	_, err := output(cmd)
	return err
}

func reference(p checkout.Packages, repository string) string {
	return p.Registry + "/" + repository + ":" + p.Version
}
