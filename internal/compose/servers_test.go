package compose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	oneServer    = `{version: v1.34.1-k3s1}`
	threeServers = `{version: v1.34.1-k3s1, servers: 3}`

	stuckPodAdvice = "delete that pod"
)

// expectServers reconciles, and checks ClusterReady, written as in "True/Degraded", and the column STATUS.
func (s story) expectServers(clusterReady, health string, mentions ...string) {
	s.t.Helper()
	s.reconcile()
	c := s.Condition("ClusterReady")
	testkit.Equal(s.t, "ClusterReady", clusterReady, c.Text("status")+"/"+c.Text("reason"))
	testkit.Equal(s.t, "health", health, s.health())
	testkit.Mentions(s.t, c.Text("message"), mentions...)
}

func (s story) setCrashing(crashing bool, pods ...int) {
	s.pods = slices.Clone(s.pods)
	for _, i := range pods {
		s.pods[i].crashing, s.pods[i].ready = crashing, !crashing
	}
	s.putStatefulSet()
	s.runK3k()
}

// rollOut runs k3k and the StatefulSet controller for some steps, with no time passing.
func (s story) rollOut(steps int) {
	for range steps {
		s.reconcile()
		s.runK3k()
		s.runStatefulSet()
	}
}

func (s story) wait(d time.Duration) { s.Now = s.Now.Add(d) }

func TestServersThatCrash(t *testing.T) {
	s := running(t, threeServers)
	s.setCrashing(true, 2)
	s.expectServers("True/Degraded", "Progressing", "2 of 3 ready")
	s.setCrashing(true, 1)
	s.expectServers("False/Unavailable", "Progressing", "1 of 3 ready", "describe pods -l cluster=guest,role=server")
	testkit.EqualYAML(t, "status.servers", `{desired: 3, ready: 1, updated: 3}`, s.XR.Object("status", "servers"))

	// A pod that flaps makes no progress.
	for range 9 {
		s.wait(time.Minute)
		s.setCrashing(false, 1)
		s.expectServers("True/Degraded", "Progressing")
		s.setCrashing(true, 1)
		s.expectServers("False/Unavailable", "Progressing")
	}
	s.wait(time.Minute)
	s.expectServers("False/Unavailable", "ServersNotReady", "no progress for 10 minutes", "usual causes")

	s.edit(`{version: v1.34.2-k3s1, servers: 3}`)
	s.rollOut(2)
	s.expectServers("False/Unavailable", "Progressing", stuckPodAdvice)
	s.setCrashing(false, 1, 2)
	s.settle()
	s.expectServers("True/Available", "Healthy")
	testkit.Equal(t, "the record", "", s.object(keyCluster).Annotation(ours+"servers-waiting"))
}

func TestOneServerIsEnoughWithAnExternalDatabase(t *testing.T) {
	s := running(t, `{servers: 2, serverArgs: [--datastore-endpoint=postgres://db]}`)
	testkit.Equal(t, "SpecValid", "Valid", s.Condition("SpecValid").Text("reason"))
	s.setCrashing(true, 1)
	s.expectServers("True/Degraded", "Progressing")
}

func TestAStuckRolloutAndItsUndo(t *testing.T) {
	for _, tc := range []struct{ spec, during, overdue string }{
		{oneServer, "False/Restarting", "False/Unavailable"},
		{threeServers, "True/Restarting", "True/Restarting"},
	} {
		s := running(t, tc.spec)
		s.edit(strings.Replace(tc.spec, "v1.34.1-k3s1", missingVersion, 1))
		s.rollOut(3)
		s.expectServers(tc.during, "Progressing", "1 up to date")
		testkit.Omits(t, s.Condition("ClusterReady").Text("message"), stuckPodAdvice)
		s.wait(10 * time.Minute)
		s.expectServers(tc.overdue, "ServersNotReady", "an image that does not exist")
		testkit.Equal(t, "status.version", "v1.34.1-k3s1", s.XR.Text("status", "version"))

		s.edit(tc.spec)
		s.rollOut(3)
		s.expectServers(tc.overdue, "Progressing", stuckPodAdvice)
		testkit.Equal(t, "SpecValid", "Valid", s.Condition("SpecValid").Text("reason"))
		s.pods = slices.DeleteFunc(slices.Clone(s.pods), func(p pod) bool { return !p.ready })
		s.settle()
		s.expectServers("True/Available", "Healthy")
	}
}

