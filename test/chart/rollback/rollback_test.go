// Package rollback upgrades the released chart and rolls it back, by the commands in the docs.
// It needs a stack of its own. Run it with hack/e2e.sh.
package rollback

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

var (
	retained  = client.ObjectKey{Namespace: "testing", Name: "retained"}
	restarted = client.ObjectKey{Namespace: "testing", Name: "restarted"}
)

const blue = "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}"

type releases struct {
	released, built checkout.Packages
}

func TestARollbackKeepsEveryCluster(t *testing.T) {
	var r releases
	var err error
	r.released, err = checkout.ReleasedPackages()
	expect.NoError(t, err)
	r.built, err = checkout.BuiltPackages()
	expect.NoError(t, err)
	expect.NoError(t, stack.RunEmpty(t.Context(), expect.Steps(t,
		expect.Step{Name: "InstallTheRelease", Run: r.install},
		expect.Step{Name: "Upgrade", Run: r.upgrade},
		expect.Step{Name: "KubectlWaitsForAnEdit", Run: waitWithKubectl},
		expect.Step{Name: "RollBack", Run: r.rollBack},
		expect.Step{Name: "UpgradeAgain", Run: r.upgrade},
		expect.Step{Name: "AnAnnotationLetsTheOlderXRDThrough", Run: r.dropFields},
	), stack.FastEdits))
}

func (r releases) install(h expect.Host) {
	t, commands := h.T, expect.Blocks(h.T, "install.md#install", 3)
	t.Log(h.Run("helm version --short"))
	expect.NoError(t, h.PushFunction(t.Context(), r.released))
	expect.NoError(t, h.PushFunction(t.Context(), r.built))
	h.Run(strings.Replace(commands[1], "dist/chart.tgz", r.released.Chart(), 1))
	expect.NoError(t, h.AwaitInstall(t.Context(), r.released))
	h.Run(commands[2])
	expect.NoError(t, h.ApplyXR(t.Context(), retained, "deletionPolicy: Retain\n"+blue))
	expect.NoError(t, h.ApplyXR(t.Context(), restarted, blue))
	expectServing(h, expect.Example, retained, restarted)
}

// expectServing also checks that the retained cluster is still retained.
func expectServing(h expect.Host, xrs ...client.ObjectKey) {
	h.T.Helper()
	for _, xr := range xrs {
		expect.NoError(h.T, h.Reconcile(h.T.Context(), xr))
		h.WaitUntil(xr, (*stack.XR).Healthy)
		h.WaitServing(xr)
		_, err := h.Servers(h.T.Context(), xr) // Any restart has begun once this returns.
		expect.NoError(h.T, err)
	}
	expect.Equal(h.T, "deletionPolicy in spec and status", "Retain Retain",
		h.Run("kubectl -n testing get vc retained -o jsonpath='{.spec.deletionPolicy} {.status.deletionPolicy}'"))
}

func (r releases) upgrade(h expect.Host) {
	before := h.Fleet()
	h.Run("touch values.yaml\n" + expect.Blocks(h.T, "upgrade.md#upgrade", 1)[0])
	expect.NoError(h.T, h.AwaitInstall(h.T.Context(), r.built))
	expectServing(h, expect.Example, retained, restarted)
	expect.Equal(h.T, "objects", before, h.Fleet())
}

func waitWithKubectl(h expect.Host) {
	t := h.T
	wait := strings.ReplaceAll(expect.Blocks(t, "gitops.md#helm", 1)[0], "test-cluster", restarted.Name)
	expect.NoError(t, h.ApplyXR(t.Context(), restarted, "expose: {loadBalancer: {profile: nope}}"))
	expect.NoError(t, expect.Refusal("timed out", h.Try(strings.Replace(wait, "seq 180", "seq 1", 1))))

	healthy := h.VirtualCluster(restarted).WatchHealthy()
	expect.NoError(t, h.ApplyXR(t.Context(), restarted, "restartedAt: now\n"+blue))
	h.Run(wait)
	xr, err := h.GetXR(t.Context(), restarted)
	expect.NoError(t, err)
	if expect.WriteOf(xr) < healthy.Wait(t, xr.Generation) {
		t.Fatalf("kubectl returned before the XR was Healthy: %+v", xr.Status)
	}
}

func (r releases) rollBack(h expect.Host) {
	t, commands := h.T, expect.Blocks(h.T, "upgrade.md#roll-back", 4)
	expect.Equal(t, "the clusters to look at", "testing/restarted restartedAt\n", h.Run(commands[0]))
	expect.Mentions(t, strings.Join(strings.Fields(h.Run(commands[1])), " "), "testing retained <none>")
	before, traffic := h.Fleet(), h.Calling(retained)
	defer traffic()

	expect.NoError(t, expect.Refusal("this XRD lacks spec.", h.Try(commands[2])))
	expect.NoError(t, h.AwaitInstall(t.Context(), r.released))
	expectServing(h, expect.Example, retained)
	expect.NoError(t, h.Reconcile(t.Context(), restarted))
	h.WaitRefused(restarted, "InvalidSpec")
	expect.Equal(t, "objects", before, h.Fleet())
	expect.NoError(t, traffic().Err())
}

func (r releases) dropFields(h expect.Host) {
	applyOlder := fmt.Sprintf("kubectl apply --server-side --force-conflicts --dry-run=server -f %q",
		r.released.Source+"/package/configuration/definition.yaml")
	expect.NoError(h.T, expect.Refusal("allow-dropping-fields", h.Try(applyOlder)))
	h.Run(expect.Blocks(h.T, "upgrade.md#roll-back", 4)[3])
	h.Run(applyOlder)
}
