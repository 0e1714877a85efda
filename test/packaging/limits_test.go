package packaging

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestJustUnderALimitRenderWorksWithinTheMemoryThatTheDocsGive(t *testing.T) {
	const head = "apiVersion: virtualcluster.fn.crossplane.io/v1alpha1\nkind: VirtualCluster\n" +
		"metadata: {name: a}\nspec:\n"
	const other = head + "  servers: 3\n---\napiVersion: v1\nkind: List\nitems:\n"
	const item = "- apiVersion: v1\n  kind: Secret\n  data: "
	program, mebibyte := packagedProgram(t), strings.Repeat("A", 1<<20)
	for name, c := range map[string]struct {
		gigabytes int
		parts     []string
	}{
		"FileSize":    {4, append([]string{other}, slices.Repeat([]string{item, "{a: ", mebibyte, "}\n"}, 255)...)},
		"Values":      {4, []string{other, item, "[", strings.Repeat("0,", 5_999_900), "0]"}},
		"Nesting":     {1, []string{other, item, strings.Repeat("[", 97), strings.Repeat("]", 97)}},
		"Aliases":     {1, []string{other, item, "[&a ", mebibyte, strings.Repeat(", *a", 31), "]"}},
		"RequestSize": {1, []string{head, "  servers: 3\nstatus: {a: ", strings.Repeat("x", 4<<20-1000), "}"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := fmt.Sprintf(`ulimit -d %d000000 && exec "$0" render -`, c.gigabytes)
			cmd := exec.CommandContext(t.Context(), "sh", "-c", script, program)
			cmd.Stdin = strings.NewReader(strings.Join(c.parts, ""))
			if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "servers: 3") {
				t.Errorf("want a Cluster, got %v and %.1000s", err, out)
			}
		})
	}
}
