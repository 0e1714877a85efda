// Package loadbalancer turns load balancers into Services, and replaces a Service
// whose identity has changed, as docs/replacing.md describes.
//
// Decide is the state machine. It is pure: a Decision follows from what is wanted,
// what is observed and the time. Build then turns Decisions into objects.
package loadbalancer

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// A Decision is what becomes of the Services of one load balancer.
type Decision struct {
	Name string

	// Wanted is nil if the XR no longer asks for this load balancer. Target and
	// Current are then nil too. But until that edit has applied, the load balancer
	// is wanted as it is, and is leaving. It is also leaving while it awaits a successor.
	Wanted                   *model.LoadBalancer
	leaving, awaitsSuccessor bool

	editApplied bool

	// nameHolder has an exclusive name that the Target asks for, and must go first.
	nameHolder *corev1.Service

	// Target has the wanted identity, and may not exist yet.
	Target *Planned

	// Current serves, or else served last, or else is the Target. URL leads through
	// it, and is empty if no Service serves.
	Current *Planned
	URL     string

	// Moved is whether clients are seen to be sent to Current.
	Moved bool

	// Old Services stay beside the Target, last served first. Dropped ones go.
	Old     []*Planned
	Dropped []*Service
}

// Planned is a Service that is to stay, and what it is to be sent with.
type Planned struct {
	*Service

	settings model.Settings
	next     history
}

// Decide returns a Decision for each load balancer that is wanted or observed:
// default first, then the others by name.
//
// Crossplane deletes before it applies, and stops if the Cluster refuses a write.
// So until the edit is seen to have applied to the Cluster, no Service that has
// served is dropped, and none is made that is meant to come after such a drop.
// Nor is a load balancer that is held, for clients that have no other way in yet.
func Decide(wanted []model.LoadBalancer, observed *model.Observed, editApplied bool, held ...string) []Decision {
	var decisions []Decision
	existing := observed.LoadBalancers()
	for _, name := range existing {
		if !slices.ContainsFunc(wanted, func(lb model.LoadBalancer) bool { return lb.Name == name }) {
			decisions = append(decisions, decideRemoved(name, observed, editApplied, slices.Contains(held, name)))
		}
	}
	anyLeaving := slices.ContainsFunc(decisions, func(d Decision) bool { return d.leaving })
	for i, lb := range wanted {
		// A new one may be a renamed one, and need its address, hostname or quota.
		if !anyLeaving || slices.Contains(existing, lb.Name) {
			decisions = append(decisions, decideWanted(&wanted[i], observed, editApplied))
		}
	}
	order := func(d Decision) string {
		if d.Name == v1alpha1.EndpointDefault {
			return ""
		}
		return d.Name
	}
	slices.SortFunc(decisions, func(a, b Decision) int { return cmp.Compare(order(a), order(b)) })
	return decisions
}

func decideRemoved(name string, observed *model.Observed, editApplied, held bool) Decision {
	services := lastServedFirst(servicesOf(name, observed.Services), publishedFor(name, observed))
	last := lastServed(slices.DeleteFunc(slices.Clone(services), (*Planned).terminating))
	if last != nil && (!editApplied || held) {
		asItIs := &model.LoadBalancer{Name: name, Settings: last.applied, Strategy: v1alpha1.StrategyOverlap}
		d := decideWanted(asItIs, observed, false)
		d.leaving, d.awaitsSuccessor = true, held
		return d
	}
	d := Decision{Name: name}
	for _, s := range services {
		if s.wouldLeak() {
			d.Old = append(d.Old, &Planned{Service: s.Service, settings: s.applied, next: s.history})
		} else {
			d.Dropped = append(d.Dropped, s.Service)
		}
	}
	return d
}

