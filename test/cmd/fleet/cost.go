package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// A cost is what the control plane spent in some minutes.
type cost struct {
	requests, reconciles, cpuSeconds, minutes float64
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f\t%.2f\t%.1f ms", c.requests, c.reconciles, c.cpuSeconds*1000)
}

func (c cost) over(n float64) cost {
	return cost{requests: c.requests / n, reconciles: c.reconciles / n, cpuSeconds: c.cpuSeconds / n}
}

func during(ctx context.Context, s *stack.Stack, do func(context.Context) error) (cost, error) {
	before, beforeErr := s.Cost(ctx)
	start := time.Now()
	doErr := do(ctx)
	after, afterErr := s.Cost(ctx)
	return cost{
		requests:   float64(after.Requests - before.Requests),
		reconciles: float64(after.Reconciles - before.Reconciles),
		cpuSeconds: (after.CPU - before.CPU).Seconds(),
		minutes:    time.Since(start).Minutes(),
	}, errors.Join(beforeErr, doErr, afterErr)
}

func pause(d time.Duration) func(context.Context) error {
	return func(context.Context) error {
		time.Sleep(d)
		return nil
	}
}

// costs are for one XR: until it is ready, for a minute at rest, and for a minute in which
// none is due. The last is the control plane's own upkeep, which the others include.
type costs struct {
	toReady, atRest, upkeep cost
}

// XRs that were made together are reconciled together. So the time at rest is of whole
// periods, and starts half way between two such waves.
func (f fleet) measure(ctx context.Context, period time.Duration) (costs, error) {
	toReady, err := during(ctx, f.Stack, f.create)
	if err != nil {
		return costs{}, err
	}
	log.Printf("%s: ready after %.1f minutes", f.name, toReady.minutes)
	time.Sleep(period / 5)
	upkeep, upkeepErr := during(ctx, f.Stack, pause(period/2-period/5))
	atRest, atRestErr := during(ctx, f.Stack, pause(max(period, 2*time.Minute)))
	size := float64(f.size)
	return costs{toReady.over(size), atRest.over(size * atRest.minutes), upkeep.over(size * upkeep.minutes)},
		errors.Join(upkeepErr, atRestErr)
}
