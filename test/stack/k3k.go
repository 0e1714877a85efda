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

	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// K3kAgentRoles grant what k3k's chart gives to every cluster's agent.
const K3kAgentRoles = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: k3k-kubelet-node}
rules: [{apiGroups: [""], resources: [nodes, nodes/proxy, namespaces], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: k3k-priorityclass}
rules: [{apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: ["*"]}]
`

// startK3k starts the program that K3K_CONTROLLER names, or else the stand-in.
func (s *Stack) startK3k(ctx context.Context) error {
	if err := s.Apply(ctx, K3kAgentRoles); err != nil {
		return err
	}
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
	// k3k adds each cluster's agent to these.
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

// k3kCRD returns the newest CRD under K3K_CRDS.
func k3kCRD() (string, error) {
	dir := os.Getenv("K3K_CRDS")
	files, err := filepath.Glob(filepath.Join(dir, "*", "k3k.io_clusters.yaml"))
	if err != nil || len(files) == 0 {
		return "", fmt.Errorf("K3K_CRDS %q holds no VERSION/k3k.io_clusters.yaml", dir)
	}
	return slices.MaxFunc(files, func(a, b string) int {
		return semver.Compare(filepath.Base(filepath.Dir(a)), filepath.Base(filepath.Dir(b)))
	}), nil
}
