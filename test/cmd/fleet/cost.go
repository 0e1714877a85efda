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

// share returns one of n parts of a cost, without what an idle control plane spends.
func (c cost) share(idle cost, n float64) cost {
	idleShare := c.minutes / idle.minutes
	return cost{
		requests:   (c.requests - idle.requests*idleShare) / n,
		reconciles: c.reconciles / n,
		cpuSeconds: (c.cpuSeconds - idle.cpuSeconds*idleShare) / n,
	}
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

// measure returns the cost of one XR until it is ready, and for a minute at rest.
//
// XRs that were made together are reconciled together. So the time at rest is of whole
// periods, and starts half way between two such waves.
func (f fleet) measure(ctx context.Context, idle cost, period time.Duration) (toReady, atRest cost, _ error) {
	toReady, err := during(ctx, f.Stack, f.create)
	if err != nil {
		return cost{}, cost{}, err
	}
	size := float64(f.size)
	log.Printf("%s: ready after %.1f minutes, for %s", f.name, toReady.minutes, toReady.share(idle, size))
	time.Sleep(period / 2)
	atRest, err = during(ctx, f.Stack, pause(max(period, 3*time.Minute)))
	return toReady.share(idle, size), atRest.share(idle, size*atRest.minutes), err
}
