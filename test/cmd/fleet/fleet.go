package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// A fleet is many XRs in one namespace, under the Composition of the same name.
type fleet struct {
	*stack.Stack

	name string
	size int

	// period is how often Crossplane reconciles each XR at rest.
	period time.Duration
}

func (f fleet) key(i int) client.ObjectKey {
	return client.ObjectKey{Namespace: f.name, Name: fmt.Sprintf("guest-%d", i)}
}

// create returns once every XR is ready.
func (f fleet) create(ctx context.Context) error {
	if err := f.EnsureNamespace(ctx, f.name); err != nil {
		return err
	}
	const spec = `{mode: shared, crossplane: {compositionRef: {name: %s}},
		expose: {loadBalancer: {serverPort: 8888, loadBalancerClass: %s}}}`
	classes := []string{stack.Blue.Class, stack.Green.Class}
	var group errgroup.Group
	group.SetLimit(8)
	for i := range f.size {
		group.Go(func() error { return f.ApplyXR(ctx, f.key(i), fmt.Sprintf(spec, f.name, classes[i%2])) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// The first XR may wait behind all the others.
	return f.waitReady(ctx, time.Now().Add(stack.Patience+time.Duration(f.size)*time.Second))
}

func (f fleet) remove(ctx context.Context) error {
	_, err := f.Kubectl(ctx, nil, "delete", "namespace", f.name)
	return err
}

// waitReady waits for each XR in turn, since polling them all would load the API server.
func (f fleet) waitReady(ctx context.Context, deadline time.Time) error {
	for i := 0; i < f.size; {
		xr, err := f.GetXR(ctx, f.key(i))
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

// waitAtRest waits until no XR has been written for a while. Being ready is not enough. When Crossplane is
// busy, it reconciles an outdated copy of an XR, writes that copy's conditions back, and then corrects them.
// Those two writes bring further reconciles, and that can go on for minutes after the last real change.
func (f fleet) waitAtRest(ctx context.Context) error {
	const quiet, patience = 15 * time.Second, 15 * time.Minute
	var before []byte
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(quiet) {
		versions, err := f.Kubectl(ctx, nil, "--namespace", f.name, "get", "virtualclusters",
			"--output", "jsonpath={.items[*].metadata.resourceVersion}")
		if err != nil || bytes.Equal(versions, before) {
			return err
		}
		before = versions
	}
	return fmt.Errorf("the XRs in namespace %s are still being written after %s; stop other work on this machine, "+
		"or lower -xrs", f.name, patience)
}

// changesOnReissue has k3k reissue each certificate once over the period.
// It returns the composed objects that changed, came or went, and how many there were.
func (f fleet) changesOnReissue(ctx context.Context, period time.Duration) ([]string, int, error) {
	before, err := f.Composed(ctx, f.name)
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	for i := range f.size {
		if err := f.WakeK3k(ctx, f.key(i)); err != nil {
			return nil, 0, err
		}
		time.Sleep(time.Until(start.Add(period * time.Duration(i+1) / time.Duration(f.size))))
	}
	after, err := f.Composed(ctx, f.name)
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
