package k3kcluster_test

import (
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestRestartedAtSetsAVariableThatOutlivesTheField(t *testing.T) {
	const own, ourVariable = `{name: A, value: a}`, `{name: VIRTUALCLUSTER_RESTARTED_AT, value: `
	w := testkit.Running(`{serverEnvs: [` + own + `]}`)
	w.Input = testkit.Input(`{policy: {allowedFields: [serverEnvs]}}`)
	for _, step := range [][2]string{
		{`{serverEnvs: [` + own + `], restartedAt: "1"}`, own + `, ` + ourVariable + `"1"}`},
		{`{serverEnvs: [` + own + `]}`, own + `, ` + ourVariable + `"1"}`},
		{`{restartedAt: "no"}`, ourVariable + `"no"}`},
		{`{restartedAt: ""}`, ourVariable + `"no"}`},
	} {
		w.Edit(step[0])
		testkit.EqualYAML(
			t,
			step[0],
			`{serverEnvs: [`+step[1]+`]}`,
			w.Settle().Accepted(t).Desired(testkit.KeyCluster).Object("spec"),
		)
	}
	w.Successor(`{}`).Call().Accepted(t)
	w.Successor(`{restartedAt: again}`).Call().Accepted(t)
}

func TestARestartThatWouldCostSomethingIsRefused(t *testing.T) {
	const ephemeral = "persistence: {type: ephemeral}, "
	w := testkit.Running(`{` + ephemeral + `restartedAt: first}`)
	w.Call().Accepted(t)
	w.Edit(`{` + ephemeral + `restartedAt: second}`)
	w.Call().ExpectHold(t, "InvalidSpec", "spec.restartedAt", `"second"`, "wipes its data")
	w.Edit(`{` + ephemeral + `tlsSANs: [a.io], expose: {ingress: {}}}`)
	a := w.Settle()
	a.Expect(t, "Stalled=True/Stalled", "undo the edit, or make a new VirtualCluster")
	testkit.Omits(t, a.String(), "spec.restartedAt")

	const theirs = `serverEnvs: [{name: THEIRS, value: hunter2}]`
	w = testkit.NewWorld(`{restartedAt: now}`)
	w.Adopt()
	w.Others = []testkit.Object{testkit.Existing("Cluster", `{spec: {`+theirs+`}}`)}
	w.Call().ExpectRefusal(t, "InvalidSpec", "spec.restartedAt", "being adopted")
	w.Edit(`{}`)
	w.Settle().Accepted(t)
	w.Edit(`{restartedAt: now}`)
	w.Call().ExpectHold(t, "InvalidSpec", "spec.restartedAt", "copy them to spec.serverEnvs")
	w.Edit(`{restartedAt: now, ` + theirs + `}`)
	testkit.Equal(t, "variables", 2,
		len(w.Call().Accepted(t).Desired(testkit.KeyCluster).Objects("spec", "serverEnvs")))

	testkit.NewWorld(`{restartedAt: `+strings.Repeat("a", 64)+`}`).Call().ExpectRefusal(t, "InvalidSpec",
		"keep it to 63")
}

func TestRemovingAnXRsOwnRestartVariableRestartsNothing(t *testing.T) {
	const ephemeral = "persistence: {type: ephemeral}"
	w := testkit.Running("{restartedAt: a, " + ephemeral + "}")
	before := w.Object(testkit.KeyCluster).Object("spec")
	w.LoseRecord()
	w.Edit("{serverEnvs: [{name: VIRTUALCLUSTER_RESTARTED_AT, value: a}], " + ephemeral + "}")
	w.Settle().Expect(t, "SpecValid=True/ValidWithWarnings", "the function's own variable")
	w.Edit("{" + ephemeral + "}")
	w.Settle().Expect(t, "SpecValid=True/Valid")
	testkit.Equal(t, "the Cluster's spec", before, w.Object(testkit.KeyCluster).Object("spec"))
}
