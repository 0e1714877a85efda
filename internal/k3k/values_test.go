package k3k_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestSameAtComparesWhatK3kWouldRun(t *testing.T) {
	for _, tc := range []struct {
		field, a, b string
		same        bool
	}{
		{"serverLimit", "{memory: 1Gi}", "{memory: 1024Mi}", true},
		{"serverLimit", "{memory: 1Gi}", "{memory: 1Gi, cpu: 1}", false},
		{"sync", "{}", "{secrets: {enabled: true}, ingresses: {enabled: false}}", true},
		{"sync", "{}", "{ingresses: {enabled: true}}", false},
		{"serverArgs", "[]", "null", true},
		{"serverArgs", "[a, b]", "[b, a]", false},
		{"securityContext", "{}", "null", false},
	} {
		a, b := testkit.Parse("{agents: 1, "+tc.field+": "+tc.a+"}"), testkit.Parse(tc.field+": "+tc.b)
		testkit.Equal(t, tc.a+" against "+tc.b, tc.same, k3k.SameAt(a, b, tc.field))
	}
}

func TestOnlyTheXRCanRestateAValueThatK3kChose(t *testing.T) {
	const restated = "{clusterCIDR: 10.42.0.0/16}"
	spec := testkit.Parse(`{mode: shared, clusterCIDR: 10.42.0.0/16, serviceCIDR: 10.50.0.0/16, servers: 3}`)
	testkit.EqualYAML(t, "the spec", `{mode: virtual, clusterCIDR: 10.42.0.0/16, servers: 3}`,
		k3k.KeepImmutable(spec, testkit.Parse(restated), testkit.Parse(`{mode: virtual, servers: 1}`)))
}
