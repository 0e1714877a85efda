package endpoint

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const stalledAfter = 5 * time.Minute

// condition is EndpointsReady for one load balancer.
func (st *state) condition(now time.Time) report.Condition {
	reason, message := st.describe(now)
	return report.Condition{
		OK:      reason == v1alpha1.ReasonAvailable || reason == v1alpha1.ReasonReplacing,
		Reason:  reason,
		Message: "Load balancer " + st.lb.Name + ": " + message,
	}
}

func (st *state) describe(now time.Time) (reason, message string) {
	target := st.target.String()
	if failure := st.target.failure(); failure != "" {
		return v1alpha1.ReasonFailed, fmt.Sprintf("%s reports %s.%s%s", target, failure, st.stillServing(), st.contestedIP())
	}
	if !st.target.canServe() {
		return st.describeWait(now)
	}
	if difference := st.difference(); difference != "" {
		return v1alpha1.ReasonUpdating, target + " " + difference
	}
	serves := target + " serves " + st.url + "."
	switch {
	case len(st.old) == 0:
		return v1alpha1.ReasonAvailable, serves
	case !st.moved:
		return v1alpha1.ReasonReplacing, fmt.Sprintf("%s %s stays until status and the kubeconfig Secret are seen to have moved. %s", serves, st.old[0], report.SeeEvents)
	default:
		return v1alpha1.ReasonAvailable, fmt.Sprintf("%s %s is draining, and goes %s after the move. Fetch any kubeconfig that holds its address again.", serves, st.old[0], st.lb.DrainPeriod)
	}
}

func (st *state) describeWait(now time.Time) (reason, message string) {
	reason, wait, advice := v1alpha1.ReasonPending, "is waiting for an address", ""
	if st.url != "" {
		reason = v1alpha1.ReasonReplacing
	}
	switch from := st.target.waitingFrom(); {
	case st.target.live == nil:
		wait, advice = "does not exist yet", " "+report.SeeEvents
	case st.target.live.Terminating():
		wait = "is being deleted, and will be made again once its finalizers are done"
	case !from.IsZero() && !now.Before(from.Add(stalledAfter)):
		reason, wait = v1alpha1.ReasonStalled, "has had no address for 5 minutes"
		advice = " See the Service's events; if it has none, no controller serves its class."
	default:
		advice = " If this lasts, check that a controller serves its class."
	}
	return reason, fmt.Sprintf("%s %s.%s%s%s%s", st.target, wait, st.stillServing(), st.contestedIP(), advice, waitingHint(st.target.class()))
}

func (st *state) stillServing() string {
	if st.url == "" || st.current == st.target {
		return ""
	}
	return fmt.Sprintf(" %s still serves %s.", st.current, st.url)
}

func (st *state) contestedIP() string {
	target := Service{applied: st.lb.Settings}
	for _, old := range st.old {
		if conflict := target.Conflict(old); conflict != "" {
			return " " + conflict
		}
	}
	return ""
}

// Conflict explains why an overlap with an old Service cannot end, or returns "".
func (s *Service) Conflict(old *Service) string {
	for _, wanted := range s.applied.fixedAddresses() {
		if old.hasOrWants(wanted) {
			return fmt.Sprintf("Both Services want %s, which only one can have: ask for another address, or set replacement.strategy to Recreate and accept an outage.", report.Word(wanted))
		}
	}
	return ""
}

// difference says how the target differs from what was asked, or returns "".
func (st *state) difference() string {
	const advice = ". " + report.SeeEvents
	s, want := st.target, st.settingsOf(st.target)
	live := livePorts(s.live)
	for _, p := range want.Ports {
		if !slices.ContainsFunc(live, func(l Port) bool { return l.Clashes(p) && l.TargetPort == p.TargetPort }) {
			return fmt.Sprintf("does not forward port %d to %d yet%s", p.Port, p.TargetPort, advice)
		}
	}
	if stray := s.strayPorts(&want); len(stray) > 0 {
		return fmt.Sprintf("also has port %d, which someone else wrote and Crossplane cannot remove. Remove it with kubectl edit.", stray[0].Port)
	}
	if len(want.SourceRanges) > 0 && !slices.Equal(want.SourceRanges, s.live.Texts("spec", "loadBalancerSourceRanges")) {
		return "does not have the source ranges that were asked for yet" + advice
	}
	if want.encode() != s.applied.encode() {
		return "does not have the latest settings yet" + advice
	}
	return ""
}

// summarize gives the worst reason, and every message with the worst first.
func summarize(conditions []report.Condition) report.Condition {
	if len(conditions) == 0 {
		return report.Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: "No load balancer was asked for."}
	}
	worstFirst := []string{v1alpha1.ReasonFailed, v1alpha1.ReasonStalled, v1alpha1.ReasonPending, v1alpha1.ReasonUpdating, v1alpha1.ReasonReplacing, v1alpha1.ReasonAvailable}
	slices.SortStableFunc(conditions, func(a, b report.Condition) int {
		return slices.Index(worstFirst, a.Reason) - slices.Index(worstFirst, b.Reason)
	})
	messages := make([]string, len(conditions))
	for i, c := range conditions {
		messages[i] = c.Message
	}
	summary := conditions[0]
	summary.Message = report.Shorten(strings.Join(messages, "\n"), report.MaxMessageBytes)
	return summary
}

func (st *state) events() []report.Event {
	var events []report.Event
	if st.target.live == nil && len(st.old)+len(st.dropped) > 0 {
		events = append(events, report.Event{Reason: "ReplacingLoadBalancer", Message: fmt.Sprintf("Load balancer %s cannot take the edit in place. Creating %s, with strategy %s.", st.lb.Name, st.target, st.lb.Strategy)})
	}
	for _, s := range st.dropped {
		events = append(events, s.deletionEvent())
	}
	return events
}

func (s *Service) deletionEvent() report.Event {
	return report.Event{Reason: "DeletingService", Message: fmt.Sprintf("Deleting %s of load balancer %s.", s, report.Word(s.endpoint))}
}

// String names the Service, its class and its port, for messages.
func (s *Service) String() string {
	class := "no class"
	if c := s.class(); c != "" {
		class = "class " + report.Word(c)
	}
	return fmt.Sprintf("Service %s (%s, port %d)", report.Word(s.name), class, s.port())
}
