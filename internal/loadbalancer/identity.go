package loadbalancer

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

// hasIdentity reports whether a Service can take some settings in place and keep
// its address. Both sides are judged by the rules of this release.
//
// What a webhook or controller wrote never counts against a Service: it matches
// both what we asked of it and what it turned out to have.
func (s *Service) hasIdentity(want *model.Settings) bool {
	sameClass := want.Class == s.applied.Class || (want.Class != "" && want.Class == s.class())
	// The host's default family is not known here, so asking for none matches any.
	sameFamily := want.FirstFamily() == "" || want.FirstFamily() == s.family()
	return sameClass && sameFamily && s.canTake(want)
}

// canTake is hasIdentity for all but the class and the family.
func (s *Service) canTake(want *model.Settings) bool {
	sameRevision := want.Revision == "" || want.Revision == s.applied.Revision
	return sameRevision && provider.SameIdentity(s.subject(want), s.applied.Annotations) && s.canTakeAddresses(want)
}

// chooseTarget returns the Service with the wanted identity, which is how going
// back reuses the old one, or else a new one.
func chooseTarget(owner string, lb *model.LoadBalancer, services []*Planned) *Planned {
	want := &lb.Settings
	// Several match if something is left to the host, or can be edited in place. The
	// one that was asked for in just that way is then the one to go back to.
	distance := func(s *Planned) int {
		switch {
		case s.terminating():
			return 4
		case s.applied.Class != want.Class, s.applied.FirstFamily() != want.FirstFamily():
			return 3
		case !s.wasAskedInTheWayOf(want):
			return 2
		case !maps.Equal(s.applied.Annotations, want.Annotations):
			// An earlier release may have begun a replacement for an annotation that this release ignores.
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
		// The exception is a part of the identity that is not in the name, or that a webhook
		// wrote first. That Service is another, and we need a new name.
		if s := services[i]; s.recovered || s.canTake(want) {
			corrected := *s.Service
			corrected.applied.Class = want.Class
			return &Planned{Service: &corrected, next: s.next}
		}
	}
}

// wasAskedInTheWayOf reports whether a Service was sent the same revision, addresses and
// identity annotations as some settings have, to the letter.
func (s *Service) wasAskedInTheWayOf(want *model.Settings) bool {
	differs := func(key string) bool { return s.applied.Annotations[key] != want.Annotations[key] }
	return s.applied.Revision == want.Revision && slices.Equal(s.asksFor(&s.applied), s.asksFor(want)) &&
		!slices.ContainsFunc(provider.IdentityKeys(s.subject(want)), differs)
}

// Expanded returns a load balancer's annotations with new values for some keys. A
// Service that was sent the literal value keeps it, for as long as it is the target.
func Expanded(lb *model.LoadBalancer, values map[string]string, observed []model.Service) map[string]string {
	expandFor := func(applied map[string]string) map[string]string {
		annotations := maps.Clone(lb.Settings.Annotations)
		for key, value := range values {
			if applied[key] != annotations[key] {
				annotations[key] = value
			}
		}
		return annotations
	}
	for _, s := range servicesOf(lb.Name, observed) {
		want := lb.Settings
		if want.Annotations = expandFor(s.applied.Annotations); s.hasIdentity(&want) {
			return want.Annotations
		}
	}
	return expandFor(nil)
}