func decideWanted(lb *model.LoadBalancer, observed *model.Observed, editApplied bool) Decision {
	clients := publishedFor(lb.Name, observed)
	services := lastServedFirst(servicesOf(lb.Name, observed.Services), clients)
	target := chooseTarget(observed.XR.Name, lb, services)
	others := slices.DeleteFunc(slices.Clone(services), func(s *Planned) bool { return s.Key == target.Key })

	// The target keeps the class as we first asked for it, so that one that a webhook
	// wrote never becomes ours. The others keep all, but follow narrower source ranges.
	target.settings = lb.Settings
	target.settings.Class = target.applied.Class
	target.settings.Revision = cmp.Or(lb.Settings.Revision, target.applied.Revision)
	for _, s := range others {
		if s.settings = s.applied; s.canNarrowTo(lb.Settings.SourceRanges) {
			s.settings.SourceRanges = lb.Settings.SourceRanges
		}
	}

	for _, s := range append([]*Planned{target}, others...) {
		s.next.waitingSince, s.next.warmup = waitingSince(s, observed.Now), warmupOf(s, observed.Now)
	}

	d := Decision{Name: lb.Name, Wanted: lb, Target: target, editApplied: editApplied}
	if !target.Exists {
		d.nameHolder = holder(target, observed)
	}
	d.Current = d.chooseCurrent(services, observed.Now)
	if current := d.Current; current.canServe() {
		current.next.warmup = warmup{}
		d.URL = current.url(&current.settings, clients.url)
		current.next.servedOrder = orderOfCurrent(current, services)
		// The order goes out in one apply with the hostname, so once it is observed,
		// DNS has been told too.
		recorded := current.next.servedOrder == current.history.servedOrder
		d.Moved = recorded && len(others) > 0 && clients.leadOnlyTo(current.Name, d.URL)
	}

	target.next.drainingSince = time.Time{}
	for _, s := range others {
		var stays bool
		if stays, s.next.drainingSince = d.drain(s, observed.Now); stays {
			d.Old = append(d.Old, s)
		} else {
			d.Dropped = append(d.Dropped, s.Service)
		}
	}
	return d
}

// chooseCurrent stays with the Service that served last, until the target can serve
// and has warmed up. If nothing else can serve, the target does not wait.
func (d *Decision) chooseCurrent(services []*Planned, now time.Time) *Planned {
	target, last := d.Target, lastServed(services)
	if last == nil || last.Key == target.Key || d.recreates() {
		return target
	}
	warm := !now.Before(target.next.warmup.since.Add(d.Wanted.WarmupPeriod))
	if target.canServe() && (warm || !last.canServe()) {
		return target
	}
	return last
}

// lastServed returns the Service that served last and still can, or else the one that
// served last, or else nil. The Services must come from lastServedFirst.
func lastServed(services []*Planned) *Planned {
	served := slices.DeleteFunc(slices.Clone(services), func(s *Planned) bool { return s.next.servedOrder == 0 })
	if len(served) == 0 {
		return nil
	}
	return served[max(slices.IndexFunc(served, (*Planned).canServe), 0)]
}

// orderOfCurrent puts the Service that serves after all the others.
func orderOfCurrent(current *Planned, services []*Planned) int {
	order := max(current.next.servedOrder, 1)
	for _, s := range services {
		if s.Key != current.Key {
			order = max(order, s.next.servedOrder+1)
		}
	}
	return order
}

// awaitsEdit reports whether the target is not made yet, because under Recreate it
// must come after the old Service has gone.
func (d *Decision) awaitsEdit() bool {
	return d.Wanted.Strategy == v1alpha1.StrategyRecreate && !d.editApplied && !d.Target.Exists && d.Current != d.Target
}

// Planned returns the Target and the Old Services, the current one first.
func (d *Decision) Planned() []*Planned {
	if d.Wanted == nil {
		return d.Old
	}
	all := append([]*Planned{d.Target}, d.Old...)
	return append([]*Planned{d.Current}, slices.DeleteFunc(all, func(s *Planned) bool { return s == d.Current })...)
}

// Kept is Planned without a Target that must wait to be made.
func (d *Decision) Kept() []*Planned {
	if d.Wanted == nil || (!d.awaitsEdit() && d.nameHolder == nil) {
		return d.Planned()
	}
	return slices.DeleteFunc(d.Planned(), func(s *Planned) bool { return s == d.Target })
}

// Phase returns the phase of a wanted load balancer.
func (d *Decision) Phase() v1alpha1.EndpointPhase {
	switch {
	case d.URL == "":
		return v1alpha1.PhasePending
	case d.Current == d.Target && len(d.Old) == 0:
		return v1alpha1.PhaseReady
	case d.Current == d.Target && d.Moved:
		return v1alpha1.PhaseDraining
	default:
		return v1alpha1.PhaseReplacing
	}
}
