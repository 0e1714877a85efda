package stack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// startK3k starts the program that K3K_CONTROLLER names, or else the stand-in.
func (s *Stack) startK3k(ctx context.Context) error {
	if s.k3kController != "" {
		return s.startK3kController(ctx)
	}
	return s.startK3kStandIn(ctx)
}

func (s *Stack) startK3kController(ctx context.Context) error {
	crds := os.Getenv("K3K_CONTROLLER_CRDS")
	if crds == "" {
		return errors.New("K3K_CONTROLLER is set, so K3K_CONTROLLER_CRDS must name the folder of its CRDs")
	}
	if err := s.installCRDs(ctx, crds); err != nil {
		return err
	}
	const namespace = "k3k-system"
	if _, err := s.Kubectl(ctx, nil, "create", "namespace", namespace); err != nil {
		return err
	}
	// k3k adds each cluster's agent to these. No agent runs here, so the roles need not exist.
	for _, name := range []string{"k3k-kubelet-node", "k3k-priorityclass"} {
		if _, err := s.Kubectl(ctx, nil, "create", "clusterrolebinding", name, "--clusterrole", name); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, s.k3kController, "--kubeconfig", s.Kubeconfig, "--cluster-cidr", node.Pods.String())
	cmd.Env = []string{"CONTROLLER_NAMESPACE=" + namespace}
	if err := s.daemon("k3k", cmd); err != nil {
		return err
	}
	return waitForURL(ctx, http.DefaultClient, "http://127.0.0.1:8080/metrics")
}

func (s *Stack) startK3kStandIn(ctx context.Context) error {
	crd, err := k3kCRD()
	if err != nil {
		return err
	}
	if err := s.installCRDs(ctx, crd); err != nil {
		return err
	}
	return standin.StartK3k(s.untilStopped(ctx), s.Config)
}

// k3kCRD returns the newest real CRD under K3K_CRDS, or else the stand-in's own.
func k3kCRD() (string, error) {
	dir := os.Getenv("K3K_CRDS")
	if dir == "" {
		return checkout.Path("test", "standin", "crd.yaml"), nil
	}
	files, err := filepath.Glob(filepath.Join(dir, "*", "k3k.io_clusters.yaml"))
	if err != nil || len(files) == 0 {
		return "", fmt.Errorf("K3K_CRDS %q holds no VERSION/k3k.io_clusters.yaml", dir)
	}
	return slices.MaxFunc(files, func(a, b string) int {
		return semver.Compare(filepath.Base(filepath.Dir(a)), filepath.Base(filepath.Dir(b)))
	}), nil
}
