package model

import (
	"slices"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// StalledAfter is how long a way in may wait before someone is asked to look.
const StalledAfter = 5 * time.Minute

// An Endpoint is one way to reach the API server.
type Endpoint struct {
	// Endpoint is its entry in the XR's status. The URL is empty until it serves.
	v1alpha1.Endpoint

	// ServerName is the name that clients expect in the server's certificate.
	ServerName string

	// Hosts are the DNS names and addresses to add to that certificate.
	Hosts []string

	// EventualURL is the URL once the edit has applied, for a plan. A load balancer
	// works it out only when asked.
	EventualURL string
}

// Ways are all the ways in, and the one that clients are sent to.
type Ways struct {
	Endpoints []Endpoint

	// Chosen names the one that the XR asks to publish.
	Chosen string

	// Published is the chosen one, or until that has a URL the one before it. It may
	// be the in-cluster one, which is not among the Endpoints, or the zero value.
	Published Endpoint
}

// Named returns the Endpoint of a name, or the zero value.
func (w *Ways) Named(name string) Endpoint {
	if i := slices.IndexFunc(w.Endpoints, func(e Endpoint) bool { return e.Name == name }); i >= 0 {
		return w.Endpoints[i]
	}
	return Endpoint{}
}

// Title names a way in at the start of a sentence.
func Title(e v1alpha1.Endpoint) string {
	switch e.Type {
	case v1alpha1.TypeGateway, v1alpha1.TypeIngress:
		return e.Type
	case v1alpha1.TypeNodePort:
		return "Node port"
	default:
		return "Load balancer " + report.Word(e.Name)
	}
}

// EndpointCondition is EndpointsReady for one way in.
func EndpointCondition(e v1alpha1.Endpoint, reason string, sentences ...string) Condition {
	return Condition{
		OK:      reason == v1alpha1.ReasonAvailable || reason == v1alpha1.ReasonReplacing,
		Reason:  reason,
		Message: Title(e) + ": " + report.Sentences(sentences...),
	}
}

// Summarize joins the conditions of several ways in. It gives the worst reason, and
// every message with the worst first.
func Summarize(conditions []Condition) Condition {
	if len(conditions) == 0 {
		return Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: "No load balancer was asked for."}
	}
	worstFirst := []string{
		v1alpha1.ReasonFailed, v1alpha1.ReasonStalled, v1alpha1.ReasonPending,
		v1alpha1.ReasonUpdating, v1alpha1.ReasonReplacing, v1alpha1.ReasonAvailable,
	}
	conditions = slices.SortedStableFunc(slices.Values(conditions), func(a, b Condition) int {
		return slices.Index(worstFirst, a.Reason) - slices.Index(worstFirst, b.Reason)
	})
	summary := conditions[0]
	for _, c := range conditions[1:] {
		summary.Message += "\n" + c.Message
	}
	summary.Message = report.Shorten(summary.Message, report.MaxMessageBytes)
	return summary
}

// WaitedTooLong times the wait for an object that does not exist, and so cannot hold a
// timer. It goes by how long EndpointsReady has said that it is waiting, and holds for
// as long as that says that it has stalled, or until the next edit.
func (o *Observed) WaitedTooLong(waiting, stalled string) bool {
	shown := o.XR.Condition(v1alpha1.ConditionEndpointsReady)
	if seen := o.XR.Condition(xpv2.TypeSynced).ObservedGeneration; seen != 0 && seen != o.XR.Generation {
		return false
	}
	overdue := !shown.LastTransitionTime.IsZero() && !o.Now.Before(shown.LastTransitionTime.Add(StalledAfter))
	return strings.Contains(shown.Message, stalled) || (overdue && strings.Contains(shown.Message, waiting))
}

// ShownFor returns how long the XR has shown a condition just as it is, or 0.
func (o *Observed) ShownFor(c Condition) time.Duration {
	shown := o.XR.Condition(xpv2.ConditionType(c.Type))
	since := shown.LastTransitionTime.Time
	if string(shown.Reason) != c.Reason || shown.Message != c.Message || !Running(since, o.Now) {
		return 0
	}
	return o.Now.Sub(since)
}

// Running is false of a timer that has not started, or that starts in the future.
func Running(since, now time.Time) bool {
	return !since.IsZero() && !since.After(now)
}
