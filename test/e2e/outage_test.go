package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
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
    replacement: {warmupPeriod: 5s, drainPeriod: %s}`

	latePool = `
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: %s, namespace: %s}
spec: {addresses: [%s/32], autoAssign: false}`
)

func TestClassChangesWithNoOutage(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(outageSpec, stack.Blue.Class, "default", time.Hour)
	urls := []string{vc.WaitReady().Status.URL}
	firstKubeconfig := vc.kubeconfig()

	stop := vc.follow()
	restartIn := func(phase string) {
		t.Helper()
		vc.WaitPhase(phase)
		expect.NoError(t, host.Function.Restart(t.Context()))
		vc.Reconcile()
		xr := vc.WaitUntil(func(xr *stack.XR) error { return xr.Holds("Synced", "Ready") })
		expect.Equal(t, "phase after a restart", phase, xr.Status.Endpoints[0].Phase)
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
		vc.Apply(outageSpec, move.to.Class, vc.Namespace, time.Hour)
		restartIn("Replacing")
		expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(latePool, vc.Namespace, move.to.Namespace, move.address)))
		restartIn("Draining")
		vc.Apply(outageSpec, move.to.Class, vc.Namespace, 10*time.Second)
		vc.waitOnlyService(move.to.Class)
		urls = append(urls, "https://"+move.address+":8003")
		vc.waitReadyAt(urls[len(urls)-1])
	}

	traffic := stop()
	t.Logf("%d calls were answered", traffic.Answered)
	if err := traffic.Err(); err != nil {
		t.Error(err)
	}
	expect.Equal(t, "URLs that answered, in turn", urls, traffic.URLs)
	expect.Equal(t, "Services", 1, len(vc.services()))

	// If a deleted Service's address still answered, an outage would go unseen.
	expect.Mentions(t, vc.waitUnreachable(firstKubeconfig).Error(), "connection refused")
}

func TestNoCallFailsInTenClassChanges(t *testing.T) {
	t.Parallel()
	// A sixth of the default warm-up is enough for kube-proxy.
	const spec = `expose: {loadBalancer: {loadBalancerClass: %s, replacement: {warmupPeriod: 5s, drainPeriod: 2s}}}`
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(spec, stack.Blue.Class)
	urls := []string{vc.WaitReady().Status.URL}

	stop := vc.follow()
	for i := range 10 {
		lb := []stack.MetalLB{stack.Green, stack.Blue}[i%2]
		vc.Apply(spec, lb.Class)
		urls = append(urls, urlOf(vc.waitAddress(lb), 443))
		vc.waitOnlyService(lb.Class)
		vc.waitReadyAt(urls[len(urls)-1])
	}
	traffic := stop()
	t.Logf("%d calls were answered", traffic.Answered)
	expect.NoError(t, traffic.Err())
	expect.Equal(t, "URLs that answered, in turn", urls, traffic.URLs)
}
