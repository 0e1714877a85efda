package endpoint

import (
	"cmp"
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// Choose decides where clients are sent. It first picks the target of each endpoint's
// context, and then picks the endpoint whose context is the current one.
func Choose(s *Situation) *Choice {
	c := &Choice{Primary: s.Primary, Endpoints: make([]Endpoint, len(s.Candidates))}
	for i, candidate := range s.Candidates {
		c.Endpoints[i].Candidate = candidate
	}
	primary, current := c.primary(), s.current(c.Endpoints)
	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		s.warmUp(e)
		if e.Wanted == nil {
			s.retire(e, current, primary)
		} else {
			s.serve(e)
		}
	}

	published := s.publish(c.Endpoints, current, primary)
	s.record(c, current, published)
	s.forecast(c, primary)
	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		e.Wait = s.waitOf(e, primary, published)
		s.timeWait(e, &c.Memory)
	}
	return c
}

// current returns the endpoint of the Secret's current context, or nil.
func (s *Situation) current(endpoints []Endpoint) *Endpoint {
	var named *Endpoint
	for i := range endpoints {
		e := &endpoints[i]
		if e.Entry.Name != s.InUse.Current {
			continue
		}
		// A removed load balancer can have the name of its successor, such as "gateway".
		if named == nil || s.inUse(e, e.Wanted) || s.inUse(e, e.Live) {
			named = e
		}
	}
	return named
}

func (s *Situation) inUse(e *Endpoint, offer *Offer) bool {
	return offer != nil && s.InUse.Has(e.Entry.Name, offer.Target)
}

// works reports whether a context may lead to a target. The function cannot see a restart that someone made by
// hand, so NameMissing may be out of date. A target that is already in the Secret is therefore trusted. Any other
// target waits for a restart that the function can see.
func (s *Situation) works(e *Endpoint, offer *Offer) bool {
	return offer != nil && offer.Ready && (offer.NameState == NameInCertificate || s.inUse(e, offer))
}

// serve picks the target of a wanted endpoint's context. The context stays on the live target
// until the wanted target works and is warm.
func (s *Situation) serve(e *Endpoint) {
	liveWorks := s.works(e, e.Live)
	switch {
	case s.works(e, e.Wanted) && (e.warm || !liveWorks):
		e.Serving = e.Wanted
	case liveWorks:
		e.Serving = e.Live
	}
	// Keep the old target until the Secret has moved, after which there is no Live offer. If both offers
	// have the same target, as on a new Gateway with the same hostname, the Secret never changes. The
	// Live offer is then kept only until the Wanted offer serves.
	e.Keep = e.Live != nil && (e.Serving != e.Wanted || e.Live.Target != e.Wanted.Target)
	e.Outage = e.Recreating
}

// retire decides whether an endpoint with no wanted target stays open.
func (s *Situation) retire(e, current, primary *Endpoint) {
	hasSuccessor := e == current && primary != nil
	blocksSuccessor := hasSuccessor && slices.Contains(e.Blocks, primary.Entry.Name)
	// The endpoint closes early for its successor only if the certificate has the successor's server name.
	// Otherwise the successor could not serve until the servers restart, and clients would have nothing.
	makesWay := blocksSuccessor && primary.Wanted.NameState == NameInCertificate

	// Crossplane deletes before it applies. If the Cluster then refused the edit, clients would
	// have lost the endpoint for nothing, so every endpoint stays until the edit has applied.
	e.Keep = !s.EditApplied || (hasSuccessor && !makesWay)
	if _, hasContext := s.InUse.Contexts[e.Entry.Name]; e.Keep && hasContext && s.works(e, e.Live) {
		e.Serving = e.Live
	}
	// Outage is a forecast, so it also covers a successor whose restart is still under way.
	e.Outage = blocksSuccessor && primary.Wanted.NameState != NameMissing
}

// warmUp works out whether the wanted target has worked for its whole warm-up.
func (s *Situation) warmUp(e *Endpoint) {
	if !s.works(e, e.Wanted) {
		return
	}
	timer, recorded := s.InUse.Memory.warming(e, e.Wanted)
	// A target that is in the Secret with no timer has been published, or its timer was lost. It counts as warm,
	// unless an old target remains for clients to use, or the object itself records when it became ready.
	if !recorded && s.inUse(e, e.Wanted) && e.Live == nil && e.Wanted.ReadySince.IsZero() {
		e.warm = !e.WarmupPaused
		return
	}
	if e.Wanted.ReadySince.After(timer.Since) {
		timer.Since = e.Wanted.ReadySince
	}
	if !model.HasStarted(timer.Since, s.Now) {
		timer.Since = s.Now
	}
	elapsed := !s.Now.Before(timer.Since.Add(e.Warmup))
	if e.WarmupPaused && !elapsed {
		timer.Since = time.Time{} // The warm-up starts again after the pause.
	}
	timer.Since = timer.Since.UTC()
	e.warming, e.warm = &timer, elapsed && !e.WarmupPaused
}

