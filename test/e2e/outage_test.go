package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// The test holds each phase for as long as a restart takes: Replacing with a pool
// that does not exist yet, and Draining with a long period that it then cuts.
const (
	outageSpec = `
expose:
  loadBalancer:
    loadBalancerClass: %s
    serverPort: 8003
    annotations: {metallb.io/address-pool: %s}
    replacement: {drainPeriod: %s}`

	latePool = `
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: %s, namespace: %s}
spec: {addresses: [%s/32], autoAssign: false}`
)

func TestClassChangesWithNoOutage(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.apply(outageSpec, stack.Blue.Class, "default", time.Hour)
	urls := []string{vc.waitReady().Status.URL}
	firstKubeconfig := vc.kubeconfig()

	server, err := host.K3k.APIServer(t.Context(), vc.ObjectKey)
	must(t, err)
	defer server.Close()
	stop := callInALoop(t.Context(), server, client.ObjectKey{Namespace: vc.Namespace, Name: "guest-kubeconfig"})
	defer stop()
	restartIn := func(phase string) {
		t.Helper()
		vc.waitPhase(phase)
		must(t, host.Function.Restart(t.Context()))
		vc.reconcile()
		xr := vc.waitUntil(func(xr *stack.XR) error { return xr.Holds("Synced", "Ready") })
		equal(t, "phase after a restart", phase, xr.Status.Endpoints[0].Phase)
	}

	moves := []struct {
		to      stack.MetalLB
		address string
	}{
		{stack.Green, newAddress("127.21.0")},
		{stack.Blue, newAddress("127.11.0")},
	}
	for _, move := range moves {
		restartIn("Ready")
		vc.apply(outageSpec, move.to.Class, vc.Namespace, time.Hour)
		restartIn("Replacing")
		must(t, host.Apply(t.Context(), fmt.Sprintf(latePool, vc.Namespace, move.to.Namespace, move.address)))
		restartIn("Draining")
		vc.apply(outageSpec, move.to.Class, vc.Namespace, 10*time.Second)
		vc.waitOnlyService(move.to.Class)
		urls = append(urls, "https://"+move.address+":8003")
		vc.waitReadyAt(urls[len(urls)-1])
	}

	calls := stop()
	t.Logf("%d calls were answered", len(calls.answers))
	if len(calls.failures) > 0 {
		t.Errorf("%d calls failed, the first with: %v", len(calls.failures), calls.failures[0])
	}
	var want []string
	for _, url := range urls {
		want = append(want, "system:admin at "+url)
	}
	equal(t, "answers in turn", want, slices.Compact(calls.answers))
	equal(t, "Services", 1, len(vc.services()))

	must(t, server.Sync(t.Context()))
	if answer, err := call(t.Context(), firstKubeconfig); err == nil {
		t.Errorf("a deleted Service's address answered %q, so an outage would go unseen", answer)
	}
}

type calls struct {
	answers  []string
	failures []error
}

// callInALoop calls the guest with the latest kubeconfig, until the returned function stops it.
func callInALoop(ctx context.Context, server *standin.APIServer, secret client.ObjectKey) func() calls {
	once := func() (string, error) {
		var s corev1.Secret
		// In this order, a call fails if its Service goes at any time before the call.
		if err := errors.Join(host.Client.Get(ctx, secret, &s), server.Sync(ctx)); err != nil {
			return "", err
		}
		return call(ctx, s.Data["value"])
	}

	var made calls
	var loop sync.WaitGroup
	done := make(chan struct{})
	loop.Go(func() {
		for {
			if answer, err := once(); err != nil {
				made.failures = append(made.failures, err)
			} else {
				made.answers = append(made.answers, answer)
			}
			select {
			case <-done:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	return sync.OnceValue(func() calls {
		close(done)
		loop.Wait()
		return made
	})
}

// call makes one request on a new connection, with no retry.
func call(ctx context.Context, kubeconfig []byte) (string, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return "", err
	}
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return "", err
	}
	c := &http.Client{Timeout: stack.Patience, Transport: &http.Transport{TLSClientConfig: tlsConfig, DisableKeepAlives: true}}
	answer, err := stack.Fetch(ctx, c, config.Host+"/version")
	return string(answer), err
}
