package decode_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func spec(text string) (*v1alpha1.VirtualClusterSpec, *report.Problems) {
	problems := &report.Problems{}
	return decode.Into[v1alpha1.VirtualClusterSpec](testkit.Parse(text), field.NewPath("spec"), problems), problems
}

func TestGoodFieldsAreReadBesideBadOnes(t *testing.T) {
	got, problems := spec(`{agents: x, hostUsers: false, mode: null, servers: 3, tlsSANs: [1, a], sync: {any: thing}}`)
	testkit.EqualYAML(t, "spec", `{hostUsers: false, servers: 3, tlsSANs: ["", a]}`,
		fields.Without(fields.As[fields.Map](got), "sync"))
	testkit.Equal(t, "problems", 2, problems.Len())
}

func TestEachProblemNamesTheFieldAndTheFix(t *testing.T) {
	for _, tc := range []struct{ spec, want string }{
		{`{servers: "3"}`, `spec.servers: "3" is a string; remove the quotes`},
		{`{servers: 1.5}`, `spec.servers: 1.5 is not valid; write a whole number`},
		{`{servers: 3000000000}`, `spec.servers: 3000000000 is not valid; write a whole number`},
		{`{version: 1.33}`, `spec.version: 1.33 is not a string; put it in quotes`},
		{`{mode: Shared}`, `spec.mode: "Shared" is not valid; write one of shared, virtual, hcp`},
		{`{serverArgs: --token=hunter2}`, `spec.serverArgs: is a string; write a list`},
		{`{serverArgs: [null]}`, `spec.serverArgs[0]: is empty; write a string or remove it`},
		{`{sync: []}`, `spec.sync: is a list; write an object`},
		{`{nodeSelector: {a b: {}}}`, `spec.nodeSelector["a b"]: is an object; write a string`},
		{`{serverLimit: {cpu: x}}`, `spec.serverLimit[cpu]: "x" is not valid; write a quantity, such as "500m" or ` +
			`"2Gi"`},
		{`{sevrers: null}`, `spec.sevrers: unknown field; did you mean servers?`},
		{`{expose: {loadBalancer: {class: a}}}`, `spec.expose.loadBalancer.class: unknown field; did you mean ` +
			`loadBalancerClass?`},
		{`{secretRef: a}`, `spec.secretRef: unknown field; did you mean tokenSecretRef?`},
		{`{expose: {loadBalancer: {servers: 3}}}`, `spec.expose.loadBalancer.servers: unknown field here; move it to ` +
			`spec.servers`},
		{`{expose: {loadBalancer: {metadata: {annotations: {a: b}, labels: {}}}}}`, `spec.expose.` +
			`loadBalancer.metadata: unknown field; remove this level, and write annotations, labels directly under ` +
			`spec.expose.loadBalancer`},
		{`{secretNamespace: a}`, `spec.secretNamespace: unknown field here; move it to spec.addons[].secretNamespace`},
	} {
		_, problems := spec(tc.spec)
		testkit.Equal(t, tc.spec, "\n- "+tc.want, problems.Message(""))
	}
}

func TestNoMoveIsAdvisedToAFieldThatMeansSomethingElse(t *testing.T) {
	for _, written := range []string{
		`{expose: {loadBalancer: {type: LoadBalancer}}}`,
		`{expose: {loadBalancer: {name: api}}}`,
		`{expose: {loadBalancer: {mode: ip}}}`,
		`{expose: {ingress: {hostname: a.example.com}}}`,
		`{type: NodePort}`,
	} {
		_, problems := spec(written)
		testkit.Equal(t, written, 1, problems.Len())
		testkit.Omits(t, problems.Message(""), "move it to")
	}
}
