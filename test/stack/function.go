package stack

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// FunctionHTTPAddress serves the function's metrics and probes. Crossplane's RBAC
// manager has a fixed claim on the usual port, 8080.
const FunctionHTTPAddress = "127.0.0.1:8082"

// A Function is the process that runs in place of the function's pods: the
// program of the Deployment's image, with the certificates that Crossplane issued.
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

func (s *Stack) startFunction(ctx context.Context) error {
	var deployments appsv1.DeploymentList
	if err := Eventually(ctx, func() error {
		if err := s.Client.List(ctx, &deployments, client.InNamespace(CrossplaneNamespace)); err != nil {
			return err
		}
		if n := len(deployments.Items); n != 1 {
			return fmt.Errorf("found %d Deployments, want the function's", n)
		}
		return nil
	}); err != nil {
		return err
	}
	pod := deployments.Items[0].Spec.Template
	f := &Function{Name: pod.Labels["pkg.crossplane.io/function"], Deployment: &deployments.Items[0], stack: s}

	img, err := crane.Pull(pod.Spec.Containers[0].Image, crane.WithContext(ctx),
		crane.WithAuth(authn.Anonymous), crane.WithPlatform(&v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return err
	}
	if f.Program, err = checkout.ExtractEntrypoint(img, s.path("state")); err != nil {
		return err
	}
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

// Restart kills the function without warning, and starts it with extra flags.
func (f *Function) Restart(ctx context.Context, flags ...string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kill()

	// The process outlives the test that restarts it.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), f.Program, append(flags, "--metrics-address", FunctionHTTPAddress)...)
	cmd.Env = []string{"TLS_SERVER_CERTS_DIR=" + f.CertsDir}
	if err := f.stack.launch("function", cmd); err != nil {
		return err
	}
	f.cmd = cmd
	return waitForURL(ctx, http.DefaultClient, "http://"+FunctionHTTPAddress+"/readyz")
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

// PeakMemory returns the most bytes that the present process has held resident.
func (f *Function) PeakMemory() (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", f.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0, fmt.Errorf("no VmHWM in %q", status)
	}
	kib, err := strconv.Atoi(string(match[1]))
	return kib << 10, err
}
