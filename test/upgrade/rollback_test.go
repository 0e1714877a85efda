package upgrade

import (
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// This file rolls back to a release whose XRD lacks fields, by the commands in the docs.

var (
	retained  = client.ObjectKey{Namespace: "team-a", Name: "retained"}
	restarted = client.ObjectKey{Namespace: "team-a", Name: "restarted"}
)

func (s *story) rollBackWithEachHelm(h expect.Host) {
	t, commands := h.T, expect.Blocks(h.T, "upgrade.md#roll-back", 4)
	h.VirtualCluster(retained).Apply("deletionPolicy: Retain\n" + onBlue)
	waitWithKubectl(h)
	expectRetainedAndServing(h)
	expect.Equal(t, "the clusters to look at", "team-a/restarted restartedAt\n", h.Run(commands[0]))
	expect.Mentions(t, strings.Join(strings.Fields(h.Run(commands[1])), " "), "team-a retained <none>")
	before, traffic := h.Fleet(), h.Calling(retained)
	defer traffic()

	// Each rollback names the released revision, because the second one is not just after the first upgrade.
	rollBack := strings.Replace(commands[2], "rollback virtualcluster", "rollback virtualcluster 1", 1)
	for _, withHelm := range []func(string) string{strings.Clone, withHelm3} {
		expect.NoError(t, expect.Refusal("this XRD lacks spec.", h.Try(withHelm(rollBack))))
		expect.NoError(t, h.AwaitInstall(t.Context(), s.released))
		expectRetainedAndServing(h)
		expect.NoError(t, h.Reconcile(t.Context(), restarted))
		h.WaitRefused(restarted, "InvalidSpec")
		expect.Equal(t, "objects after the rollback", before, h.Fleet())

		h.Run(withHelm(expect.Blocks(t, "upgrade.md#upgrade", 1)[0]))
		expect.NoError(t, h.AwaitInstall(t.Context(), s.today))
		expectRetainedAndServing(h)
		expect.NoError(t, h.Reconcile(t.Context(), restarted))
		h.WaitServing(restarted)
		h.VirtualCluster(restarted).Servers() // Any restart has begun once this returns.
		expect.Equal(t, "objects after the next upgrade", before, h.Fleet())
	}
	expect.NoError(t, traffic().Err())
}

func expectRetainedAndServing(h expect.Host) {
	h.T.Helper()
	vc := h.VirtualCluster(retained)
	vc.Reconcile()
	vc.WaitUntil((*stack.XR).Healthy)
	h.WaitServing(retained)
	vc.Servers() // Any restart has begun once this returns.
	expect.Equal(h.T, "deletionPolicy in spec and status", "Retain Retain",
		h.Run("kubectl -n team-a get vc retained -o jsonpath='{.spec.deletionPolicy} {.status.deletionPolicy}'"))
}

func waitWithKubectl(h expect.Host) {
	t, vc := h.T, h.VirtualCluster(restarted)
	here := strings.NewReplacer("test-cluster", restarted.Name, "testing", restarted.Namespace)
	wait := here.Replace(expect.Blocks(t, "gitops.md#helm", 1)[0])
	vc.Apply(onBlue)
	vc.WaitUntil((*stack.XR).Healthy)
	vc.Apply("expose: {loadBalancer: {profile: nope}}")
	expect.NoError(t, expect.Refusal("timed out", h.Try(strings.Replace(wait, "seq 180", "seq 1", 1))))

	healthy := vc.WatchHealthy()
	vc.Apply("restartedAt: now\n" + onBlue)
	h.Run(wait)
	xr, err := h.GetXR(t.Context(), restarted)
	expect.NoError(t, err)
	if expect.WriteOf(xr) < healthy.Wait(t, xr.Generation) {
		t.Fatalf("kubectl returned before the XR was Healthy: %+v", xr.Status)
	}
}

func (s *story) dropFields(h expect.Host) {
	applyOlder := fmt.Sprintf("kubectl apply --server-side --force-conflicts --dry-run=server -f %q",
		s.released.Source+"/package/configuration/definition.yaml")
	expect.NoError(h.T, expect.Refusal("allow-dropping-fields", h.Try(applyOlder)))
	h.Run(expect.Blocks(h.T, "upgrade.md#roll-back", 4)[3])
	h.Run(applyOlder)
}
