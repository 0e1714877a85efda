// Command bench measures the function beside others, in one run: see
// docs/performance.md. It needs Linux.
//
//	bench calls    cost per call, over gRPC
//	bench render   time of render, and how it grows
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	benchmarks := map[string]func(ctx context.Context, dir string) error{"calls": benchCalls, "render": benchRender}
	if len(args) != 1 || benchmarks[args[0]] == nil {
		return errors.New("usage: bench calls|render")
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Only tidying.
	ctx, stopServers := context.WithCancel(context.Background())
	defer stopServers()
	return benchmarks[args[0]](ctx, dir)
}

// build compiles a folder of the checkout as make package does.
func build(ctx context.Context, dir, name string, folder ...string) (string, error) {
	program := filepath.Join(dir, name)
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags", "-s -w", "-o", program, ".")
	cmd.Dir, cmd.Env = checkout.Path(folder...), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w: %s", name, err, out)
	}
	return program, nil
}

func percentile[T cmp.Ordered](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[len(values)*p/100]
}
