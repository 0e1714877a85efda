package compose

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// composeWaysIn joins every kind of way in, and picks the one to publish.
func (p *Parts) composeWaysIn(o *model.Observed, wanted *model.Blueprint, held []v1alpha1.Endpoint) {
	var heldLoadBalancers []string
	holdRoute := !p.EditApplied
	for _, e := range held {
		holdRoute = holdRoute || e.Type == v1alpha1.TypeGateway
		if e.Type == v1alpha1.TypeLoadBalancer {
			heldLoadBalancers = append(heldLoadBalancers, e.Name)
		}
	}

	var conditions []model.Condition
	add := func(part model.Part, endpoints []model.Endpoint) {
		p.WaysIn.Resources = append(p.WaysIn.Resources, part.Resources...)
		p.WaysIn.Events = append(p.WaysIn.Events, part.Events...)
		p.WaysIn.Deadlines = append(p.WaysIn.Deadlines, part.Deadlines...)
		p.WaysIn.Warnings.Append(part.Warnings)
		if len(endpoints) > 0 {
			conditions = append(conditions, part.Condition)
		}
		for _, e := range endpoints {
			if p.Ways.Named(e.Name).Name == "" { // A load balancer that is leaving may still have the name.
				p.Ways.Endpoints = append(p.Ways.Endpoints, e)
			}
		}
	}
	p.Decisions = loadbalancer.Decide(wanted.LoadBalancers, o, p.EditApplied, heldLoadBalancers...)
	add(loadbalancer.Build(p.Decisions, o))
	add(gateway.Compose(o, wanted.Gateway, holdRoute))
	add(k3k.Expose(o, wanted))

	chosen := p.Ways.Named(p.Ways.Chosen)
	needsRestart, unserved := k3k.NeedsRestart(o, wanted, chosen)
	if unserved {
		conditions = append(conditions, needsRestart)
	}
	p.WaysIn.Condition = model.Summarize(conditions)

	if i := slices.IndexFunc(p.Ways.Endpoints, func(e model.Endpoint) bool { return e.Name == wanted.Primary }); i > 0 {
		p.Ways.Endpoints = slices.Concat(p.Ways.Endpoints[i:i+1], p.Ways.Endpoints[:i], p.Ways.Endpoints[i+1:])
	}
	p.Ways.Published = publish(o, &p.Ways, p.EditApplied, unserved)
}

// publish returns the chosen way in. A working URL is never given up for none, so until
// that has a URL whose name the servers have, it returns the one that clients are sent to now.
func publish(o *model.Observed, ways *model.Ways, editApplied, unserved bool) model.Endpoint {
	inCluster := k3k.InCluster(o)
	before := model.Endpoint{}
	for _, url := range slices.Backward(publishedURLs(o)) {
		for _, e := range ways.Endpoints {
			if e.URL != "" && (e.URL == url || o.XR.Endpoint(e.Type, e.Name).URL == url) {
				before = e
			}
		}
	}
	if o.XR.Status.URL == inCluster.URL { // The Secret also has this one, while there is no other.
		before = inCluster
	}

	switch chosen := ways.Named(ways.Chosen); {
	case chosen.URL != "" && (!unserved || before.URL == ""):
		return chosen
	case ways.Chosen == inCluster.Name && (editApplied || before.URL == ""):
		return inCluster
	default:
		return before
	}
}

// publishedURLs returns where status, and then the Secret, send clients now.
func publishedURLs(o *model.Observed) []string {
	urls := []string{o.XR.Status.URL}
	if o.Secret.Object != nil {
		urls = append(urls, kubeconfig.Server(o.Secret.Object))
	}
	return slices.DeleteFunc(urls, func(url string) bool { return url == "" })
}

