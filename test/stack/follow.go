package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const callsPerSecond = 20

// Traffic is what a client that followed a Secret saw.
type Traffic struct {
	Answered int
	// URLs are those that answered, in turn.
	URLs     []string
	Failures []error
}

// Err returns an error if a call failed, or none was made.
func (t Traffic) Err() error {
	if n := len(t.Failures); n > 0 {
		return fmt.Errorf("%d of %d calls failed\nfirst: %w\nlast: %w", n, n+t.Answered, t.Failures[0], t.Failures[n-1])
	}
	if t.Answered == 0 {
		return errors.New("no call was made")
	}
	return nil
}

// Follow reads a kubeconfig Secret and connects with it, 20 times a second. The
// returned function makes a last call, so that the final state is seen, and stops it.
func (s *Stack) Follow(ctx context.Context, secret client.ObjectKey) func() Traffic {
	var traffic Traffic
	callOnce := func() {
		call, err := s.connectWithSecret(ctx, secret)
		if err != nil {
			now := time.Now().Format(time.StampMilli)
			traffic.Failures = append(traffic.Failures, fmt.Errorf("at %s: %w", now, err))
			return
		}
		traffic.Answered++
		traffic.URLs = slices.Compact(append(traffic.URLs, call.URL))
	}

	callOnce()
	following, stop := context.WithCancel(ctx)
	var loop sync.WaitGroup
	loop.Go(func() {
		for ticks := time.Tick(time.Second / callsPerSecond); following.Err() == nil; <-ticks {
			callOnce()
		}
	})
	return sync.OnceValue(func() Traffic {
		stop()
		loop.Wait()
		callOnce()
		return traffic
	})
}

func (s *Stack) connectWithSecret(ctx context.Context, key client.ObjectKey) (Call, error) {
	var secret corev1.Secret
	if err := s.Client.Get(ctx, key, &secret); err != nil {
		return Call{}, err
	}
	return Connect(ctx, secret.Data["value"])
}
