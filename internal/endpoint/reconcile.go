package endpoint

import (
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Request holds all that decides a VirtualCluster's Services.
type Request struct {
	// Owner is the VirtualCluster's name.
	Owner    string
	Wanted   []LoadBalancer
	Observed []Service
	Shown    func(endpoint string) Shown
	Now      time.Time
}

// A Result holds the Services to compose, and what to say of them.
type Result struct {
	Services []Desired

	// Endpoints has an entry for each wanted load balancer, in the same order.
	Endpoints []v1alpha1.Endpoint

	// Hosts are the hostnames and addresses of all of the Services.
	Hosts []string

	Condition report.Condition
	Events    []report.Event
	Deadline  report.Deadline
}

// Desired is a Service to compose.
type Desired struct {
	Key    string
	Object object.Object

	// Exists is whether it is observed.
	Exists bool

	// Ready is whether any Service of its load balancer serves, so that the XR
	// stays ready through an overlap.
	Ready bool
}

// Reconcile decides a VirtualCluster's Services. Crossplane deletes an observed
// one that the result leaves out.
func Reconcile(req *Request) Result {
	var result Result
	unclaimed := byEndpoint(req.Observed)
	conditions := make([]report.Condition, 0, len(req.Wanted))
	for i := range req.Wanted {
		lb := &req.Wanted[i]
		st := step(req.Owner, lb, unclaimed[lb.Name], req.Shown(lb.Name), req.Now)
		delete(unclaimed, lb.Name)

		result.compose(req.Owner, st)
		result.Endpoints = append(result.Endpoints, st.status())
		result.Events = append(result.Events, st.events()...)
		conditions = append(conditions, st.condition(req.Now))
		st.considerDeadlines(&result.Deadline, req.Now)
	}
	result.Condition = summarize(conditions)

	for i := range req.Observed {
		s := &req.Observed[i]
		if _, removed := unclaimed[s.endpoint]; removed && s.ownerless() {
			result.Services = append(result.Services, Desired{Key: s.key, Object: s.build(req.Owner, &s.applied, false), Exists: true, Ready: true})
		} else if removed {
			result.Events = append(result.Events, s.deletionEvent())
		}
	}
	return result
}

// byEndpoint groups copies of the Services, which the state machine may change.
func byEndpoint(services []Service) map[string][]*Service {
	groups := map[string][]*Service{}
	for _, s := range services {
		groups[s.endpoint] = append(groups[s.endpoint], &s)
	}
	return groups
}

// compose adds a load balancer's Services. Each DNS name goes to the first that
// asks for it, starting with the current one.
func (r *Result) compose(owner string, st *state) {
	rest := slices.DeleteFunc(slices.Concat([]*Service{st.target}, st.old), func(s *Service) bool { return s == st.current })
	var published []string
	for _, s := range slices.Concat([]*Service{st.current}, rest) {
		settings := st.settingsOf(s)
		names := settings.dnsNames()
		publish := !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(published, name) })
		if publish {
			published = append(published, names...)
		}
		r.Services = append(r.Services, Desired{Key: s.key, Object: s.build(owner, &settings, publish), Exists: s.live != nil, Ready: st.url != ""})
		r.Hosts = append(r.Hosts, s.addresses...)
		if settings.Hostname != "" {
			r.Hosts = append(r.Hosts, settings.Hostname)
		}
	}
}

func (st *state) status() v1alpha1.Endpoint {
	return v1alpha1.Endpoint{
		Name:              st.lb.Name,
		Type:              "LoadBalancer",
		Phase:             st.phase(),
		ServiceName:       st.current.name,
		LoadBalancerClass: st.current.class(),
		Port:              st.current.port(),
		Addresses:         slices.Sorted(slices.Values(st.current.addresses)),
		URL:               st.url,
	}
}

func (st *state) considerDeadlines(deadline *report.Deadline, now time.Time) {
	if from := st.target.waitingFrom(); len(st.target.addresses) == 0 && !from.IsZero() {
		deadline.Consider(from.Add(stalledAfter), now)
	}
	for _, s := range st.old {
		if !s.drainingSince.IsZero() {
			// Even a period of zero ends only at the next call.
			deadline.Consider(s.drainingSince.Add(max(st.lb.DrainPeriod, 1)), now)
		}
	}
}

// Serving returns the URL of each observed load balancer, or "" for one that has
// none, whatever is wanted.
func Serving(services []Service, shown func(endpoint string) Shown) map[string]string {
	urls := map[string]string{}
	for name, group := range byEndpoint(services) {
		urls[name] = ""
		rankByTurn(group, shown(name))
		if i := slices.IndexFunc(group, (*Service).canServe); i >= 0 {
			urls[name] = group[i].url(group[i].applied.Hostname, shown(name).URL)
		}
	}
	return urls
}
