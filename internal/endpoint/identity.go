package endpoint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// hasIdentity reports whether a Service can take some settings in place and
// keep its address. Both sides are judged by today's rules.
//
// What a webhook or controller wrote never counts against a Service: it matches
// both what we asked of it and what it turned out to have.
func (s *Service) hasIdentity(want *Settings) bool {
	if want.Class != s.applied.Class && (want.Class == "" || want.Class != s.class()) {
		return false
	}
	// The host's default family is not known here, so asking for none is content
	// with any.
	if family := want.firstFamily(); family != "" && family != s.family() {
		return false
	}
	return s.hasChoices(want)
}

func (s *Service) hasChoices(want *Settings) bool {
	for _, choice := range identityChoices(want.Class) {
		wanted, applied := choice.read(want.annotation), choice.read(s.applied.annotation)
		if wanted != applied && (applied != "" || wanted != choice.read(s.live.Annotation)) {
			return false
		}
	}
	return true
}

// OpenFamilies returns the IP families over which everyone could reach a load
// balancer, since it has no source range of them. Left to the host, the family is
// that of the Service that will be kept, or else is taken to be IPv4.
func OpenFamilies(lb *LoadBalancer, observed []Service) []corev1.IPFamily {
	families := slices.Clone(lb.Settings.Families)
	if lb.Settings.DualStack() {
		families = []corev1.IPFamily{corev1.IPv4Protocol, corev1.IPv6Protocol}
	}
	for i := range observed {
		if s := &observed[i]; s.endpoint == lb.Name && s.family() != "" && s.hasIdentity(&lb.Settings) && !slices.Contains(families, s.family()) {
			families = append(families, s.family())
		}
	}
	if len(families) == 0 {
		families = []corev1.IPFamily{corev1.IPv4Protocol}
	}
	ranges := Networks(lb.Settings.SourceRanges)
	return slices.DeleteFunc(families, func(family corev1.IPFamily) bool { return restricts(ranges, family) })
}

// A choice is an annotation that picks a load balancer's scheme, type, pool or
// subnet, under any of its keys. The first that is set wins.
type choice struct {
	keys []string

	// meaning, if set, maps the spellings of one choice to one value.
	meaning func(value string) string
}

func (c choice) read(annotation func(key string) string) string {
	for _, key := range c.keys {
		if value := annotation(key); value != "" && c.meaning != nil {
			return c.meaning(value)
		} else if value != "" {
			return value
		}
	}
	return ""
}

func identityChoices(class string) []choice {
	var choices []choice
	for impl := range candidates(class) {
		choices = append(choices, impl.identity...)
	}
	return choices
}

func (s *Settings) annotation(key string) string {
	return s.Annotations[key]
}
