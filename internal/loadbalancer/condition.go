package loadbalancer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// condition is EndpointsReady for one load balancer.
func (d *Decision) condition(observed *model.Observed) model.Condition {
	reason, message := d.describe(observed)
	return model.EndpointCondition(v1alpha1.Endpoint{Name: d.Name}, reason, message)
}

func (d *Decision) describe(observed *model.Observed) (reason, message string) {
	target := d.Target.String()
	if failure := provider.Failure(d.Target.subject(&d.Target.settings)); failure != "" {
		return v1alpha1.ReasonFailed, report.Sentences(target+" reports "+failure+".", d.stillServing(), d.conflict())
	}
	if !d.Target.Exists {
		return d.describeMissing(observed)
	}
	if !d.Target.canServe() {
		return d.describeWait(observed)
	}
	if difference := d.Target.difference(); difference != "" {
		return v1alpha1.ReasonUpdating, target + " " + difference
	}
	serves := target + " serves " + d.URL + "."
	switch {
	case d.awaitsSuccessor:
		return v1alpha1.ReasonReplacing, serves + " It is removed once clients have been sent to the new way in."
	case d.leaving:
		return v1alpha1.ReasonReplacing, serves + " It is removed once the edit has applied to the Cluster. " +
			report.SeeEvents
	case d.Current != d.Target:
		return v1alpha1.ReasonReplacing, report.Sentences(target,
			"has an address, and clients move once it has had it for", d.Wanted.WarmupPeriod.String()+".",
			d.stillServing())
	case len(d.Old) == 0:
		return v1alpha1.ReasonAvailable, serves
	case !d.Moved:
		return v1alpha1.ReasonReplacing, fmt.Sprintf(
			"%s %s stays until status and the kubeconfig Secret are seen to have moved. %s",
			serves, d.Old[0], report.SeeEvents)
	default:
		return v1alpha1.ReasonAvailable, fmt.Sprintf(
			"%s %s is draining, and goes %s after the move. Fetch any kubeconfig that holds its address again.",
			serves, d.Old[0], d.Wanted.DrainPeriod)
	}
}

// waitingReason is that of a target that cannot serve yet, and has not stalled.
func (d *Decision) waitingReason() string {
	if d.URL == "" {
		return v1alpha1.ReasonPending
	}
	return v1alpha1.ReasonReplacing
}

// describeMissing is for a target that has not been made.
func (d *Decision) describeMissing(observed *model.Observed) (reason, message string) {
	missing, stalled := d.Target.String()+" does not exist yet.", d.Target.String()+" has not been made in 5 minutes."
	cause := ""
	if d.awaitsEdit() {
		cause = "With strategy Recreate, it waits until the edit has applied to the Cluster."
	} else if d.nameHolder != nil {
		cause = "It waits until Service " + report.Word(d.nameHolder.Name) + " is gone, since both have one cloud name."
	}
	if !observed.WaitedTooLong(missing, stalled) {
		hint := provider.WaitingHint(d.Target.class())
		return d.waitingReason(),
			report.Sentences(missing, cause, d.stillServing(), d.conflict(), report.SeeEvents, hint)
	}
	if want := &d.Wanted.Settings; cause == "" && (len(want.Families) > 0 || want.DualStack()) {
		cause = "The API server refuses an IP family that the host does not have."
	}
	return v1alpha1.ReasonStalled,
		report.Sentences(stalled, cause, d.stillServing(), "The VirtualCluster's events say why.")
}

func (d *Decision) describeWait(observed *model.Observed) (reason, message string) {
	reason, wait, advice := d.waitingReason(), "is waiting for an address.", ""
	switch start := d.Target.waitStart(); {
	case d.Target.terminating():
		wait = "is being deleted, and will be made again once its finalizers are done."
	case !start.IsZero() && !observed.Now.Before(start.Add(model.StalledAfter)):
		reason, wait = v1alpha1.ReasonStalled, "has had no address for 5 minutes."
		advice = "See the Service's events; if it has none, no controller serves its class."
	default:
		advice = "If this lasts, check that a controller serves its class."
	}
	hint := provider.WaitingHint(d.Target.class())
	if holder := d.heldByK3k(observed); holder != "" {
		advice, hint = holder, ""
	}
	return reason, report.Sentences(d.Target.String(), wait, d.stillServing(), d.conflict(), advice, hint)
}

