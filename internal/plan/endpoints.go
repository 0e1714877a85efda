package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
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

// eventualEndpoints returns the ways in as they will be once all is applied and
// has an address.
func (p *plan) eventualEndpoints() []model.Endpoint {
	endpoints := slices.Clone(p.Parts.Endpoints)
	for _, d := range p.Parts.Decisions {
		if i := slices.IndexFunc(endpoints, func(e model.Endpoint) bool { return e.Name == d.Name }); i >= 0 {
			endpoints[i].URL = d.EventualURL(p.Observed)
		}
	}
	return endpoints
}

// urls says what becomes of status.url, and of the other endpoints' URLs.
func (p *plan) urls() {
	before, after := loadbalancer.Serving(p.Observed), p.eventualEndpoints()
	if len(after) == 0 {
		p.line("  URL: %s", move(p.currentURL(before), p.Status.URL))
		return
	}
	p.line("  URL: %s", move(p.currentURL(before), after[0].URL))
	for _, e := range after[1:] {
		p.line("  URL of %s: %s", e.Name, move(before[e.Name], e.URL))
	}
}

// currentURL is status.url. If the XR came with no status, it is worked out from
// what serves.
func (p *plan) currentURL(serving map[string]string) string {
	url, hasDefault := serving[v1alpha1.EndpointDefault]
	if secret := p.Observed.Secret.Object; len(serving) == 0 && secret != nil {
		url = kubeconfig.Server(secret)
	} else if len(serving) > 0 && !hasDefault {
		url = serving[slices.Min(slices.Collect(maps.Keys(serving)))]
	}
	return cmp.Or(p.Observed.XR.Status.URL, url)
}

func move(from, to string) string {
	shown := strings.Replace(to, loadbalancer.UnknownAddress, "<new address>", 1)
	switch from {
	case "":
		return "will be " + shown
	case to:
		return "stays " + shown
	default:
		return "moves from " + report.Word(from) + " to " + shown
	}
}
