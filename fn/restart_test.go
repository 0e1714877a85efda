package fn_test

import (
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestRestartedAtSetsAVariableThatOutlivesTheField(t *testing.T) {
	const own, ourVariable = `{name: A, value: a}`, `{name: VIRTUALCLUSTER_RESTARTED_AT, value: `
	w := running(`{serverEnvs: [` + own + `]}`)
	w.Input = testkit.Input(`{policy: {allowedFields: [serverEnvs]}}`)
	for _, step := range [][2]string{
		{`{serverEnvs: [` + own + `], restartedAt: "1"}`, own + `, ` + ourVariable + `"1"}`},
		{`{serverEnvs: [` + own + `]}`, own + `, ` + ourVariable + `"1"}`},
		{`{restartedAt: "no"}`, ourVariable + `"no"}`},
		{`{restartedAt: ""}`, ourVariable + `"no"}`},
	} {
		w.edit(step[0])
		testkit.EqualYAML(
			t,
			step[0],
			`{serverEnvs: [`+step[1]+`]}`,
			w.settle().accepted(t).desired(keyCluster).Object("spec"),
		)
	}
	w.successor(`{}`).call().accepted(t)
	w.successor(`{restartedAt: again}`).call().accepted(t)
}

func TestARestartThatWouldCostSomethingIsRefused(t *testing.T) {
	const ephemeral = "persistence: {type: ephemeral}, "
	w := running(`{` + ephemeral + `restartedAt: first}`)
	w.call().accepted(t)
	w.edit(`{` + ephemeral + `restartedAt: second}`)
	w.call().expectRefusal(t, "InvalidSpec", "spec.restartedAt", `"second"`, "wipes its data")
	w.edit(`{` + ephemeral + `tlsSANs: [a.io], expose: {ingress: {}}}`)
	a := w.settle()
	a.expect(t, "Stalled=True/Stalled", "undo the edit, or make a new VirtualCluster")
	testkit.Omits(t, a.String(), "spec.restartedAt")

	const theirs = `serverEnvs: [{name: THEIRS, value: hunter2}]`
	w = newWorld(`{restartedAt: now}`)
	w.adopt()
	w.Others = []testkit.Object{existing("Cluster", `{spec: {`+theirs+`}}`)}
	w.call().expectRefusal(t, "InvalidSpec", "spec.restartedAt", "being adopted")
	w.edit(`{}`)
	w.settle().accepted(t)
	w.edit(`{restartedAt: now}`)
	w.call().expectRefusal(t, "InvalidSpec", "spec.restartedAt", "copy them to spec.serverEnvs")
	w.edit(`{restartedAt: now, ` + theirs + `}`)
	testkit.Equal(t, "variables", 2, len(w.call().accepted(t).desired(keyCluster).Objects("spec", "serverEnvs")))

	newWorld(`{restartedAt: `+strings.Repeat("a", 64)+`}`).call().expectRefusal(t, "InvalidSpec", "keep it to 63")
}

func TestAPlatformsOwnRestartedAtStaysItsOwn(t *testing.T) {
	w := newWorld(`{restartedAt: {any: shape}}`)
	w.Input = testkit.Input(`{extraFields: [restartedAt]}`)
	testkit.EqualYAML(t, "the Cluster's spec", `{}`, w.call().accepted(t).desired(keyCluster).Object("spec"))
}
