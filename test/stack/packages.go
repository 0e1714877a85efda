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

const publicRegistry = "ghcr.io/functionvirtualcluster"

const configurationManifest = `
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata: {name: configuration-virtualcluster}
spec: {package: %q}
`

// startRegistry serves a registry on loopback, and pushes the packages as a release does.
func (s *Stack) startRegistry(ctx context.Context) error {
	host, _, _ := strings.Cut(s.Packages.Registry, "/")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", host)
	if err != nil {
		return err
	}
	logFile, err := s.openLog("registry")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: registry.New(registry.Logger(log.New(logFile, "", log.Ltime))), ReadHeaderTimeout: Patience}
	go server.Serve(listener) //nolint:errcheck // A dead registry shows as a failed push.
	s.stops = append(s.stops, func() { _ = server.Close() })

	functions, err := filepath.Glob(s.Packages.Function("*"))
	if err != nil {
		return err
	}
	if err := s.push(ctx, "function-virtualcluster", functions...); err != nil {
		return err
	}
	return s.push(ctx, "configuration-virtualcluster", s.Packages.Configuration())
}

func (s *Stack) push(ctx context.Context, repository string, files ...string) error {
	cmd := tool(ctx, "", "crossplane", "xpkg", "push", "--package-files", strings.Join(files, ","), s.reference(repository))
	cmd.Env = append(cmd.Env, "DOCKER_CONFIG="+s.Dir) // Keeps the developer's credential helpers out of it.
	_, err := output(cmd)
	return err
}

func (s *Stack) reference(repository string) string {
	return s.Packages.Registry + "/" + repository + ":" + s.Packages.Version
}

// installPackages does what the install guide tells a user to.
func (s *Stack) installPackages(ctx context.Context) error {
	for _, name := range []string{"rbac.yaml", "runtime-config.yaml"} {
		manifests, err := os.ReadFile(checkout.Path("package", "cluster", name))
		if err != nil {
			return err
		}
		if err := s.Apply(ctx, strings.ReplaceAll(string(manifests), publicRegistry, s.Packages.Registry)); err != nil {
			return err
		}
	}
	if err := s.Apply(ctx, fmt.Sprintf(configurationManifest, s.reference("configuration-virtualcluster"))); err != nil {
		return err
	}
	if err := s.startFunction(ctx); err != nil {
		return err
	}
	if err := s.waitFor(ctx, "Established", "compositeresourcedefinition/virtualclusters."+Group); err != nil {
		return err
	}
	return s.waitFor(ctx, "ValidPipeline", "compositionrevisions", "--all")
}
