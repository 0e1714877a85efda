package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/prometheus/procfs"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

const smallFleet, largeFleet = 500, 5000

// A command is run many times, in turn with another.
type command struct {
	name string
	args []string

	// clusters is how many it must print.
	clusters int

	seconds, peakMiB []float64
}

func benchRender(ctx context.Context, dir string) error {
	program, err := build(ctx, dir, "ours")
	if err != nil {
		return err
	}
	function, err := start(ctx, program)
	if err != nil {
		return err
	}
	requests, err := requestsAtRest(ctx, function, largeFleet)
	if err != nil {
		return err
	}

	files := []string{
		"render",
		checkout.Path("example", "choose-class", "xr.yaml"),
		checkout.Path("package", "chart", "files", "composition.yaml"),
		checkout.Path("example", "functions.yaml"),
	}
	ours := &command{name: "render, 1 XR", clusters: 1, args: append([]string{program}, files...)}
	official := &command{
		name:     "crossplane render, 1 XR",
		clusters: 1,
		args: append(
			append([]string{checkout.Tool("crossplane")}, files...),
			"--crossplane-binary",
			checkout.Tool("crossplane-core"),
			"-a",
			"render.crossplane.io/runtime-development-target="+function.address,
		),
	}
	small, errSmall := fleet(dir, program, requests[:smallFleet])
	large, errLarge := fleet(dir, program, requests)
	if err := errors.Join(errSmall, errLarge); err != nil {
		return err
	}
	if err := errors.Join(alternate(ctx, 31, ours, official), alternate(ctx, 3, small, large)); err != nil {
		return err
	}

	for _, c := range []*command{ours, official} {
		fmt.Printf("%-24s %8.0f ms\n", c.name, percentile(c.seconds, 50)*1e3)
	}
	for _, c := range []*command{small, large} {
		fmt.Printf("%-24s %8.0f ms %6.0f MiB\n", c.name, percentile(c.seconds, 50)*1e3, percentile(c.peakMiB, 50))
	}
	ratio := func(a, b []float64) float64 { return percentile(a, 50) / percentile(b, 50) }
	fmt.Printf("\nours/official time: %.2f\n", ratio(ours.seconds, official.seconds))
	fmt.Printf(
		"%d/%d time: %.1f\n%[1]d/%[2]d memory: %.1[4]f\n",
		largeFleet,
		smallFleet,
		ratio(large.seconds, small.seconds),
		ratio(large.peakMiB, small.peakMiB),
	)
	return nil
}

// fleet writes each file as the one List that kubectl get -o yaml prints.
func fleet(dir, program string, requests []*fnv1.RunFunctionRequest) (*command, error) {
	var xrs, observed, required []*structpb.Struct
	for _, req := range requests {
		xrs, required = append(xrs, req.GetObserved().GetComposite().GetResource()), append(required, sourceIn(req))
		for _, r := range req.GetObserved().GetResources() {
			observed = append(observed, r.GetResource())
		}
	}
	path := func(name string) string { return filepath.Join(dir, fmt.Sprint(name, len(requests), ".yaml")) }
	c := &command{
		name:     fmt.Sprintf("render, %d XRs", len(requests)),
		clusters: len(requests),
		args:     []string{program, "render", path("xrs"), "-o", path("observed"), "-e", path("required")},
	}
	return c, errors.Join(
		writeList(path("xrs"), xrs),
		writeList(path("observed"), observed),
		writeList(path("required"), required),
	)
}

func writeList(file string, items []*structpb.Struct) error {
	text := []byte("apiVersion: v1\nkind: List\nitems:\n")
	for _, item := range items {
		delete(child(item, "metadata").GetFields(), "managedFields")
		entry, err := yaml.Marshal([]*structpb.Struct{item})
		if err != nil {
			return err
		}
		text = append(text, entry...)
	}
	return os.WriteFile(file, text, 0o600)
}

func alternate(ctx context.Context, times int, commands ...*command) error {
	for range times {
		for _, c := range commands {
			if err := c.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}

func (c *command) run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	out := &watcher{cmd: cmd}
	cmd.Stdout, cmd.Stderr = out, os.Stderr
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	c.seconds, c.peakMiB = append(c.seconds, time.Since(began).Seconds()), append(c.peakMiB, out.peakMiB)
	if n := bytes.Count(out.text, []byte("\nkind: Cluster\n")); n != c.clusters {
		return fmt.Errorf("want %d Clusters printed, got %d", c.clusters, n)
	}
	return nil
}

// A watcher reads a command's peak memory when it starts to print, which is when
// its work is done. The usage reported at exit would count its parent's memory.
type watcher struct {
	cmd     *exec.Cmd
	text    []byte
	peakMiB float64
}

func (w *watcher) Write(p []byte) (int, error) {
	if w.text == nil {
		// A command with little to print may be gone, and its memory is not reported.
		if proc, err := procfs.NewProc(w.cmd.Process.Pid); err == nil {
			w.peakMiB, _ = peakMiB(proc)
		}
	}
	w.text = append(w.text, p...)
	return len(p), nil
}
