package endpoint

import (
	"cmp"
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// This file is the state machine that docs/replacing.md describes. It is pure:
// a state follows from what is wanted, what is observed, and the time.

// Shown is where clients are being sent for one load balancer, as observed.
type Shown struct {
	// Service and URL are those in the XR's status.
	Service, URL string

	// Kubeconfig returns the URL in the Secret. It is costly, and only called
	// while there is more than one Service.
	Kubeconfig func() string
}

// ShownIn reads where an XR's status sends the clients of a load balancer.
func ShownIn(xr object.Object, name string, kubeconfig func() string) Shown {
	status := xr.Find("name", name, "status", "endpoints")
	return Shown{Service: status.Text("serviceName"), URL: status.Text("url"), Kubeconfig: kubeconfig}
}

// A state is the outcome for one load balancer.
type state struct {
	lb *LoadBalancer

	// target has the wanted identity. It may not exist yet.
	target *Service

	// current serves, or else served last, or else is the target.
	current *Service

	// url leads through current. It is empty if no Service serves.
	url string

	// old Services are kept beside the target, last served first.
	old     []*Service
	dropped []*Service

	// moved is whether clients are seen to be sent to current.
	moved bool
}

func step(owner string, lb *LoadBalancer, services []*Service, shown Shown, now time.Time) *state {
	lastTurn := rankByTurn(services, shown)

	st := &state{lb: lb, target: chooseTarget(owner, lb, services)}
	others := slices.DeleteFunc(slices.Clone(services), func(s *Service) bool { return s == st.target })
	st.current = chooseCurrent(lb, st.target, services)

	if st.current.canServe() {
		st.url = st.current.url(st.settingsOf(st.current).Hostname, shown.URL)
		// A Service's turn goes out in one apply with its hostname, so seeing the
		// turn is seeing that DNS has been told.
		servedLast := st.current.turn > 0 && !slices.ContainsFunc(services, func(s *Service) bool { return s != st.current && s.turn >= st.current.turn })
		marked := servedLast && st.current.turn == recall(st.current.live).turn
		if !servedLast {
			st.current.turn = lastTurn + 1
		}
		st.moved = marked && len(others) > 0 && shown.Service == st.current.name && shown.URL == st.url && shown.Kubeconfig() == st.url
	}

	st.target.drainingSince = time.Time{}
	st.target.noteWait(now)
	for _, s := range others {
		if st.keep(s, now) {
			st.old = append(st.old, s)
		} else {
			st.dropped = append(st.dropped, s)
		}
	}
	return st
}

// rankByTurn sorts Services, last served first, and returns the highest turn.
// A turn may have failed to apply or not be observed yet, so a Service also
// counts as having served if clients are being sent to it, or if it has an
// address and none has served before.
func rankByTurn(services []*Service, shown Shown) int {
	last := 0
	for _, s := range services {
		last = max(last, s.turn)
	}
	first := last == 0
	for _, s := range services {
		if s.turn > 0 {
			continue
		}
		inStatus := s.name == shown.Service && shown.URL != ""
		if inStatus || (s.canServe() && (first || s.url("", shown.Kubeconfig()) == shown.Kubeconfig())) {
			last++
			s.turn = last
		}
	}
	slices.SortFunc(services, func(a, b *Service) int { return cmp.Or(b.turn-a.turn, cmp.Compare(a.key, b.key)) })
	return last
}

// chooseTarget returns the Service with the wanted identity, which is how going
// back reuses the old one, or else a new one.
func chooseTarget(owner string, lb *LoadBalancer, services []*Service) *Service {
	// Several match only if the class or family is left to the host. Then the one
	// that was asked for in just that way is the one to go back to.
	unfit := func(s *Service) int {
		switch {
		case s.live.Terminating():
			return 2
		case s.applied.Class != lb.Settings.Class, s.applied.firstFamily() != lb.Settings.firstFamily():
			return 1
		default:
			return 0
		}
	}
	matches := slices.DeleteFunc(slices.Clone(services), func(s *Service) bool { return !s.hasIdentity(&lb.Settings) })
	if len(matches) > 0 {
		return slices.MinFunc(matches, func(a, b *Service) int { return unfit(a) - unfit(b) })
	}
	for attempt := 0; ; attempt++ {
		key, name := keyAndName(owner, lb, attempt)
		i := slices.IndexFunc(services, func(s *Service) bool { return s.key == key || s.name == name })
		if i < 0 {
			return &Service{key: key, name: name, endpoint: lb.Name, applied: lb.Settings}
		}
		if s := services[i]; s.recovered || s.hasChoices(&lb.Settings) {
			// It is misread, but its name proves what it was made for. Only a choice
			// that someone else made first can have changed in place.
			s.applied.Class = lb.Settings.Class
			return s
		}
	}
}

// chooseCurrent prefers the target once it can serve, and until then the
// Service that served last: one that still can, if there is any.
func chooseCurrent(lb *LoadBalancer, target *Service, services []*Service) *Service {
	if target.canServe() || lb.Strategy == v1alpha1.StrategyRecreate {
		return target
	}
	if i := slices.IndexFunc(services, func(s *Service) bool { return s.turn > 0 && s.canServe() }); i >= 0 {
		return services[i]
	}
	if len(services) > 0 && services[0].turn > 0 {
		return services[0]
	}
	return target
}

// keep decides whether a Service other than the target stays, and runs its
// drain timer. The first rule that applies wins.
func (st *state) keep(s *Service, now time.Time) bool {
	since := s.drainingSince
	s.drainingSince = time.Time{}
	switch {
	case s == st.current:
		return true
	case st.lb.Strategy == v1alpha1.StrategyRecreate, s.turn == 0, s.live.Terminating() && st.moved:
		return s.ownerless()
	case !st.moved:
		return true
	case since.IsZero(), since.After(now):
		s.drainingSince = now
		return true
	default:
		s.drainingSince = since
		return now.Before(since.Add(st.lb.DrainPeriod)) || s.ownerless()
	}
}

// noteWait times the wait of a Service that has lost its address. The first
// wait is timed from its creation.
func (s *Service) noteWait(now time.Time) {
	if s.turn == 0 || len(s.addresses) > 0 {
		s.waitingSince = time.Time{}
	} else if s.waitingSince.IsZero() || s.waitingSince.After(now) {
		s.waitingSince = now
	}
}

func (st *state) phase() v1alpha1.EndpointPhase {
	switch {
	case st.url == "":
		return v1alpha1.PhasePending
	case st.current != st.target:
		return v1alpha1.PhaseReplacing
	case len(st.old) == 0:
		return v1alpha1.PhaseReady
	case st.moved:
		return v1alpha1.PhaseDraining
	default:
		return v1alpha1.PhaseReplacing
	}
}

// settingsOf returns what a Service is to be sent with. An old one gets what it
// had, except that it follows the source ranges inwards.
func (st *state) settingsOf(s *Service) Settings {
	want := st.lb.Settings
	if s == st.target {
		// The class stays as we asked for it, so that one that a webhook wrote
		// never becomes ours.
		want.Class = s.applied.Class
		return want
	}
	settings := s.applied
	if s.canNarrowTo(want.SourceRanges) {
		settings.SourceRanges = want.SourceRanges
	}
	return settings
}
