// Command fleet brings many VirtualClusters to Ready on the stack, and reports what they
// cost the control plane, beside the same under function-go-templating. It fails if ours
// cost too much at rest, or if anything composed changes there.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// These are the TTLs at rest. The peer has its default TTL.
const (
	ourPeriod  = 10 * time.Minute
	peerPeriod = time.Minute
)

const mostRequestsAMinute = 1

// reconnection is for Crossplane to find a function that has been swapped.
const reconnection = 10 * time.Second

func main() {
	size := flag.Int("xrs", 100, "How many VirtualClusters to create, for each function.")
	untilReady := flag.Bool("until-ready", false, "Measure only the way to Ready, and not the time at rest.")
	flag.Parse()
	log.SetFlags(0)
	if *size < 1 {
		log.Fatal("-xrs must be at least 1")
	}
	err := stack.Run(context.Background(), func(ctx context.Context, s *stack.Stack) error {
		return compare(ctx, s, *size, *untilReady)
	})
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, s *stack.Stack, size int, untilReady bool) error {
	peerFleet, ourFleet := fleet{s, "peer", size, peerPeriod}, fleet{s, "virtualcluster", size, ourPeriod}
	if err := startPeer(ctx, s); err != nil {
		return err
	}
	peer, err := peerFleet.measure(ctx, untilReady)
	if err != nil {
		return err
	}
	if err := errors.Join(peerFleet.remove(ctx), s.Function.Restart(ctx), pause(reconnection)(ctx)); err != nil {
		return err
	}
	ours, err := ourFleet.measure(ctx, untilReady)
	if err != nil {
		return err
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "For each of %d XRs\tRequests\tReconciles\tCPU\n", size)
	_, _ = fmt.Fprintf(table, "Until Ready, ours\t%s\nUntil Ready, peer\t%s\n", ours.toReady, peer.toReady)
	if untilReady {
		return table.Flush()
	}
	_, _ = fmt.Fprintf(table, "A minute at rest, ours\t%s\nA minute at rest, peer\t%s\n", ours.atRest, peer.atRest)
	_, _ = fmt.Fprintf(table, "Of that, upkeep with no reconcile\t%s\n", ours.upkeep)
	err = errors.Join(table.Flush(), ourFleet.checkSteady(ctx))
	if ours.atRest.requests > mostRequestsAMinute {
		err = errors.Join(err, fmt.Errorf("ours makes over %d request a minute at rest", mostRequestsAMinute))
	}
	return err
}

// startPeer runs it in place of our function, with the template that make bench gives it.
func startPeer(ctx context.Context, s *stack.Stack) error {
	template, err := os.ReadFile(checkout.Path("test", "bench", "testdata", "template.yaml"))
	if err != nil {
		return err
	}
	const composition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: peer}
spec:
  compositeTypeRef: {apiVersion: %s, kind: %s}
  pipeline:
  - step: template
    functionRef: {name: %s}
    input:
      %s`
	input := strings.ReplaceAll(string(template), "\n", "\n      ")
	return errors.Join(
		s.Function.Substitute(ctx, checkout.Tool("function-go-templating")),
		s.Apply(ctx, fmt.Sprintf(composition, stack.XRKind.GroupVersion(), stack.XRKind.Kind, s.Function.Name, input)),
		pause(reconnection)(ctx),
	)
}

// checkSteady has k3k reissue every certificate, which must change nothing of ours.
func (f fleet) checkSteady(ctx context.Context) error {
	changed, total, changesErr := f.changesOnReissue(ctx, time.Duration(f.size)*200*time.Millisecond)
	throttled, throttledErr := f.CircuitOpenings(ctx)
	peak, peakErr := f.Function.PeakMemory()
	if err := errors.Join(changesErr, throttledErr, peakErr); err != nil {
		return err
	}
	fmt.Printf("XRs throttled by Crossplane's circuit breaker: %d\n", throttled)
	fmt.Printf("Our function's peak memory: %d MiB\n", peak>>20)
	fmt.Printf("Composed objects changed when k3k reissued: %d of %d\n", len(changed), total)
	if len(changed) > 0 {
		return fmt.Errorf("objects changed at rest, such as %s", changed[0])
	}
	return nil
}