func TestASlowRolloutThatProgressesNeverStalls(t *testing.T) {
	for name, begin := range map[string]func(*testing.T) story{
		"FirstStart": func(t *testing.T) story { t.Helper(); return starting(t, `{servers: 5}`) },
		"Upgrade": func(t *testing.T) story {
			t.Helper()
			return editing(t, `{servers: 5}`, `{servers: 5, version: v1.34.2-k3s1}`)
		},
		"ScaleUp": func(t *testing.T) story { t.Helper(); return editing(t, `{servers: 3}`, `{servers: 7}`) },
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			for s.rollOut(1); s.health() != "Healthy"; s.rollOut(1) {
				if reason := s.Condition("ClusterReady").
					Text("reason"); s.health() != "Progressing" ||
					reason == "Unavailable" {
					t.Fatalf("after %s the XR is %s, with %s", s.Now.Sub(start), s.health(), reason)
				}
				s.wait(3 * time.Minute)
			}
			testkit.Equal(t, "it took longer than the deadline", true, s.Now.Sub(start) > 20*time.Minute)
		})
	}
}

func editing(t *testing.T, from, to string) story {
	t.Helper()
	s := running(t, from)
	s.edit(to)
	return s
}

func TestAClusterThatNeverStartsStalls(t *testing.T) {
	for _, observeServers := range []bool{true, false} {
		s := starting(t, `{version: `+missingVersion+`}`)
		s.observeServers = observeServers
		s.rollOut(3)
		s.wait(10*time.Minute - time.Second)
		s.expectServers("False/Provisioning", "Progressing")
		testkit.Equal(t, "the record", "", s.object(keyCluster).Annotation(ours+"servers-waiting"))
		s.wait(time.Second)
		s.expectServers("False/Provisioning", "ServersNotReady", "describe pods", "a volume claim that is pending")
		s.edit(oneServer)
		s.rollOut(2)
		s.expectServers("False/Provisioning", "Progressing")
	}
}

func TestAFirstStartKeepsOneMessageUntilItIsSlow(t *testing.T) {
	s := starting(t, `{version: `+missingVersion+`}`)
	s.reconcile()
	s.reconcile()
	first := s.Condition("ClusterReady").Text("message")
	testkit.Mentions(t, first, "start the servers")
	for range 3 {
		s.rollOut(1)
		s.wait(39 * time.Second)
		s.reconcile()
		testkit.Equal(t, "the message", first, s.Condition("ClusterReady").Text("message"))
	}
	s.wait(3 * time.Second)
	s.expectServers("False/Provisioning", "Progressing", "0 of 1 ready")
}

func TestAStalledFirstStartSaysWhyHoweverYoungTheClusterSeems(t *testing.T) {
	s := starting(t, `{version: `+missingVersion+`}`)
	s.reconcile()
	s.wait(-time.Hour) // The API server's clock, which dated the Cluster, is ahead of the function's.
	s.rollOut(3)
	s.wait(10 * time.Minute)
	s.expectServers("False/Provisioning", "ServersNotReady", "0 of 1 ready", "describe pods", "usual causes")
}

func TestAnEditWaitsOnlyIfItMayRestartServers(t *testing.T) {
	for edit, waits := range map[string]bool{
		`agents: 2`: false, `tlsSANs: [a.example.com]`: false, `version: v1.34.1+k3s1`: false,
		`tokenSecretRef: {name: a}`:                                   false,
		`secretMounts: [{secretName: a, mountPath: /a, role: agent}]`: false,
		// The stand-in for k3k ignores this field, as k3k does under a VirtualClusterPolicy that overrides it.
		`priorityClass: high`: true,
	} {
		s := editing(t, `{}`, "{"+edit+"}")
		s.reconcile()
		if waits {
			s.wait(14 * time.Second)
			s.expectServers("True/Restarting", "Progressing", "Waiting for k3k")
			s.wait(time.Second)
		}
		s.expectServers("True/Available", "Healthy")
	}
}

func TestAnUpgradeThatK3kNeverStartsStalls(t *testing.T) {
	s := editing(t, oneServer, `{version: v1.34.2-k3s1}`)
	s.reconcile()
	s.wait(10 * time.Minute)
	s.expectServers("True/Restarting", "ServersNotReady", "check k3k's controller")
}

func TestVersionsAreJudgedByWhatRan(t *testing.T) {
	warning := func(s story) string { return s.Condition("SpecValid").Text("message") }
	s := editing(t, `{version: v1.32.1-k3s1}`, oneServer)
	s.rollOut(2)
	testkit.Mentions(t, warning(s), "skips a minor version", "upgrade to v1.33 first")
	s.settle()
	testkit.Equal(t, "the warning once the servers run the version", "", warning(s))

	s.apply(`{version: v1.33.1-k3s1}`)
	testkit.Mentions(t, warning(s), "is below v1.34, which this cluster has run")
	for servers, want := range map[int]string{2: "write 1 or 3", 4: "write 3 or 5"} {
		testkit.Mentions(t, warning(running(t, fmt.Sprintf(`{servers: %d}`, servers))), want)
	}
}
