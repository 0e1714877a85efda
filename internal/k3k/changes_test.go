package k3k_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestChanges(t *testing.T) {
	cases := map[string]struct {
		before, after        string
		changes, restartedBy []string
	}{
		"DefaultWritten": {`{}`, `{servers: 1, mode: shared}`, nil, nil},
		"DefaultLeftOut": {`{servers: 1, sync: {secrets: {enabled: true}}}`, `{}`, nil, nil},
		"SameQuantity": {
			`{persistence: {storageRequestSize: 2G}}`,
			`{persistence: {storageRequestSize: 2000M}}`,
			nil,
			nil,
		},
		"EmptyList":        {`{}`, `{serverArgs: []}`, nil, nil},
		"K3ksLoadBalancer": {`{expose: {loadBalancer: {}}}`, `{}`, nil, nil},
		"EmptyWayIn":       {`{}`, `{expose: {nodePort: {}}}`, []string{"spec.expose.nodePort"}, nil},
		"MoreServers":      {`{servers: 3}`, `{servers: 5}`, []string{"spec.servers"}, nil},
		"SecondServer":     {`{}`, `{servers: 2}`, []string{"spec.servers"}, []string{"servers"}},
		"Removed":          {`{nodeSelector: {a: b}}`, `{}`, []string{"spec.nodeSelector.a"}, []string{"nodeSelector"}},
		"OnlyAgents":       {`{}`, `{agentArgs: [a]}`, []string{"spec.agentArgs"}, nil},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			changes, restartedBy := k3k.Changes(
				testkit.Parse(tc.after),
				&model.Cluster{Spec: testkit.Parse(tc.before)},
				true,
			)
			var paths []string
			for _, c := range changes {
				paths = append(paths, c.Path)
			}
			testkit.Equal(t, "changes", tc.changes, paths)
			testkit.Equal(t, "restarted by", tc.restartedBy, restartedBy)
		})
	}
}
