package stack

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/prometheus/procfs"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// FunctionHTTPAddress serves the function's metrics and probes. Crossplane's RBAC
// manager has a fixed claim on the usual port, 8080.
const FunctionHTTPAddress = "127.0.0.1:8082"

// functionHost leaves port 9443 of the other loopback addresses to other functions.
const functionHost = "127.0.0.1"

// A Function is the process that runs in place of the function's pods: the
// program of the Deployment's image, with its environment and the certificates that Crossplane issued.
type Function struct {
	// Name is what Crossplane calls the Function.
	Name       string
	Deployment *appsv1.Deployment
	Program    string
	CertsDir   string

	stack *Stack
	mu    sync.Mutex
	cmd   *exec.Cmd
}

func (s *Stack) startFunction(ctx context.Context, p checkout.Packages) error {
	if s.Function != nil {
		s.Function.Stop()
	}
	f := &Function{stack: s}
	if err := f.pull(ctx, p); err != nil {
		return err
	}
	var err error
	if f.CertsDir, err = s.mountSecret(ctx, f.Name+"-tls-server"); err != nil {
		return err
	}
	hosts := fmt.Appendf(nil, "127.0.0.1 localhost %s.%s\n", f.Name, CrossplaneNamespace)
	if err := os.WriteFile(s.hostsFile, hosts, 0o600); err != nil {
		return err
	}

	s.Function = f
	s.stops = append(s.stops, f.kill)
	return f.Restart(ctx)
}

// pull waits until Crossplane deploys a package's function, and takes the program from its image.
func (f *Function) pull(ctx context.Context, p checkout.Packages) error {
	image := reference(p, functionRepository)
	if err := Eventually(ctx, func() error { return f.findDeployment(ctx, image) }); err != nil {
		return err
	}
	f.Name = f.Deployment.Spec.Template.Labels["pkg.crossplane.io/function"]

	img, err := crane.Pull(image, crane.WithContext(ctx),
		crane.WithAuth(authn.Anonymous), crane.WithPlatform(&v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return err
	}
	dir, err := f.stack.writeState("function-"+p.Version, nil)
	if err != nil {
		return err
	}
	f.Program, err = checkout.ExtractEntrypoint(img, dir)
	return err
}

func (f *Function) findDeployment(ctx context.Context, image string) error {
	var deployments appsv1.DeploymentList
	if err := f.stack.Client.List(ctx, &deployments, client.InNamespace(CrossplaneNamespace)); err != nil {
		return err
	}
	for _, deployment := range deployments.Items {
		if deployment.Spec.Template.Spec.Containers[0].Image == image {
			f.Deployment = &deployment
			return nil
		}
	}
	return fmt.Errorf("no Deployment has the image %s", image)
}

// Restart kills the function without warning, and starts it with extra flags.
func (f *Function) Restart(ctx context.Context, flags ...string) error {
	flags = append([]string{"--address", functionHost + ":9443", "--metrics-address", FunctionHTTPAddress}, flags...)
	if err := f.Substitute(ctx, f.Program, flags...); err != nil {
		return err
	}
	return waitForURL(ctx, http.DefaultClient, "http://"+FunctionHTTPAddress+"/readyz")
}

// Substitute kills the function, and starts a program that serves under its name and certificates.
func (f *Function) Substitute(ctx context.Context, program string, flags ...string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kill()

	// The process outlives the test that starts it.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, flags...)
	for _, variable := range f.Deployment.Spec.Template.Spec.Containers[0].Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	cmd.Env = append(cmd.Env, "TLS_SERVER_CERTS_DIR="+f.CertsDir)
	if err := f.stack.launch("function", cmd); err != nil {
		return err
	}
	f.cmd = cmd
	return nil
}

// Stop kills the function, as the kubelet would once its Deployment is gone.
func (f *Function) Stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kill()
}

func (f *Function) kill() {
	if f.cmd != nil {
		kill(f.cmd)
	}
}

// Log returns all that the function has written, through every restart.
func (f *Function) Log() ([]byte, error) {
	return os.ReadFile(f.stack.path("logs", "function.log"))
}

func (f *Function) proc() (procfs.Proc, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return procfs.NewProc(f.cmd.Process.Pid)
}

// PeakMemory returns the most bytes that the present process has held resident.
func (f *Function) PeakMemory() (uint64, error) {
	proc, err := f.proc()
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return status.VmHWM, err
}
