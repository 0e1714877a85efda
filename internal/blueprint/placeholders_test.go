package blueprint_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestPlaceholdersExpandInThePlatformsValuesOnly(t *testing.T) {
	w := testkit.NewWorld(`{expose: {loadBalancer: {profile: a, annotations: {mine: "{name}"}}}}`)
	w.Input = testkit.Input(`
defaults: {loadBalancer: {annotations: {team: "{namespace}", json: '{"a": 1}'}}}
profiles: [{name: a, loadBalancer: {labels: {cluster: "{namespace}.{name}"}}}]`)
	service := w.Settle().Accepted(t).Services()[0]
	testkit.Equal(t, "values", []string{"testing", `{"a": 1}`, "{name}", "testing.guest"}, []string{
		service.Annotation("team"), service.Annotation("json"), service.Annotation("mine"), service.Label("cluster"),
	})
}

func TestServiceKeepsALiteralPlaceholderUntilItIsReplaced(t *testing.T) {
	const annotations = `annotations: {metallb.io/address-pool: "{namespace}"}`
	// The XR's own values never expand, so this is the Service that format 1 made of the Input.
	w := testkit.Running(`{expose: {loadBalancer: {` + annotations + `}}}`)
	before := w.Call().Services()
	w.LoseRecord()
	w.Input = testkit.Input(`{defaults: {loadBalancer: {` + annotations + `}}}`)
	w.Edit(`{expose: {loadBalancer: {}}}`)
	testkit.Equal(t, "Services", before, w.Settle().Services())

	w.Edit(`{expose: {loadBalancer: {loadBalancerClass: a.io/b, replacement: {drainPeriod: 0s}}}}`)
	w.Settle()
	after := w.Settle().Services()
	testkit.Equal(t, "Services after a replacement", 1, len(after))
	testkit.Equal(t, "pool", "testing", after[0].Annotation("metallb.io/address-pool"))
}

func TestPlaceholdersExpandInNamesAndArguments(t *testing.T) {
	const cluster = `{tlsSANs: ["{name}.{namespace}.example.com"], serverArgs: ["--node-label=a={name}", ` +
		`'--json={"a":1}']}`
	for spec, input := range map[string]string{
		`{}`:           `defaults: {cluster: ` + cluster + `}`,
		`{profile: a}`: `profiles: [{name: a, cluster: ` + cluster + `}]`,
	} {
		w := testkit.NewWorld(spec)
		w.Input = testkit.Input(input)
		a := w.Settle()
		a.Expect(t, "SpecValid=True/Valid")
		testkit.EqualYAML(t, "the Cluster's spec",
			`{tlsSANs: [guest.testing.example.com], serverArgs: [--node-label=a=guest, '--json={"a":1}']}`,
			a.Desired(testkit.KeyCluster).Object("spec"))
	}
}

func TestClusterKeepsALiteralArgumentButNotALiteralName(t *testing.T) {
	const cluster = `{tlsSANs: ["{name}.example.com"], serverArgs: ["--a={name}"]}`
	// The XR's own values never expand, so this is the Cluster that format 2 made of the Input.
	w := testkit.Running(cluster)
	w.Call().Expect(t, "SpecValid=True/ValidWithWarnings", "spec.tlsSANs", "write the name in full")
	w.LoseRecord()
	w.Input = testkit.Input(`defaults: {cluster: ` + cluster + `}`)
	w.Edit(`{}`)
	testkit.EqualYAML(t, "the Cluster's spec", `{tlsSANs: [guest.example.com], serverArgs: ["--a={name}"]}`,
		w.Settle().Desired(testkit.KeyCluster).Object("spec"))
}

func TestAnUnknownPlaceholderInANameIsRefusedUnlessItAlreadyRuns(t *testing.T) {
	const cluster = `{tlsSANs: ["{cluster}.example.com"]}`
	fresh, old := testkit.NewWorld(`{}`), testkit.Running(cluster)
	old.Edit(`{agents: 1}`)
	fresh.Input = testkit.Input(`defaults: {cluster: ` + cluster + `}`)
	old.Input = fresh.Input
	fresh.Call().ExpectRefusal(t, "InvalidInput", "input.defaults.cluster.tlsSANs", "unknown placeholder")
	old.Call().Expect(t, "SpecValid=True/ValidWithWarnings", "unknown placeholder")
}
