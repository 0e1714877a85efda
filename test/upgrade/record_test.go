package upgrade

import (
	"math/rand/v2"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// In each of these, only the live objects remember something that the record must keep. This needs no stack.
func TestWhatOnlyTheObjectsRememberGoesIntoTheRecord(t *testing.T) {
	const (
		corp   = `identityProviders: [{name: corp, issuerURL: "https://sso.example.com", clientID: k8s}]`
		logins = "access: {grants: [{provider: corp, group: a, role: edit}]}"
	)
	released, today := serveBoth(t)
	for name, c := range map[string]struct {
		since                         int
		first, then, input, nextInput string
		refusedAtUpgrade              bool
	}{
		"RemovedRestartedAt": {since: 3, first: "restartedAt: a"},
		"RemovedLogins":      {since: 3, first: logins, input: corp, nextInput: corp},
		"RemovedProvider":    {since: 3, first: logins, then: logins, input: corp},
		"ChangedDefault":     {input: "defaults: {cluster: {mode: virtual}}"},
		"Violation": {
			first: "serverArgs: [a]", then: "serverArgs: [a]", nextInput: "policy: {forbiddenPorts: [443]}",
		},
		"RefusedAtTheUpgrade": {refusedAtUpgrade: true},
	} {
		if checkout.ReleasedFormat() < c.since {
			continue
		}
		t.Run(name, func(t *testing.T) {
			const common = "{version: v1.34.1+k3s1, expose: {loadBalancer: {}}, "
			w := newWorld(t, rand.New(rand.NewPCG(1, 0)))
			w.Input = testkit.Input(c.input)
			for _, fields := range []string{c.first, c.first, c.first, c.then, c.then} {
				w.Edit(common + fields + "}")
				expect.Equal(t, "the released program's refusal", "", w.reconcile(released))
				w.RunControllers()
			}
			spec, services := w.Object(testkit.KeyCluster).Object("spec"), w.services()
			step := func(p program, fields string) (refusal string) {
				w.Edit(common + fields + "}")
				refusal = w.reconcile(p)
				expect.Equal(t, "the Cluster's spec", spec, w.Object(testkit.KeyCluster).Object("spec"))
				expect.Equal(t, "Services", services, w.services())
				return refusal
			}

			w.Input = testkit.Input(c.nextInput)
			if c.refusedAtUpgrade {
				expect.Mentions(t, step(released, "srevers: 1"), "paused")
				expect.Mentions(t, step(today, "srevers: 1"), "paused")
			}
			for range 2 {
				expect.Equal(t, "the refusal", "", step(today, c.then))
			}
			expect.Mentions(t, step(today, "srevers: 1"), "still repaired")
		})
	}
}
