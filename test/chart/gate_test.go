package chart

import (
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// gateFolder runs the docs' job as someone who may read no Secret.
func gateFolder(h expect.Host) {
	h.Run(`kubectl create clusterrole planner --verb get,list \
			--resource virtualclusters,clusters.k3k.io,services,compositions,compositionrevisions
		kubectl create clusterrolebinding planner --clusterrole planner --user planner`)
	job := strings.NewReplacer("kubectl", "kubectl --as planner", "function-virtualcluster", h.Function.Program).
		Replace(expect.Blocks(h.T, "ci.md#plan-the-folder", 1)[0])
	plan := func() string { return h.Run("(\n" + job + ") 2>&1 || echo exit code $?") }

	h.Run("mkdir clusters && cp example/choose-class/xr.yaml clusters")
	out := plan()
	expect.Mentions(h.T, out, "No changes.", "delete   VirtualCluster green", "ALL ITS DATA IS LOST",
		"Total: 1 to delete, 1 unchanged.", "exit code 3")
	expect.Equal(h.T, "lines that tell of skipping, in "+out, 1, strings.Count(out, "skipping"))

	h.Run("kubectl -n testing get vc green --output yaml >clusters/green.yaml")
	expect.Mentions(h.T, plan(), "PolicyViolation", "Total: 1 unchanged, 1 refused.", "exit code 1")
}
