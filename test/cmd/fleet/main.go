// Command fleet brings many VirtualClusters to Ready on the stack, reports what
// that cost, and fails if anything composed changes once they are at rest.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const namespace = "default"

func main() {
	size := flag.Int("xrs", 1000, "How many VirtualClusters to create.")
	rest := flag.Duration("rest", 2*time.Minute, "How long to watch them at rest.")
	flag.Parse()
	log.SetFlags(0)
	if *size < 1 {
		log.Fatal("-xrs must be at least 1")
	}

	if err := stack.Run(context.Background(), func(ctx context.Context, s *stack.Stack) error {
		return fleet{s, *size}.measure(ctx, *rest)
	}); err != nil {
		log.Fatal(err)
	}
}

type fleet struct {
	*stack.Stack

	size int
}

func (f fleet) measure(ctx context.Context, rest time.Duration) error {
	start := time.Now()
	if err := f.create(ctx); err != nil {
		return err
	}
	// The first XR may wait behind all the others.
	if err := f.waitReady(ctx, start.Add(stack.Patience+time.Duration(f.size)*time.Second)); err != nil {
		return err
	}
	elapsed := time.Since(start)
	callsToReady, err := f.FunctionCalls(ctx)
	if err != nil {
		return err
	}

	changed, total, err := f.changesAtRest(ctx, rest)
	if err != nil {
		return err
	}
	calls, err := f.FunctionCalls(ctx)
	if err != nil {
		return err
	}
	throttled, err := f.CircuitOpenings(ctx)
	if err != nil {
		return err
	}
	peak, err := f.Function.PeakMemory()
	if err != nil {
		return err
	}

	fmt.Printf("XRs: %d\n", f.size)
	fmt.Printf("time to Ready: %s\n", elapsed.Round(time.Second))
	fmt.Printf("calls per XR to Ready: %.1f\n", float64(callsToReady)/float64(f.size))
	fmt.Printf("calls per XR in %s at rest: %.1f\n", rest, float64(calls-callsToReady)/float64(f.size))
	fmt.Printf("XRs throttled by Crossplane's circuit breaker: %d\n", throttled)
	fmt.Printf("function's peak memory: %d MiB\n", peak>>20)
	fmt.Printf("composed objects changed at rest: %d of %d\n", len(changed), total)
	if len(changed) > 0 {
		return fmt.Errorf("objects changed at rest, such as %s", changed[0])
	}
	return nil
}

func key(i int) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: fmt.Sprintf("guest-%d", i)}
}

func (f fleet) create(ctx context.Context) error {
	classes := []string{stack.Blue.Class, stack.Green.Class}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range f.size {
		group.Go(func() error {
			spec := "expose: {loadBalancer: {serverPort: 8888, loadBalancerClass: " + classes[i%2] + "}}"
			return f.ApplyXR(ctx, key(i), spec)
		})
	}
	return group.Wait()
}

// waitReady waits for each XR in turn, since polling them all would load the API server.
func (f fleet) waitReady(ctx context.Context, deadline time.Time) error {
	for i := 0; i < f.size; {
		xr, err := f.GetXR(ctx, key(i))
		if err != nil {
			return err
		}
		switch err := xr.Holds("Synced", "Ready"); {
		case err == nil:
			i++
		case time.Now().After(deadline):
			return err
		default:
			time.Sleep(250 * time.Millisecond)
		}
	}
	return nil
}

// changesAtRest has k3k reissue each certificate once over the period.
// It returns the composed objects that changed, came or went, and how many there were.
func (f fleet) changesAtRest(ctx context.Context, period time.Duration) ([]string, int, error) {
	before, err := f.Composed(ctx, namespace)
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	for i := range f.size {
		if err := f.WakeK3k(ctx, key(i)); err != nil {
			return nil, 0, err
		}
		time.Sleep(time.Until(start.Add(period * time.Duration(i+1) / time.Duration(f.size))))
	}
	after, err := f.Composed(ctx, namespace)
	if err != nil {
		return nil, 0, err
	}

	var changed []string
	for name, revision := range before {
		if after[name] != revision {
			changed = append(changed, name)
		}
		delete(after, name)
	}
	for name := range after {
		changed = append(changed, name)
	}
	return changed, len(before), nil
}
