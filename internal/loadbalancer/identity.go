package loadbalancer

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// hasIdentity reports whether a Service can take some settings in place and keep
// its address. Both sides are judged by today's rules.
//
// What a webhook or controller wrote never counts against a Service: it matches
// both what we asked of it and what it turned out to have.
func (s *Service) hasIdentity(want *model.Settings) bool {
	sameClass := want.Class == s.applied.Class || (want.Class != "" && want.Class == s.class())
	// The host's default family is not known here, so asking for none matches any.
	sameFamily := want.FirstFamily() == "" || want.FirstFamily() == s.family()
	return sameClass && sameFamily && s.hasIdentityAnnotations(want)
}

func (s *Service) hasIdentityAnnotations(want *model.Settings) bool {
	applied := provider.Identity(want.Class, s.applied.Annotations)
	live := provider.Identity(want.Class, s.live.Annotations)
	for i, wanted := range provider.Identity(want.Class, want.Annotations) {
		writtenByOthers := applied[i].Value == "" && wanted == live[i]
		if wanted != applied[i] && !writtenByOthers {
			return false
		}
	}
	return true
}

// chooseTarget returns the Service with the wanted identity, which is how going
// back reuses the old one, or else a new one.
func chooseTarget(owner string, lb *model.LoadBalancer, services []*Planned) *Planned {
	want := &lb.Settings
	// Several match only if the class or family is left to the host. The one that
	// was asked for in just that way is then the one to go back to.
	distance := func(s *Planned) int {
		switch {
		case s.terminating():
			return 2
		case s.applied.Class != want.Class, s.applied.FirstFamily() != want.FirstFamily():
			return 1
		default:
			return 0
		}
	}
	matches := slices.DeleteFunc(slices.Clone(services), func(s *Planned) bool { return !s.hasIdentity(want) })
	if len(matches) > 0 {
		return slices.MinFunc(matches, func(a, b *Planned) int { return distance(a) - distance(b) })
	}

	for attempt := 0; ; attempt++ {
		key, name := keyAndName(owner, lb, attempt)
		i := slices.IndexFunc(services, func(s *Planned) bool { return s.Key == key || s.Name == name })
		if i < 0 {
			return &Planned{Service: &Service{Key: key, Name: name, live: &corev1.Service{}, applied: *want}}
		}
		// A Service has this name, so it was made for this identity. If it does not
		// match all the same, our record on it is damaged, and the name is right.
		// The exception is an identity annotation that a webhook wrote and the user
		// then took over in place: that Service is another, and we need a new name.
		if s := services[i]; s.recovered || s.hasIdentityAnnotations(want) {
			corrected := *s.Service
			corrected.applied.Class = want.Class
			return &Planned{Service: &corrected, next: s.next}
		}
	}
}

// Conflict explains why an overlap of two Services cannot end, or returns "".
func Conflict(want *model.Settings, old *Service) string {
	for _, address := range provider.FixedAddresses(want) {
		if old.hasOrAsksFor(address) {
			return "Both Services want " + report.Word(address) + ", which only one can have: " +
				"ask for another address, or set replacement.strategy to Recreate and accept an outage."
		}
	}
	return ""
}

func (s *Service) hasOrAsksFor(address string) bool {
	return slices.Contains(s.addresses, address) || slices.Contains(provider.FixedAddresses(&s.applied), address)
}
