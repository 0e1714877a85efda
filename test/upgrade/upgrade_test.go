// Package upgrade tests that an upgrade from the released commit disturbs nothing
// that runs. It needs a stack of its own. Run it with hack/e2e.sh.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestUpgradeDisturbsNothing(t *testing.T) {
	released, err := checkout.ReleasedPackages()
	expect.NoError(t, err)
	today, err := checkout.BuiltPackages()
	expect.NoError(t, err)

	expect.NoError(t, stack.RunWith(t.Context(), released, func(_ context.Context, host *stack.Stack) error {
		// In a subtest, so that a fatal failure still stops the stack and keeps its logs.
		if !t.Run("FunctionThenXRD", func(t *testing.T) { upgrade(t, host, released, today) }) {
			return errors.New("the upgrade failed")
		}
		return nil
	}, stack.FastEdits))
}

func upgrade(t *testing.T, host *stack.Stack, released, today checkout.Packages) {
	t.Helper()
	runsVersion(t, host, released.Version)
	f := startFleet(t, host)
	before := f.settled()

	stop, err := host.WatchXRs(t.Context(), namespace, func(xr *stack.XR) {
		if want := before[xr.Name].URL; xr.Status.URL != want {
			t.Errorf("the URL of %s moved from %q to %q", xr.Name, want, xr.Status.URL)
		}
		if valid := xr.Condition("SpecValid"); valid.Status == metav1.ConditionFalse {
			t.Errorf("%s was refused: %s", xr.Name, valid.Message)
		}
	})
	expect.NoError(t, err)
	defer func() { expect.NoError(t, stop()) }()

	// The released RBAC rules and runtime config stay for now, and every XR must stay synced.
	expect.NoError(t, host.UpgradeFunction(t.Context(), today))
	runsVersion(t, host, today.Version)
	if diff := cmp.Diff(before, f.settled()); diff != "" {
		t.Fatalf("with the new function and the released XRD: -before, +after:\n%s", diff)
	}

	expect.NoError(t, host.UpgradeConfiguration(t.Context(), today))
	expect.NoError(t, host.Function.RestartOnceSet(t.Context(), "OBSERVE_SERVERS"))
	f.waitForNewStatusFields()
	if diff := cmp.Diff(before, f.settled()); diff != "" {
		t.Fatalf("with the new function and XRD: -before, +after:\n%s", diff)
	}

	// The new function must also be able to finish what the released one began.
	f.xr("draining").Apply("%s", loadBalancer(stack.Green.Class, "1s"))
	f.xr("draining").WaitPhase("Ready")
	expect.Eventually(t, func() error {
		if services := f.state("draining").Services; len(services) != 1 {
			return fmt.Errorf("the drain left the Services %v", services)
		}
		return nil
	})
}

func runsVersion(t *testing.T, host *stack.Stack, version string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), host.Function.Program, "version").Output()
	expect.NoError(t, err)
	if !strings.Contains(string(out), version) {
		t.Fatalf("the function's version is %q, want %s", out, version)
	}
}
