package compose_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func list(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

func specOfSize(n int) string {
	return fmt.Sprintf(`{version: v1.34.1+k3s1, tlsSANs: [%s], serverEnvs: [%s], access: {grants: [%s]},
		expose: {loadBalancer: {annotations: {%s}, loadBalancerSourceRanges: [%s]}}}`,
		list(10*n, "n%d.example.com"), list(20*n, "{name: V%d, value: a}"),
		list(6*n, "{provider: p0, group: g%d, role: view}"), list(6*n, "a%d: b"), list(12*n, "10.%d.0.0/16"))
}

func inputOfSize(n int) testkit.Object {
	return testkit.Input(fmt.Sprintf(`{policy: {}, profiles: [%s], identityProviders: [%s]}`,
		list(20*n, "{name: p%d, cluster: {servers: 3}, loadBalancer: {serverPort: 8888}}"),
		list(6*n, `{name: p%d, issuerURL: "https://p%[1]d.example.com", clientID: a}`)))
}

func runningOfSize(n int) *testkit.World {
	w := testkit.NewWorld(specOfSize(n))
	w.Input = inputOfSize(1).Without("policy")
	w.Settle()
	w.Input = inputOfSize(1) // The policy then finds violations, and so compares the XR with the record.
	return w
}

// BenchmarkGrowth reports how many times as long a call takes when one of its inputs is ten times as large.
// A ratio of up to 10 is growth in proportion.
func BenchmarkGrowth(b *testing.B) {
	for name, worldOf := range map[string]func(n int) *testkit.World{
		"XR": func(n int) *testkit.World {
			w := runningOfSize(1)
			w.Input = w.Input.With("Warn", "policy", "enforcement")
			w.Edit(specOfSize(n))
			return w
		},
		"Input": func(n int) *testkit.World {
			w := runningOfSize(1)
			w.Input = inputOfSize(n)
			return w
		},
		"XRAndRecord": runningOfSize,
		"RecordInAHold": func(n int) *testkit.World {
			w := runningOfSize(n)
			w.Edit(`{acess: {}}`)
			return w
		},
		"LiveObjects": func(n int) *testkit.World {
			w := runningOfSize(1)
			w.Input = w.Input.Without("policy")
			for i := range 3 * n { // Each replacement leaves a Service that drains.
				w.XR = w.XR.With(fields.Map{"revision": fmt.Sprint(i), "drainPeriod": "99h"}, "spec", "expose",
					"loadBalancer", "replacement")
				w.Settle()
			}
			return w
		},
	} {
		b.Run(name, func(b *testing.B) {
			worlds := []*testkit.World{worldOf(1), worldOf(10)}
			requests := []*fnv1.RunFunctionRequest{worlds[0].Request(), worlds[1].Request()}
			var took [2]time.Duration
			for b.Loop() {
				for i, w := range worlds {
					began := time.Now()
					a := w.Respond(requests[i])
					if took[i] += time.Since(began); a.Fatal() != "" || a.Held() != (name == "RecordInAHold") {
						b.Fatalf("the call took another path: %s", a.Refusal())
					}
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "ratio")
		})
	}
}
