package provider

import "strings"

// An annotation picks a load balancer's scheme, type, pool or subnet. It may have
// several keys, of which the first that is set wins.
type annotation struct {
	keys []string

	// meaning, if set, maps the spellings of one choice to one value.
	meaning func(value string) string
}

// A Choice is what an identity annotation comes to. Value is "" for the default.
type Choice struct {
	Key, Value string
}

// Identity returns the choices that a load balancer cannot change and keep its
// address. For one class, they always have the same keys in the same order.
func Identity(class string, annotations map[string]string) []Choice {
	var choices []Choice
	for _, impl := range candidates(class) {
		for _, a := range impl.identity {
			choice := Choice{Key: a.keys[0]}
			if key := firstSet(annotations, a.keys...); key != "" {
				choice.Value = annotations[key]
			}
			if a.meaning != nil {
				choice.Value = a.meaning(choice.Value)
			}
			choices = append(choices, choice)
		}
	}
	return choices
}

// exactly is the meaning of an annotation with one value that is not the default.
func exactly(special string) func(string) string {
	return func(value string) string {
		if value == special {
			return special
		}
		return ""
	}
}

// inAnyCase is exactly, for an implementation that ignores capitals.
func inAnyCase(special string) func(string) string {
	return func(value string) string { return exactly(special)(strings.ToLower(value)) }
}