// waitStart is when the wait for an address began, if that is known.
func (s *Planned) waitStart() time.Time {
	if s.next.servedOrder > 0 {
		return s.next.waitingSince
	}
	return s.live.CreationTimestamp.Time
}

func (d *Decision) stillServing() string {
	if d.URL == "" || d.Current == d.Target {
		return ""
	}
	return fmt.Sprintf("%s still serves %s.", d.Current, d.URL)
}

func (d *Decision) conflict() string {
	for _, old := range d.Old {
		if conflict := d.Conflict(old); conflict != "" {
			return conflict
		}
	}
	return ""
}

// difference says how a Service differs from what it is sent, or returns "".
func (s *Planned) difference() string {
	const advice = ". " + report.SeeEvents
	want, live := &s.settings, readPorts(s.live)
	for _, p := range want.Ports {
		if !slices.ContainsFunc(live, func(l model.Port) bool { return l.Clashes(p) && l.TargetPort == p.TargetPort }) {
			return fmt.Sprintf("does not forward port %d to %d yet%s", p.Port, p.TargetPort, advice)
		}
	}
	if strays := s.strayPorts(); len(strays) > 0 {
		return fmt.Sprintf("also has port %d, which someone else wrote and Crossplane cannot remove. "+
			"Remove it with kubectl edit.", strays[0].Port)
	}
	if len(want.SourceRanges) > 0 && !slices.Equal(want.SourceRanges, s.live.Spec.LoadBalancerSourceRanges) {
		return "does not have the source ranges that were asked for yet" + advice
	}
	if encode(want) != encode(&s.applied) {
		return "does not have the latest settings yet" + advice
	}
	return s.wrongAddress()
}

// Paused returns EndpointsReady for Services that a refusal leaves as they are.
func Paused(observed *model.Observed) model.Condition {
	urls := Serving(observed)
	for _, e := range observed.XR.Status.Endpoints {
		if e.Type == v1alpha1.TypeLoadBalancer {
			// Clients use the URL that was published, whatever else could serve them.
			urls[e.Name] = cmp.Or(e.URL, urls[e.Name])
		}
	}
	ok := observed.Cluster.Standing == model.Composed || observed.Cluster.Standing == model.Unlisted ||
		len(observed.Services) > 0
	lines := []string{"No load balancer is made or changed until SpecValid is True."}
	for _, name := range slices.Sorted(maps.Keys(urls)) {
		state := "still serves " + urls[name]
		if urls[name] == "" {
			ok, state = false, "has no address"
		} else if !Serves(observed, urls[name]) {
			ok, state = false, "no longer serves "+report.Word(urls[name])
		}
		lines = append(lines, "Load balancer "+report.Word(name)+" "+state+".")
	}
	message := report.Shorten(strings.Join(lines, "\n"), report.MaxMessageBytes)
	if ok {
		return model.Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: message}
	}
	return model.Condition{Reason: v1alpha1.ReasonPending, Message: message}
}

func (d *Decision) events() []model.Event {
	var events []model.Event
	if d.Wanted != nil && !d.Target.Exists && !d.awaitsEdit() && len(d.Old)+len(d.Dropped) > 0 {
		events = append(events, model.Event{Reason: "ReplacingLoadBalancer", Message: fmt.Sprintf(
			"Load balancer %s cannot take the edit in place. Creating %s, with strategy %s.",
			d.Name, d.Target, d.Wanted.Strategy)})
	}
	for _, s := range d.Dropped {
		message := fmt.Sprintf("Deleting %s of load balancer %s.", s, report.Word(d.Name))
		events = append(events, model.Event{Reason: "DeletingService", Message: message})
	}
	return events
}