// awaitingSuccessor returns the ways in that clients are still sent to, though one of
// another kind is chosen. If the XR has dropped one, it stays until they have moved. One
// load balancer does not wait for another, which may need its address or its quota.
func awaitingSuccessor(o *model.Observed, wanted *model.Blueprint) []v1alpha1.Endpoint {
	chosen, urls := wanted.Chosen(), publishedURLs(o)
	// The successor may have the same URL, which then leaves nothing to wait for.
	urls = slices.DeleteFunc(urls, func(url string) bool {
		isSuccessor := func(e v1alpha1.Endpoint) bool { return e.Name == chosen && e.URL == url }
		return slices.ContainsFunc(o.XR.Status.Endpoints, isSuccessor)
	})
	return slices.DeleteFunc(slices.Clone(o.XR.Status.Endpoints), func(e v1alpha1.Endpoint) bool {
		bothLoadBalancers := e.Type == v1alpha1.TypeLoadBalancer && wanted.HasLoadBalancer(chosen)
		hasSuccessor := chosen != e.Name && chosen != v1alpha1.EndpointInCluster && !bothLoadBalancers
		return !hasSuccessor || !slices.Contains(urls, e.URL)
	})
}

// keepPublished puts back k3k's Ingress or node port, while clients cannot be sent away from it.
func keepPublished(
	o *model.Observed, wanted *model.Blueprint, held []v1alpha1.Endpoint, editApplied bool,
) *model.Blueprint {
	if !editApplied {
		held = slices.DeleteFunc(slices.Clone(o.XR.Status.Endpoints), func(e v1alpha1.Endpoint) bool {
			return !slices.Contains(publishedURLs(o), e.URL)
		})
	}
	for _, e := range held {
		if e.Type == v1alpha1.TypeIngress || e.Type == v1alpha1.TypeNodePort {
			return k3k.KeepExposing(o, wanted, e)
		}
	}
	return wanted
}

// stillServes reports whether an entry of status, for a way in that is no load balancer, still holds.
func stillServes(o *model.Observed, e v1alpha1.Endpoint) bool {
	if e.Type == v1alpha1.TypeGateway {
		return gateway.Serves(o)
	}
	return k3k.StillExposes(o, e)
}

// pausedWaysIn returns EndpointsReady for the ways in that a refusal leaves as they are.
func pausedWaysIn(o *model.Observed) model.Condition {
	conditions := []model.Condition{loadbalancer.Paused(o)}
	for _, e := range o.XR.Status.Endpoints {
		reason, state := v1alpha1.ReasonAvailable, "It is kept as it is."
		switch {
		case e.Type == v1alpha1.TypeLoadBalancer:
			continue
		case e.Phase == v1alpha1.PhasePending:
			reason, state = v1alpha1.ReasonPending, "It has no URL."
		case !stillServes(o, e):
			reason, state = v1alpha1.ReasonPending, "It no longer serves."
		}
		conditions = append(conditions, model.EndpointCondition(e, reason, state))
	}
	return model.Summarize(conditions)
}

// failIfDead keeps conditions from being True while the Secret, as clients read it
// now, leads to nothing that we serve. The endpoints that are to be published serve.
func failIfDead(o *model.Observed, next []model.Endpoint, advice string, conditions ...*model.Condition) {
	if o.Secret.Object == nil {
		return
	}
	url := kubeconfig.Server(o.Secret.Object)
	isNext := func(e model.Endpoint) bool { return e.URL == url }
	isOpen := func(e v1alpha1.Endpoint) bool {
		return e.URL == url && e.Type != v1alpha1.TypeLoadBalancer && stillServes(o, e)
	}
	if url == "" || slices.ContainsFunc(next, isNext) || url == k3k.InClusterURL(o) ||
		loadbalancer.Serves(o, url) || slices.ContainsFunc(o.XR.Status.Endpoints, isOpen) {
		return
	}
	dead := "Secret " + o.Secret.Name + " leads to " + report.Word(url) + ", which nothing serves. " + advice
	for _, c := range conditions {
		if c.OK {
			*c = model.Condition{Reason: v1alpha1.ReasonPending, Message: dead}
		}
	}
}
