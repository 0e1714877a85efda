package endpoint

import (
	"cmp"
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// A Choice says where clients are sent. It is made once in a call.
type Choice struct {
	// Primary names the endpoint that the XR asks to publish.
	Primary string

	// Endpoints holds the decision for each candidate.
	Endpoints []Endpoint

	// Contexts are the external contexts of the kubeconfig, and Publish is its current context.
	Contexts []Context
	Publish  Context

	// StatusURL is the value for status.url. It is empty if clients get the in-cluster URL only because no
	// external URL is available yet.
	StatusURL string

	// Eventual and EventualContexts are what Publish and Contexts will be once every object is
	// ready, if nobody acts.
	Eventual         Context
	EventualContexts []Context

	// Broken is the URL of the Secret's current context, if that target no longer works.
	Broken string

	// Memory goes on the Secret, for the next call.
	Memory Memory

	// secretIsBehind is true until the Secret is seen to have the published target.
	secretIsBehind bool
}

// A Context is the target of one endpoint in the kubeconfig.
type Context struct {
	Endpoint string
	Target
}

// An Endpoint is a candidate, and what is decided for it. Its Wait also covers the waits
// that Choose adds, such as a warm-up.
type Endpoint struct {
	Candidate

	// Serving is the target of the endpoint's context: Wanted, Live, or nil if neither works.
	Serving *Offer

	// Keep tells the package that composes the endpoint's objects to keep the Live target working. For a removed
	// endpoint, Keep means that the objects stay as they are.
	Keep bool

	// Eventual is the target of the context once every object is ready, or nil.
	Eventual *Target

	// Outage is true if the edit closes the endpoint before anything takes its place.
	Outage bool

	published, warm, overdue bool
	warming                  *Warming
}

func (e *Endpoint) context() Context {
	return Context{e.Entry.Name, e.Serving.Target}
}

// Find returns the decision for an endpoint, or an empty decision if there is no such candidate.
func (c *Choice) Find(endpointType, name string) *Endpoint {
	for i := range c.Endpoints {
		if e := &c.Endpoints[i]; e.Entry.Type == endpointType && e.Entry.Name == name {
			return e
		}
	}
	return &Endpoint{}
}

// primary returns nil if the XR asks to publish the in-cluster URL.
func (c *Choice) primary() *Endpoint {
	for i := range c.Endpoints {
		if e := &c.Endpoints[i]; e.Entry.Name == c.Primary && e.Wanted != nil {
			return e
		}
	}
	return nil
}

// isShadowed reports whether another endpoint has the same name, and a better claim to the
// context and the entry in status. Only a removed endpoint can share its name.
func (c *Choice) isShadowed(e *Endpoint) bool {
	for i := range c.Endpoints {
		if other := &c.Endpoints[i]; other != e && other.Entry.Name == e.Entry.Name {
			return other.published || (e.Removed && !e.published)
		}
	}
	return false
}

// isListed reports whether the endpoint appears in status and in EndpointsReady.
func (e *Endpoint) isListed() bool {
	return !e.Removed || e.Serving != nil
}

// Status returns status.endpoints. If there are more than the XRD can hold, the last are left
// out, but never the published endpoint.
func (c *Choice) Status(limit int) []v1alpha1.Endpoint {
	var entries []v1alpha1.Endpoint
	for i := range c.Endpoints {
		switch e := &c.Endpoints[i]; {
		case !e.isListed() || c.isShadowed(e):
		case len(entries) < limit:
			entries = append(entries, e.status())
		case e.published:
			entries[limit-1] = e.status()
		}
	}
	return entries
}

func (e *Endpoint) status() v1alpha1.Endpoint {
	entry := e.Entry
	if e.Serving != nil {
		entry.URL = e.Serving.URL
	}
	if offer := cmp.Or(e.Serving, e.Wanted); entry.Port == 0 && offer != nil && entry.Type != v1alpha1.TypeNodePort {
		_, entry.Port = model.SplitURL(offer.URL)
	}
	switch {
	case e.IsPending():
		entry.Phase = v1alpha1.PhasePending
	case e.Wanted != nil && e.Serving != e.Wanted:
		entry.Phase = v1alpha1.PhaseReplacing
	case entry.Phase == "":
		entry.Phase = v1alpha1.PhaseReady
	}
	return entry
}

// IsPending reports whether the XR asks for an endpoint that clients cannot use yet.
func (e *Endpoint) IsPending() bool {
	if e.Wanted == nil { // A node port with no address needs only its port.
		return !e.Removed && e.Entry.Port == 0
	}
	return e.Serving == nil
}

// ServerNames returns the server names of the wanted and the kept targets.
func (c *Choice) ServerNames() []string {
	var names []string
	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		if e.Wanted != nil {
			names = append(names, e.Wanted.ServerName)
		}
		if e.Keep && e.Live != nil {
			names = append(names, e.Live.ServerName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Deadlines returns the moments at which the choice changes, though no object does.
func (c *Choice) Deadlines() []time.Time {
	var deadlines []time.Time
	for i := range c.Endpoints {
		e := &c.Endpoints[i]
		if e.Wait != nil && e.Wait.Cause.stalls() {
			deadlines = append(deadlines, e.Wait.Since.Add(model.StalledAfter))
		}
		clientsAwaitIt := e.Live != nil || (e.Entry.Name == c.Primary && !e.published)
		if e.warming != nil && clientsAwaitIt {
			deadlines = append(deadlines, e.warming.Since.Add(e.Warmup))
		}
	}
	return deadlines
}
