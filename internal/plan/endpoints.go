package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

func (p *plan) loadBalancers() {
	var deleted []*loadbalancer.Service
	for _, d := range p.Parts.Decisions {
		kept := slices.SortedFunc(slices.Values(d.Planned()), func(a, b *loadbalancer.Planned) int {
			return strings.Compare(a.Key, b.Key)
		})
		for _, s := range kept {
			switch {
			case d.Wanted == nil: // It is kept only until Crossplane can delete it.
				deleted = append(deleted, s.Service)
			case s.Exists:
				p.existingService(&d, s)
			default:
				p.newService(&d)
			}
		}
		deleted = append(deleted, d.Dropped...)
		if d.Wanted == nil {
			p.note(Delete)
		}
	}
	for _, s := range deleted {
		p.step("delete", s.String())
	}
}

func (p *plan) existingService(d *loadbalancer.Decision, s *loadbalancer.Planned) {
	if changes := d.Changes(p.Observed.XR.Name, s); len(changes) > 0 {
		p.step("change", s.String(), changes...)
	}
	if s != d.Current {
		p.step("keep", fmt.Sprintf("%s, while load balancer %s is %s", s, d.Name, d.Phase()))
	}
}

func (p *plan) newService(d *loadbalancer.Decision) {
	if len(d.Old)+len(d.Dropped) == 0 {
		p.step("create", d.Target.String()+", for load balancer "+d.Name)
		return
	}
	p.note(Replace)
	p.step("replace", "load balancer "+d.Name)
	p.detail("new: %s", d.Target)
	for _, old := range d.Old {
		p.detail("old: %s, deleted once clients have moved and the drain period is over", old)
		if conflict := d.Conflict(old); conflict != "" {
			p.detail("%s", conflict)
		}
	}
	if d.URL == "" {
		p.detail("It has no address until the new Service gets one.")
	}
}

func (p *plan) route() {
	wanted, name := p.Wanted.Gateway, gateway.Kind+" "+p.Observed.Route.Name
	switch exists := p.Observed.Route.Object != nil; {
	case wanted == nil && exists:
		p.note(Delete)
		p.step("delete", name)
	case wanted == nil:
	case !exists:
		p.step("create", gateway.Describe(p.Observed, wanted))
	default:
		if changes := gateway.Changes(p.Observed, wanted); len(changes) > 0 {
			p.step("change", name, changes...)
			// A downloaded kubeconfig would send a server name that no route has.
			if slices.ContainsFunc(changes, func(c report.Change) bool { return c.Path == "spec.hostnames" }) {
				p.note(URLChange)
			}
		}
	}
}

// carriers names the objects that an edit must reach, before the Secret can follow.
func (p *plan) carriers() string {
	if p.Wanted.Gateway != nil {
		return "Services and the route"
	}
	return "Services"
}

// eventualWays returns the ways in as they will be once all is applied and serves.
func (p *plan) eventualWays() *model.Ways {
	ways := &model.Ways{Endpoints: slices.Clone(p.Parts.Ways.Endpoints), Chosen: p.Parts.Ways.Chosen}
	for i := range ways.Endpoints {
		e := &ways.Endpoints[i]
		isIts := func(d loadbalancer.Decision) bool { return d.Name == e.Name && d.Wanted != nil }
		if d := slices.IndexFunc(p.Parts.Decisions, isIts); d >= 0 {
			e.URL = p.Parts.Decisions[d].EventualURL(p.Observed)
		} else {
			e.URL = e.EventualURL
		}
	}
	if ways.Published = ways.Named(ways.Chosen); ways.Published.URL == "" {
		ways.Published = k3k.InCluster(p.Observed)
	}
	return ways
}

// urls says what becomes of status.url, and of the other endpoints' URLs.
func (p *plan) urls() {
	before, after := loadbalancer.Serving(p.Observed), p.eventualWays()
	current := p.currentURL(before)
	p.line("  URL: %s", p.move(current, after.Published.URL))
	for _, e := range p.Observed.XR.Status.Endpoints {
		if e.URL != "" && e.URL != current && after.Named(e.Name).URL == "" {
			p.note(URLChange)
			p.line("  URL of %s: %s stops working", report.Word(e.Name), report.Word(e.URL))
		}
	}
	for _, e := range after.Endpoints {
		if e.Name != after.Published.Name && e.URL != "" {
			p.line("  URL of %s: %s", e.Name, p.move(cmp.Or(before[e.Name], p.shownURL(e)), e.URL))
		}
	}
}

// shownURL is for a way in that has no Service of ours to tell its URL.
func (p *plan) shownURL(e model.Endpoint) string {
	if e.Type == v1alpha1.TypeLoadBalancer {
		return ""
	}
	return cmp.Or(p.Observed.XR.Endpoint(e.Type, e.Name).URL, p.Parts.Ways.Named(e.Name).URL)
}

// currentURL is status.url. If the XR came with no status, it is worked out from
// what serves.
func (p *plan) currentURL(serving map[string]string) string {
	url, hasDefault := serving[v1alpha1.EndpointDefault]
	onlyLoadBalancers := p.Wanted.Primary == "" && p.Observed.Route.Object == nil && len(serving) > 0
	if secret := p.Observed.Secret.Object; !onlyLoadBalancers && secret != nil {
		url = kubeconfig.Server(secret)
	} else if len(serving) > 0 && !hasDefault {
		url = serving[slices.Min(slices.Collect(maps.Keys(serving)))]
	}
	return cmp.Or(p.Observed.XR.Status.URL, url)
}

func (p *plan) move(from, to string) string {
	shown := strings.Replace(to, loadbalancer.UnknownAddress, "<new address>", 1)
	if host, unknown := strings.CutSuffix(shown, fmt.Sprintf(":%d", k3k.UnknownPort)); unknown {
		shown = host + ":<new port>"
	}
	switch from {
	case "":
		return "will be " + shown
	case to:
		return "stays " + shown
	default:
		p.note(URLChange)
		return "moves from " + report.Word(from) + " to " + shown
	}
}
