// Package loadbalancer turns load balancers into Services, and replaces a Service
// whose identity has changed, as docs/replacing.md describes.
//
// Decide is the state machine. It is pure: a Decision follows from what is wanted,
// what is observed and the time. Build then turns Decisions into objects.
package loadbalancer

import (
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// A Decision is what becomes of the Services of one load balancer.
type Decision struct {
	Name string

	// Wanted is nil if the XR no longer asks for this load balancer. Target and
	// Current are then nil too.
	Wanted *model.LoadBalancer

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

// Decide returns a Decision for each wanted load balancer, in the same order, and
// then for each that is only observed.
func Decide(wanted []model.LoadBalancer, observed *model.Observed) []Decision {
	var decisions []Decision
	for i := range wanted {
		decisions = append(decisions, decideWanted(&wanted[i], observed))
	}
	for _, name := range observed.LoadBalancers() {
		if !slices.ContainsFunc(decisions, func(d Decision) bool { return d.Name == name }) {
			decisions = append(decisions, decideRemoved(name, observed))
		}
	}
	return decisions
}

func decideRemoved(name string, observed *model.Observed) Decision {
	d := Decision{Name: name}
	for _, s := range servicesOf(name, observed.Services) {
		if s.ownerless() {
			d.Old = append(d.Old, &Planned{Service: s, settings: s.applied, next: s.history})
		} else {
			d.Dropped = append(d.Dropped, s)
		}
	}
	return d
}

func decideWanted(lb *model.LoadBalancer, observed *model.Observed) Decision {
	clients := publishedFor(lb.Name, observed)
	services := lastServedFirst(servicesOf(lb.Name, observed.Services), clients)
	target := chooseTarget(observed.XR.Name, lb, services)
	others := slices.DeleteFunc(slices.Clone(services), func(s *Planned) bool { return s.Key == target.Key })

	// The target keeps the class as we first asked for it, so that one that a webhook
	// wrote never becomes ours. The others keep all, but follow narrower source ranges.
	target.settings = lb.Settings
	target.settings.Class = target.applied.Class
	for _, s := range others {
		if s.settings = s.applied; s.canNarrowTo(lb.Settings.SourceRanges) {
			s.settings.SourceRanges = lb.Settings.SourceRanges
		}
	}

	current := chooseCurrent(lb.Strategy, target, services)
	d := Decision{Name: lb.Name, Wanted: lb, Target: target, Current: current}
	if current.canServe() {
		d.URL = current.url(current.settings.Hostname, clients.url)
		current.next.servedOrder = orderOfCurrent(current, services)
		// The order goes out in one apply with the hostname, so once it is observed,
		// DNS has been told too.
		recorded := current.next.servedOrder == current.history.servedOrder
		d.Moved = recorded && len(others) > 0 && clients == published{current.Name, d.URL, d.URL}
	}

	target.next.drainingSince, target.next.waitingSince = time.Time{}, waitingSince(target, observed.Now)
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

// chooseCurrent prefers the target once it can serve, and until then the Service
// that served last: one that still can, if there is any.
func chooseCurrent(strategy v1alpha1.Strategy, target *Planned, services []*Planned) *Planned {
	served := slices.DeleteFunc(slices.Clone(services), func(s *Planned) bool { return s.next.servedOrder == 0 })
	if target.canServe() || strategy == v1alpha1.StrategyRecreate || len(served) == 0 {
		return target
	}
	last := served[max(slices.IndexFunc(served, (*Planned).canServe), 0)]
	if last.Key == target.Key {
		return target
	}
	return last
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

// waitingSince times the wait of a Service that has lost its address. The first
// wait is timed from its creation instead.
func waitingSince(s *Planned, now time.Time) time.Time {
	switch since := s.history.waitingSince; {
	case s.next.servedOrder == 0 || len(s.addresses) > 0:
		return time.Time{}
	case since.IsZero(), since.After(now):
		return now
	default:
		return since
	}
}

// drain decides whether a Service other than the target stays, and since when it
// drains. The first rule that applies wins.
func (d *Decision) drain(s *Planned, now time.Time) (stays bool, since time.Time) {
	neverServed := s.next.servedOrder == 0
	switch started := s.history.drainingSince; {
	case s == d.Current:
		return true, time.Time{}
	case d.Wanted.Strategy == v1alpha1.StrategyRecreate, neverServed, s.terminating() && d.Moved:
		return s.ownerless(), time.Time{}
	case !d.Moved:
		return true, time.Time{}
	case started.IsZero(), started.After(now):
		return true, now
	default:
		return now.Before(started.Add(d.Wanted.DrainPeriod)) || s.ownerless(), started
	}
}

// Kept returns the Services that are to exist, the current one first.
func (d *Decision) Kept() []*Planned {
	if d.Wanted == nil {
		return d.Old
	}
	all := append([]*Planned{d.Target}, d.Old...)
	return append([]*Planned{d.Current}, slices.DeleteFunc(all, func(s *Planned) bool { return s == d.Current })...)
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
