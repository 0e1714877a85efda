// Package stack runs a real control plane with the project's packages installed:
// etcd, kube-apiserver, kube-controller-manager, kube-proxy, Crossplane under its
// chart's RBAC, and two MetalLB controllers. No container runs: the function is a
// process, and package standin plays k3k, the kubelet, k3s and DNS.
//
// Ports are fixed, because the stack runs only inside hack/netns.sh. A test
// program can run only one.
package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// A Stack is a running control plane.
type Stack struct {
	// Dir holds each program's log and state.
	Dir string
	// Kubeconfig, Config and Client are an administrator's.
	Kubeconfig string
	Config     *rest.Config
	Client     client.WithWatch

	Function *Function

	packages        checkout.Packages
	crossplaneFlags []string
	hostsFile       string
	k3kController   string
	collecting      bool // The garbage collector runs.
	daemons         map[string]*exec.Cmd
	stops           []func()
}

// Run starts a stack that has the checkout's chart with its default values, calls use, and stops the
// stack. It keeps the logs if anything fails.
func Run(ctx context.Context, use func(context.Context, *Stack) error, crossplaneFlags ...string) error {
	return RunEmpty(ctx, func(ctx context.Context, s *Stack) error {
		if err := errors.Join(s.InstallChartOf(ctx, s.packages), s.EnsureNamespace(ctx, "default")); err != nil {
			return fmt.Errorf("cannot install the chart: %w", err)
		}
		return use(ctx, s)
	}, crossplaneFlags...)
}

// RunEmpty is Run with nothing of the project's pushed or installed.
func RunEmpty(ctx context.Context, use func(context.Context, *Stack) error, flags ...string) error {
	p, err := checkout.BuiltPackages()
	if err != nil {
		return err
	}
	s := &Stack{
		packages:        p,
		daemons:         map[string]*exec.Cmd{},
		crossplaneFlags: flags,
		hostsFile:       os.Getenv("NETNS_HOSTS"),
		k3kController:   os.Getenv("K3K_CONTROLLER"),
	}
	if s.hostsFile == "" {
		return errors.New("not in a network namespace: run this through hack/e2e.sh")
	}
	if s.Dir, err = os.MkdirTemp("", "virtualcluster-stack-"); err != nil {
		return err
	}

	if err = s.start(ctx); err == nil {
		err = use(ctx, s)
	}
	if err != nil && s.Client != nil {
		err = errors.Join(err, s.saveEvents(ctx))
	}
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%w\nlogs are in %s", err, s.path("logs")), os.RemoveAll(s.path("state")))
	}
	return os.RemoveAll(s.Dir)
}

func (s *Stack) start(ctx context.Context) error {
	if err := errors.Join(os.Mkdir(s.path("logs"), 0o700), os.Mkdir(s.path("state"), 0o700)); err != nil {
		return err
	}
	if err := s.logStandIns(); err != nil {
		return err
	}
	steps := []struct {
		name string
		run  func(context.Context) error
	}{
		{"Kubernetes", s.startKubernetes},
		{"the node", s.startNode},
		{"k3k", s.startK3k},
		{"MetalLB", s.startMetalLB},
		{"Crossplane", s.startCrossplane},
		{"the registry", s.startRegistry},
	}
	for _, step := range steps {
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("cannot start %s: %w", step.name, err)
		}
	}
	return nil
}

// saveEvents keeps Kubernetes events with the logs, since Crossplane reports most
// trouble only there.
func (s *Stack) saveEvents(ctx context.Context) error {
	events, err := s.Kubectl(ctx, nil, "events", "--all-namespaces")
	if err != nil {
		return err
	}
	return os.WriteFile(s.path("logs", "events.log"), events, 0o600)
}

func (s *Stack) path(elem ...string) string {
	return filepath.Join(s.Dir, filepath.Join(elem...))
}

// writeState writes files into a folder of the stack's, and returns the folder.
func (s *Stack) writeState(name string, files map[string][]byte) (string, error) {
	dir := s.path("state", name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(dir, file), content, 0o600); err != nil {
			return "", err
		}
	}
	return dir, nil
}
