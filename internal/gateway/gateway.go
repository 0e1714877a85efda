// Package gateway composes the TLSRoute by which a shared Gateway reaches k3k's own
// Service, and says whether it serves.
package gateway

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Compose returns the route and its condition, and its Endpoint if it has one. A route
// that is no longer wanted stays for as long as it is held.
func Compose(o *model.Observed, wanted *model.Gateway, held bool) (model.Part, []model.Endpoint) {
	if wanted == nil {
		return leaving(o, held)
	}
	want := targetOf(o, wanted)
	e := newEndpoint(want.serverName)
	e.Port, e.Hosts, e.EventualURL = wanted.Port, wanted.DNSNames(), model.Address(wanted.Host).URL(wanted.Port)
	route := o.Route.Object
	if route == nil {
		part := model.Part{Condition: missing(o, e)}
		if o.Route.Standing != model.Unknown { // Until then, someone else's route may have the name.
			part.Resources = []model.Resource{resource(o, want, dnsName(wanted), time.Time{})}
		}
		return part, []model.Endpoint{e}
	}

	have, a := readTarget(route), readAnswer(route)
	var part model.Part
	var waitingSince time.Time
	if have == want && a.state == accepted && route.DeletionTimestamp == nil {
		e.URL = e.EventualURL
		part.Condition = model.EndpointCondition(e.Endpoint, v1alpha1.ReasonAvailable,
			describeParent(want.parent), "serves", e.URL, "to the server name", e.ServerName+".")
	} else {
		if have.parent == want.parent && Serves(o) { // It keeps what it had, through an edit.
			e.URL, e.Port, e.ServerName = shown(o).URL, cmp.Or(shown(o).Port, e.Port), have.serverName
		}
		waitingSince = waitStart(o, have != want)
		part.Deadlines = []time.Time{waitingSince.Add(model.StalledAfter)}
		part.Condition = waiting(o, wanted, e, waitingSince)
	}
	if e.URL != "" {
		e.Phase = v1alpha1.PhaseReady
	}
	if have == want && route.Generation <= 1 && waitingSince.Equal(route.CreationTimestamp.Time) {
		waitingSince = time.Time{} // The route shows that already, so a write is spared.
	}
	r := resource(o, want, dnsName(wanted), waitingSince)
	r.Ready = e.URL != ""
	part.Resources = []model.Resource{r}
	return part, []model.Endpoint{e}
}

// Serves reports whether there is a route that its parent has accepted, or has answered
// for before an edit. It is true of one that has not been looked for.
func Serves(o *model.Observed) bool {
	route := o.Route.Object
	if route == nil {
		return o.Route.Standing == model.Unknown
	}
	state := readAnswer(route).state
	return route.DeletionTimestamp == nil && (state == accepted || state == outdated) &&
		model.IsDNSName(readTarget(route).serverName)
}

func newEndpoint(serverName string) model.Endpoint {
	return model.Endpoint{ServerName: serverName, Endpoint: v1alpha1.Endpoint{
		Name: v1alpha1.EndpointGateway, Type: v1alpha1.TypeGateway, Phase: v1alpha1.PhasePending,
	}}
}

func shown(o *model.Observed) v1alpha1.Endpoint {
	return o.XR.Endpoint(v1alpha1.TypeGateway, v1alpha1.EndpointGateway)
}

func missing(o *model.Observed, e model.Endpoint) model.Condition {
	name := Kind + " " + o.Route.Name
	waiting, stalled := name+" does not exist yet.", name+" has not been made in 5 minutes."
	if o.WaitedTooLong(waiting, stalled) {
		return model.EndpointCondition(e.Endpoint, v1alpha1.ReasonStalled, stalled, report.SeeEvents)
	}
	return model.EndpointCondition(e.Endpoint, v1alpha1.ReasonPending, waiting, report.SeeEvents)
}

// waitStart is when the wait for an answer began. An edit starts it again.
func waitStart(o *model.Observed, editing bool) time.Time {
	route := o.Route.Object
	since, _ := time.Parse(time.RFC3339, route.Annotations[annotationWaitingSince])
	switch {
	case editing:
	case model.Running(since, o.Now):
		return since
	case shown(o).URL == "" && route.Generation <= 1 && !route.CreationTimestamp.IsZero():
		return route.CreationTimestamp.Time
	}
	return o.Now.Truncate(time.Second)
}

// waiting is the condition of a route that exists, and is not accepted as it is wanted.
func waiting(o *model.Observed, wanted *model.Gateway, e model.Endpoint, since time.Time) model.Condition {
	route, reason, stillServes := o.Route.Object, v1alpha1.ReasonPending, ""
	if e.URL != "" {
		reason, stillServes = v1alpha1.ReasonUpdating, "It keeps the URL "+e.URL+" meanwhile."
	}
	name, a := Kind+" "+o.Route.Name, readAnswer(route)
	switch {
	case route.DeletionTimestamp != nil:
		return model.EndpointCondition(e.Endpoint, reason,
			name+" is being deleted, and will be made again once its finalizers are done.")
	case readTarget(route) != targetOf(o, wanted):
		waiting, stalled := name+" does not have the latest settings yet.", name+" has not taken an edit in 5 minutes."
		if o.WaitedTooLong(waiting, stalled) {
			reason, waiting = v1alpha1.ReasonStalled, stalled
		}
		return model.EndpointCondition(e.Endpoint, reason, waiting, stillServes, report.SeeEvents)
	}
	awaitsServers := a.lacksBackend() && !k3k.Condition(o.Cluster.Object).OK
	if !o.Now.Before(since.Add(model.StalledAfter)) && !awaitsServers {
		reason = v1alpha1.ReasonStalled
	}
	return model.EndpointCondition(e.Endpoint, reason, a.explain(route, wanted), stillServes)
}

// leaving sends a route that is no longer wanted as it is, or drops it.
func leaving(o *model.Observed, held bool) (model.Part, []model.Endpoint) {
	route := o.Route.Object
	if route == nil || route.DeletionTimestamp != nil {
		return model.Part{}, nil
	}
	// Crossplane would forget, and not delete, one that the XR does not list or control.
	wouldLeak := o.Route.Standing != model.Composed || metav1.GetControllerOfNoCopy(route) == nil
	if !held && !wouldLeak {
		deleting := model.Event{Reason: "DeletingRoute", Message: "Deleting " + Kind + " " + o.Route.Name + "."}
		return model.Part{Events: []model.Event{deleting}}, nil
	}

	have := readTarget(route)
	r := resource(o, have, publishedName(route), time.Time{})
	r.Ready = true
	part := model.Part{Resources: []model.Resource{r}}
	if !held || !Serves(o) || shown(o).URL == "" {
		return part, nil
	}
	e := model.Endpoint{Endpoint: shown(o), ServerName: have.serverName}
	part.Condition = model.EndpointCondition(e.Endpoint, v1alpha1.ReasonReplacing, "It still serves", e.URL+".",
		"It is removed once the edit has applied to the Cluster, and clients have been sent to any new way in.")
	return part, []model.Endpoint{e}
}
