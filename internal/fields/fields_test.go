package fields_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestMerge(t *testing.T) {
	const first = `{a: {b: 1, c: 1}, list: [1, 2], kept: 1, object: {a: 1}}`
	below := testkit.Parse(first)
	merged := fields.Merge(below, testkit.Parse(`{a: {c: 2}, list: [3], kept: null, object: 1, empty: {}}`))
	testkit.EqualYAML(t, "merged", `{a: {b: 1, c: 2}, list: [3], kept: 1, object: 1, empty: {}}`, merged)
	testkit.EqualYAML(t, "the first layer, afterwards", first, below)
}

func TestWithCopiesWhatItChanges(t *testing.T) {
	m := testkit.Parse(`{a: {b: 1}}`)
	testkit.EqualYAML(t, "set", `{a: {b: 1, c: {d: x}}}`, fields.With(m, "x", "a", "c", "d"))
	testkit.EqualYAML(t, "removed", `{a: {}}`, fields.With(m, nil, "a", "b"))
	testkit.EqualYAML(t, "nothing to remove", `{a: {b: 1}}`, fields.With(m, nil, "c", "d"))
	testkit.EqualYAML(t, "the original", `{a: {b: 1}}`, m)
}

func TestAsReadsPastWhatDoesNotFit(t *testing.T) {
	// Keys come in any order, so each misfit is tried before and after each good field.
	for range 20 {
		s := testkit.As[corev1.Service](`{
  metadata: {creationTimestamp: soon, labels: 1, name: a},
  spec: {ports: [{port: x}, {port: 1.5}, {port: 443, targetPort: {}}], type: []},
  status: {loadBalancer: {ingress: [{ip: 203.0.113.1}]}}}`)
		testkit.Equal(t, "the good fields", []any{"a", int32(443), "203.0.113.1"},
			[]any{s.Name, s.Spec.Ports[2].Port, s.Status.LoadBalancer.Ingress[0].IP})
	}
}
