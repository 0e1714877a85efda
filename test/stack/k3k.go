package stack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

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