// publish returns the endpoint that clients are sent to, or nil for the in-cluster URL.
func (s *Situation) publish(endpoints []Endpoint, current, primary *Endpoint) *Endpoint {
	currentWorks := current != nil && current.Serving != nil
	if primary == nil {
		if currentWorks && !s.EditApplied {
			return current
		}
		return nil
	}

	switch {
	case primary.takesNewClients() && primary.Serving == primary.Wanted && primary.warm:
		return primary
	case currentWorks:
		return current
	case primary.takesNewClients():
		return primary // Clients have no external target that works, so a warm-up would only delay them.
	case s.hadExternalTarget():
		return fallback(endpoints)
	default:
		// A new cluster waits for its primary endpoint. If another endpoint went first, whoever
		// fetched the kubeconfig as soon as the XR was Ready would get the wrong URL.
		return nil
	}
}

// takesNewClients reports whether the endpoint's target is known to work, and to go on working.
func (e *Endpoint) takesNewClients() bool {
	return e.Serving != nil && e.Serving.NameState == NameInCertificate && !e.Serving.PortChanging
}

// hadExternalTarget reports whether clients have, or were forced to leave, an external target.
func (s *Situation) hadExternalTarget() bool {
	return s.InUse.Memory.Displaced || (s.InUse.Current != "" && s.InUse.Current != v1alpha1.EndpointInCluster)
}

// fallback returns the best endpoint for clients whose target has stopped working, or nil. An Ingress
// is never a fallback, because nothing shows that its controller passes TLS through.
func fallback(endpoints []Endpoint) *Endpoint {
	var best *Endpoint
	for i := range endpoints {
		e := &endpoints[i]
		usable := e.takesNewClients() && e.Entry.Type != v1alpha1.TypeIngress
		if usable && (best == nil || fitness(e) > fitness(best)) {
			best = e
		}
	}
	return best
}

// fitness prefers a target that clients will not have to leave again, and then a warm target.
func fitness(e *Endpoint) int {
	switch {
	case e.Serving != e.Wanted:
		return 0
	case !e.warm:
		return 1
	default:
		return 2
	}
}

// record fills in the contexts, and what the next call must remember.
func (s *Situation) record(c *Choice, current, published *Endpoint) {
	c.Publish = Context{v1alpha1.EndpointInCluster, s.InCluster}
	switch {
	case published != nil:
		c.Publish = published.context()
		c.StatusURL = c.Publish.URL
	case s.Primary == v1alpha1.EndpointInCluster, s.InUse.StatusURL == s.InCluster.URL:
		// A status.url that is already the in-cluster URL stays while a new primary endpoint comes up.
		c.StatusURL = c.Publish.URL
	default:
		c.Memory.Displaced = s.hadExternalTarget()
	}

	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		e.published = e == published
		if e.warming != nil && (!e.published || e.Live != nil) {
			c.Memory.Warming = append(c.Memory.Warming, *e.warming)
		}
		// Keep the live target's timer too. If the edit is undone, that target is wanted again.
		if e.Serving != nil && e.Serving == e.Live && !e.published {
			if timer, recorded := s.InUse.Memory.warming(e, e.Live); recorded {
				c.Memory.Warming = append(c.Memory.Warming, timer)
			}
		}
	}
	for i := range c.Endpoints {
		if e := &c.Endpoints[i]; e.Serving != nil && !c.isShadowed(e) {
			c.Contexts = append(c.Contexts, e.context())
		}
	}

	if s.InUse.FromSecret {
		c.secretIsBehind = s.InUse.Current != c.Publish.Endpoint || !s.InUse.Has(c.Publish.Endpoint, c.Publish.Target)
		c.Broken = s.brokenURL(current)
	}
}

// brokenURL returns the URL of the Secret's current context if that target does not work, or "".
func (s *Situation) brokenURL(current *Endpoint) string {
	if s.InUse.Current == v1alpha1.EndpointInCluster || (current != nil && s.contextWorks(current)) {
		return ""
	}
	return s.InUse.Contexts[s.InUse.Current].URL
}

// contextWorks reports whether the endpoint's context works as clients read it now.
func (s *Situation) contextWorks(e *Endpoint) bool {
	isInUse := func(target Target) bool { return s.InUse.Has(e.Entry.Name, target) }
	worksNow := func(offer *Offer) bool { return s.inUse(e, offer) && offer.Ready && !offer.NeedsRepair }
	return worksNow(e.Wanted) || worksNow(e.Live) || slices.ContainsFunc(e.Superseded, isInUse)
}

// forecast works out where clients end up if every object becomes ready and nobody acts.
func (s *Situation) forecast(c *Choice, primary *Endpoint) {
	needsRestart := primary != nil && primary.Wanted.NameState == NameMissing
	c.Eventual = Context{v1alpha1.EndpointInCluster, s.InCluster}
	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		switch {
		case e.Wanted != nil && (e.Wanted.NameState != NameMissing || s.inUse(e, e.Wanted)):
			e.Eventual = &Target{cmp.Or(e.EventualURL, e.Wanted.URL), e.Wanted.ServerName}
		case e.Serving != nil && (e.Wanted != nil || (needsRestart && e.published)):
			e.Eventual = &e.Serving.Target
		default:
			continue
		}
		context := Context{e.Entry.Name, *e.Eventual}
		c.EventualContexts = append(c.EventualContexts, context)
		if (needsRestart && e.published) || (!needsRestart && e == primary) {
			c.Eventual = context
		}
	}
}
