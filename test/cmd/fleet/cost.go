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
// no XR is due. The last is the control plane's own upkeep, which the others include.
type costs struct {
	toReady, atRest, upkeep cost
}

// measure creates the fleet and returns its costs.
//
// XRs that were made together are reconciled together, once in each period. So the upkeep is counted before the
// first such wave, and the time at rest is a whole number of periods.
func (f fleet) measure(ctx context.Context, untilReady bool) (costs, error) {
	const shortestRest = 3 * time.Minute
	toReady, err := during(ctx, f.Stack, f.create)
	if err != nil {
		return costs{}, err
	}
	log.Printf("%s: ready after %.1f minutes", f.name, toReady.minutes)
	size := float64(f.size)
	if untilReady {
		return costs{toReady: toReady.over(size)}, nil
	}
	settling, err := during(ctx, f.Stack, f.waitAtRest)
	if err != nil {
		return costs{}, err
	}
	log.Printf("%s: at rest after another %.1f minutes", f.name, settling.minutes)
	upkeep, upkeepErr := during(ctx, f.Stack, pause(f.period/5))
	atRest, atRestErr := during(ctx, f.Stack, pause(max(f.period, shortestRest)))
	return costs{toReady.over(size), atRest.over(size * atRest.minutes), upkeep.over(size * upkeep.minutes)},
		errors.Join(upkeepErr, atRestErr)
}
