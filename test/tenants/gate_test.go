package tenants

import (
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// plan runs the docs' job with the docs' role, which may read no Secret.
func plan(h expect.Host) string {
	const kubectl = `kubectl() { command kubectl --as system:serviceaccount:crossplane-system:planner "$@"; }`
	job := strings.ReplaceAll(
		expect.Blocks(h.T, "ci.md#plan-the-folder", 1)[0],
		"function-virtualcluster",
		h.Function.Program,
	)
	return h.Run(kubectl + "\n(\n" + job + ") 2>&1 || echo exit code $?")
}

func gateWithoutGatewayAPI(h expect.Host) {
	h.Run(expect.Blocks(h.T, "tenants.md#gate-pull-requests", 1)[0])
	h.Run("mkdir clusters && cp example/choose-class/xr.yaml clusters")
	out := plan(h)
	expect.Mentions(h.T, out, "No changes.", "delete   VirtualCluster dev", "ALL ITS DATA IS LOST",
		"Total: 1 to delete, 1 unchanged.", "exit code 3")
	expect.Equal(h.T, "lines that tell of skipping, in "+out, 1, strings.Count(out, "skipping"))

	h.Run(
		"kubectl -n team-a get vc dev --output yaml | sed 's/^  profile: small/&\\n  mode: virtual/' " +
			">clusters/dev.yaml",
	)
	expect.Mentions(h.T, plan(h), "spec.mode", "Total: 1 unchanged, 1 refused.", "exit code 1")
}

func gateWithGateways(h expect.Host) {
	h.Run("rm clusters/*; kubectl get vc --all-namespaces --output yaml >clusters/all.yaml")
	out := plan(h)
	expect.Mentions(h.T, out, "Total: 11 unchanged.")
	expect.Equal(h.T, "the job failed, in "+out, false, strings.Contains(out, "exit code"))
}
