package endpoint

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
