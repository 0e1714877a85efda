// Package breaker trips Crossplane's circuit breaker, which no other suite may, on a stack
// with Crossplane's default flags. Run it with hack/e2e.sh.
package breaker

import (
	"fmt"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestAnEditIsAppliedWhileTheBreakerIsOpen(t *testing.T) {
	expect.NoError(t, stack.Run(t.Context(), expect.Steps(t, expect.Step{Name: "Edit", Run: editUnheard})))
}

// The breaker stays open for 5 minutes, and the TTL at rest is longer still. A wait gives up after 3.
func editUnheard(h expect.Host) {
	t, key := h.T, client.ObjectKey{Namespace: "default", Name: "guest"}
	const spec = "expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: %d}}"
	expect.NoError(t, h.ApplyXR(t.Context(), key, fmt.Sprintf(spec, 443)))
	h.WaitServing(key)

	h.Run("for i in $(seq 120); do kubectl annotate vc guest --overwrite n=$i; done")
	h.WaitUntil(key, func(xr *stack.XR) error {
		if responsive := xr.Condition("Responsive"); responsive.Status != "False" {
			return fmt.Errorf("the breaker is not open: %+v", responsive)
		}
		return nil
	})

	// While it is open, one event in 30 seconds gets through. This is that one, if any is due.
	h.Run("kubectl annotate vc guest --overwrite n=last")
	expect.NoError(t, h.ApplyXR(t.Context(), key, fmt.Sprintf(spec, 8888)))
	h.WaitUntil(key, func(xr *stack.XR) error {
		if xr.Status.Endpoints[0].Port != 8888 {
			return fmt.Errorf("the edit has not applied: %+v", xr.Status)
		}
		return nil
	})
}
