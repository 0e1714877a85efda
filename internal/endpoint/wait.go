package endpoint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Wait says why an endpoint is not yet as the XR asks.
type Wait struct {
	Cause Cause

	// Since is when the wait began. The package that makes the Candidate sets Since if the endpoint's object
	// records that time. Otherwise Choose keeps the timer in Memory.
	Since time.Time

	// Message is for the user. Overdue, if set, replaces it once the wait has stalled.
	Message, Overdue string
}

// A Cause is a reason to wait. The values are a stored format.
type Cause string

// These waits stall after model.StalledAfter.
const (
	NotMade     Cause = "NotMade"     // The object does not exist.
	NoAddress   Cause = "NoAddress"   // The Service has no address.
	NotAccepted Cause = "NotAccepted" // The Gateway has not accepted the route.
	NotUpdated  Cause = "NotUpdated"  // The object lacks the latest settings.
)

// These need someone to act at once.
const (
	Failed               Cause = "Failed"               // The object's controller reports an error.
	NameNotInCertificate Cause = "NameNotInCertificate" // The servers must be restarted.
)

// These end by themselves, or when another wait ends.
const (
	ServersStarting Cause = "ServersStarting"
	WarmingUp       Cause = "WarmingUp"
	SecretNotMoved  Cause = "SecretNotMoved"
	Blocked         Cause = "Blocked" // A removed endpoint must close first.
	Kept            Cause = "Kept"    // The endpoint is removed, but stays open for its clients.
)

func (c Cause) stalls() bool {
	return c == NotMade || c == NoAddress || c == NotAccepted || c == NotUpdated
}

// waitOf returns the wait that a user most needs to know of, or nil.
func (s *Situation) waitOf(e, primary, published *Endpoint) *Wait {
	if e.Wanted == nil && e.Serving != nil {
		return s.waitOfKept(e)
	}
	if e.Removed {
		return nil
	}
	// A missing server name is not reported for a non-primary endpoint whose context already has the wanted target.
	// Someone may have restarted the servers by hand, which the function cannot see.
	if e.Wanted != nil && (e == primary || !s.inUse(e, e.Wanted)) {
		if wait := s.waitForName(e, published); wait != nil {
			return wait
		}
	}

	switch {
	case e.Wait != nil:
		return e.Wait
	case e.Serving != e.Wanted, e == primary && e != published:
		return waitForWarmup(e, published)
	case e.Keep && e.Serving != nil:
		return &Wait{Cause: SecretNotMoved, Message: report.Sentences("It serves", e.Serving.URL+".",
			"The old target is kept until the kubeconfig Secret is seen to have moved.", report.SeeEvents)}
	default:
		return nil
	}
}

func (s *Situation) waitOfKept(e *Endpoint) *Wait {
	until := "It is removed once clients have been sent to endpoint " + report.Word(s.Primary) + "."
	if !s.EditApplied {
		until = "It is removed once the edit has applied to the Cluster. " + report.SeeEvents
	}
	return &Wait{Cause: Kept, Message: report.Sentences("It still serves", report.Word(e.Serving.URL)+".", until)}
}

func (s *Situation) waitForName(e, published *Endpoint) *Wait {
	name, meanwhile := e.Wanted.ServerName, ""
	if e.Serving != nil && e.Serving == e.Live {
		meanwhile = "It keeps the URL " + report.Word(e.Live.URL) + " meanwhile."
	} else if e.Entry.Name == s.Primary && published != nil && published != e {
		meanwhile = "Clients stay at " + report.Word(published.Serving.URL) + " meanwhile."
	}
	if e.Wait != nil && e.Wait.Cause == NotAccepted { // Say so now, or the user would learn of it only after a restart.
		meanwhile = report.Sentences(meanwhile, e.Wait.Message)
	}
	switch e.Wanted.NameState {
	case NameMissing:
		return &Wait{Cause: NameNotInCertificate, Message: report.Sentences(
			"Clients cannot verify", name, "until the servers restart:", s.RestartAdvice+".", meanwhile)}
	case NameAwaitsRestart:
		return &Wait{Cause: ServersStarting, Message: report.Sentences(
			"Clients can verify", name, "once the servers have finished restarting.", meanwhile)}
	default:
		return nil
	}
}

func waitForWarmup(e, published *Endpoint) *Wait {
	if e.Wanted == nil || !e.Wanted.Ready {
		return nil
	}
	message := fmt.Sprintf("It is ready at %s, and clients move once it has worked for %s.", e.Wanted.URL, e.Warmup)
	if e.WarmupPaused {
		message += " That time runs only while k3k, which connects through it, reports Ready: see ClusterReady."
	}
	if e.Serving == e.Wanted && published != nil {
		message += " They stay at " + report.Word(published.Serving.URL) + " meanwhile."
	}
	return &Wait{Cause: WarmingUp, Message: message}
}

// timeWait starts or continues the timer of a wait that can stall. An edit starts the timer again.
func (s *Situation) timeWait(e *Endpoint, next *Memory) {
	if e.Wait == nil || !e.Wait.Cause.stalls() {
		return
	}
	wait := *e.Wait
	if wait.Since.IsZero() {
		timer := s.InUse.Memory.Waiting[e.Entry.Name]
		continues := timer.Cause == wait.Cause && timer.Edit == s.Edit && model.HasStarted(timer.Since, s.Now)
		if !continues {
			timer = Waiting{Cause: wait.Cause, Edit: s.Edit, Since: s.Now}
		}
		if continues || s.WasWaiting {
			next.setWaiting(e.Entry.Name, timer)
		}
		wait.Since = timer.Since
	}
	e.Wait, e.overdue = &wait, !s.Now.Before(wait.Since.Add(model.StalledAfter))
}

