package stack

import (
	"context"
	"fmt"
	"os"
	"runtime"
)

// TemplatingFunction is the name of the Function that StartTemplating installs.
const TemplatingFunction = "function-go-templating"

// StartTemplating runs function-go-templating beside our function. Its program is built from source,
// and has no package. So our package is installed again under its name, and Crossplane then issues
// the certificates that the program serves with.
func (s *Stack) StartTemplating(ctx context.Context) error {
	const theirAddress = "127.0.0.2"
	image := reference(s.packages, TemplatingFunction)
	if err := s.Push(ctx, image, s.packages.Function(runtime.GOARCH)); err != nil {
		return err
	}
	const function = `{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: %s}, spec: {package: %q}}`
	if err := s.Apply(ctx, "---\n"+fmt.Sprintf(function, TemplatingFunction, image)); err != nil {
		return err
	}
	certificates, err := s.mountSecret(ctx, TemplatingFunction+"-tls-server")
	if err != nil {
		return err
	}

	// Crossplane dials port 9443 of each function's Service.
	hosts := fmt.Appendf(nil, "%s localhost %s.%[5]s\n%[3]s %[4]s.%[5]s\n",
		functionHost, s.Function.Name, theirAddress, TemplatingFunction, CrossplaneNamespace)
	if err := os.WriteFile(s.hostsFile, hosts, 0o600); err != nil {
		return err
	}
	return s.daemon(TemplatingFunction, tool(context.WithoutCancel(ctx), "", TemplatingFunction,
		"--address", theirAddress+":9443", "--tls-certs-dir", certificates))
}
