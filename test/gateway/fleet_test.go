package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

func TestTwentyClustersShareOneAddress(t *testing.T) {
	var fleet []guest
	for team := range 4 {
		g := newGuest(t)
		for i := range 5 {
			// The first two teams each have a cluster named guest.
			if g.Name = fmt.Sprintf("guest-%d-%d", team, i); team < 2 && i == 0 {
				g.Name = "guest"
			}
			g.Apply("expose: {%s}", shared)
			fleet = append(fleet, g)
		}
	}
	for _, g := range fleet {
		g.waitReadyAt(sharedURL, 1)
		g.waitKubectl()
	}

	t.Run("AndReachNoOther", func(t *testing.T) {
		for i, g := range fleet {
			other := fleet[(i+5)%len(fleet)] // For the first, that is its namesake.
			serverName := "k3k-" + other.Name + "-service." + other.Namespace
			answer, err := host.KubectlGuest(t.Context(), g.ObjectKey, "--tls-server-name", serverName)
			if err == nil {
				t.Fatalf("the kubeconfig of %s reached %s", g.ObjectKey, answer.Pod)
			}
			expect.Mentions(t, err.Error(), "unknown authority")
		}
	})

	// A TTL that runs out looks like being woken. If adding did wake them, no attempt would be quiet.
	t.Run("AndAreNotWokenByAnother", func(t *testing.T) {
		var woken []string
		for range 3 {
			if woken = wokenByAdding(t, fleet); len(woken) == 0 {
				return
			}
			t.Logf("reconciled: %v", woken)
		}
		t.Errorf("adding a cluster reconciled %v", woken)
	})
}

// wokenByAdding adds a cluster beside the first, and returns the others that the function was called for meanwhile.
func wokenByAdding(t *testing.T, fleet []guest) []string {
	t.Helper()
	var group errgroup.Group
	for _, g := range fleet {
		group.Go(func() error { return host.Reconcile(t.Context(), g.ObjectKey) }) // This starts its TTL again.
	}
	expect.NoError(t, group.Wait())
	before := logOnceQuiet(t)

	added := fleet[0]
	added.Name, added.T = "added", t
	added.Apply("expose: {%s}", shared)
	added.waitReadyAt(sharedURL, 1)
	added.waitKubectl()
	after, err := host.Function.Log()
	expect.NoError(t, err)
	_, err = host.Kubectl(t.Context(), nil, "delete", "virtualcluster", added.Name, "--namespace", added.Namespace,
		"--cascade=foreground")
	expect.NoError(t, err)

	calledFor := func(g guest) bool {
		return bytes.Contains(after[len(before):], fmt.Appendf(nil, `"namespace": %q, "name": %q`, g.Namespace, g.Name))
	}
	expect.Equal(t, "the log shows calls for the new cluster", true, calledFor(added))
	var woken []string
	for _, g := range slices.DeleteFunc(slices.Clone(fleet), func(g guest) bool { return !calledFor(g) }) {
		woken = append(woken, g.String())
	}
	return woken
}

// logOnceQuiet outlasts the reconciles that an earlier one's own writes bring.
func logOnceQuiet(t *testing.T) []byte {
	t.Helper()
	var log []byte
	expect.Eventually(t, func() (err error) {
		length := len(log)
		time.Sleep(2 * time.Second)
		if log, err = host.Function.Log(); err == nil && len(log) > length {
			return errors.New("the function is still being called")
		}
		return err
	})
	return log
}