// Condition returns EndpointsReady. It has the worst endpoint's reason, and a line for each
// endpoint with the worst first.
func (c *Choice) Condition() model.Condition {
	var lines []line
	for i := range c.Endpoints {
		if e := &c.Endpoints[i]; e.isListed() {
			lines = append(lines, line{e.reason(), Title(e.Entry) + ": " + e.message()})
		}
	}
	isWaiting := func(l line) bool { return l.reason != v1alpha1.ReasonAvailable }
	if c.secretIsBehind && !slices.ContainsFunc(lines, isWaiting) {
		lines = append(lines, line{
			v1alpha1.ReasonReplacing,
			"The kubeconfig Secret is not yet seen to lead to " + c.Publish.URL + ". " + report.SeeEvents,
		})
	}
	if len(lines) == 0 {
		return model.Condition{
			OK: true, Reason: v1alpha1.ReasonAvailable, Message: "No external endpoint was asked for.",
		}
	}
	return summarize(lines)
}

func (e *Endpoint) reason() string {
	switch {
	case e.Wait == nil:
		return v1alpha1.ReasonAvailable
	case e.Wait.Cause == Failed:
		return v1alpha1.ReasonFailed
	case e.overdue, e.Wait.Cause == NameNotInCertificate:
		return v1alpha1.ReasonStalled
	case e.IsPending():
		return v1alpha1.ReasonPending
	case e.Wait.Cause == NotUpdated, e.Wait.Cause == NotAccepted, e.Wait.Cause == ServersStarting:
		return v1alpha1.ReasonUpdating
	default:
		return v1alpha1.ReasonReplacing
	}
}

func (e *Endpoint) message() string {
	switch {
	case e.Wait == nil:
		return e.Description
	case e.overdue:
		return cmp.Or(e.Wait.Overdue,
			fmt.Sprintf("%s Nothing has changed in %.0f minutes.", e.Wait.Message, model.StalledAfter.Minutes()))
	default:
		return e.Wait.Message
	}
}

// A line is what EndpointsReady says of one endpoint.
type line struct {
	reason, text string
}

func summarize(lines []line) model.Condition {
	worstFirst := []string{
		v1alpha1.ReasonFailed, v1alpha1.ReasonStalled, v1alpha1.ReasonPending,
		v1alpha1.ReasonUpdating, v1alpha1.ReasonReplacing, v1alpha1.ReasonAvailable,
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		return slices.Index(worstFirst, a.reason) - slices.Index(worstFirst, b.reason)
	})
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	worst := lines[0].reason
	return model.Condition{
		OK:      worst == v1alpha1.ReasonAvailable || worst == v1alpha1.ReasonReplacing,
		Reason:  worst,
		Message: report.Shorten(strings.Join(texts, "\n"), report.MaxMessageBytes),
	}
}

// Title names an endpoint at the start of a sentence.
func Title(e v1alpha1.Endpoint) string {
	switch e.Type {
	case v1alpha1.TypeGateway, v1alpha1.TypeIngress:
		return e.Type
	case v1alpha1.TypeNodePort:
		return "Node port"
	case v1alpha1.TypeLoadBalancer:
		return "Load balancer " + report.Word(e.Name)
	default:
		return "Endpoint " + report.Word(e.Name)
	}
}

// WhileRefused returns EndpointsReady for a refused XR, whose objects stay as they are. It also returns
// the URL of the current context if that target no longer works. The candidates are those of an XR
// that asks for nothing, and listed are the entries of the XR's status.
func WhileRefused(candidates []Candidate, inUse *InUse, listed []v1alpha1.Endpoint) (_ model.Condition, broken string) {
	endpoints := map[string]*Endpoint{}
	for name := range inUse.Contexts {
		endpoints[name] = &Endpoint{Candidate: Candidate{Entry: v1alpha1.Endpoint{Name: name}}}
	}
	for _, entry := range listed {
		endpoints[entry.Name] = &Endpoint{Candidate: Candidate{Entry: entry}}
	}
	for _, candidate := range candidates {
		endpoints[candidate.Entry.Name] = &Endpoint{Candidate: candidate}
	}
	delete(endpoints, v1alpha1.EndpointInCluster)

	s := &Situation{InUse: inUse}
	var lines []line
	for _, name := range slices.Sorted(maps.Keys(endpoints)) {
		lines = append(lines, s.describeWhileRefused(endpoints[name]))
	}
	lines = append(lines, line{v1alpha1.ReasonAvailable, "No endpoint is made or changed until SpecValid is True."})
	if inUse.FromSecret {
		broken = s.brokenURL(endpoints[inUse.Current])
	}
	return summarize(lines), broken
}

func (s *Situation) describeWhileRefused(e *Endpoint) line {
	title := Title(e.Entry)
	context, hasContext := s.InUse.Contexts[e.Entry.Name]
	switch {
	case hasContext && s.contextWorks(e):
		return line{v1alpha1.ReasonAvailable, title + " still serves " + report.Word(context.URL) + "."}
	case hasContext:
		return line{v1alpha1.ReasonPending, title + " no longer serves " + report.Word(context.URL) + "."}
	case e.Live != nil && e.Live.Ready:
		return line{v1alpha1.ReasonAvailable, title + " still serves " + report.Word(e.Live.URL) + "."}
	case e.Entry.Type == v1alpha1.TypeNodePort && e.Entry.Port != 0:
		return line{v1alpha1.ReasonAvailable, title + " is kept as it is."}
	default:
		return line{v1alpha1.ReasonPending, title + " has no address."}
	}
}
