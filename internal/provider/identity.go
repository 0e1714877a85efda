package provider

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// An annotation picks a load balancer's scheme, type, pool or subnet. It may have
// several keys, of which the first that is set wins.
type annotation struct {
	keys []string

	// meaning, if set, maps the spellings of one choice to one value, as the controller
	// reads them. "" is the default.
	meaning func(value string) string

	// inPlace, if set, reports whether an edit of the annotation keeps the address, and so needs no new Service.
	inPlace func(before, after string) bool

	// when, if set, is true of the load balancers on which the controller reads the annotation. The
	// others take any edit in place. Choices ignores this test, so that no Service's name depends on it.
	when test
}

// fixed returns annotations whose every edit needs a new load balancer.
func fixed(prefix string, names ...string) []annotation {
	annotations := make([]annotation, len(names))
	for i, name := range names {
		annotations[i] = annotation{keys: []string{prefix + name}}
	}
	return annotations
}

func (a annotation) read(annotations map[string]string) string {
	value := firstValue(annotations, a.keys...)
	if value == "" || a.meaning == nil {
		return value
	}
	return a.meaning(value)
}

// Choices returns the normalised value of each identity annotation that is set. An annotation that has several
// keys is listed under its first key.
func Choices(s Subject) map[string]string {
	choices := map[string]string{}
	for _, impl := range s.candidates() {
		for _, a := range impl.identity {
			if value := a.read(s.Annotations); value != "" {
				choices[a.keys[0]] = value
			}
		}
	}
	return choices
}

// IdentityKeys returns the keys of a load balancer's identity annotations, set or not.
func IdentityKeys(s Subject) []string {
	var keys []string
	for _, impl := range s.candidates() {
		for _, a := range impl.identity {
			keys = append(keys, a.keys...)
		}
	}
	return keys
}

// SameIdentity reports whether a Service that was sent the applied annotations can take the wanted annotations
// without being replaced. Asking for a value that a webhook or controller has already written counts as no change.
func SameIdentity(want Subject, applied map[string]string) bool {
	for _, impl := range want.candidates() {
		for _, a := range impl.identity {
			if a.when != nil && !a.when(want) {
				continue
			}
			before, after := a.read(applied), a.read(want.Annotations)
			writtenByOthers := before == "" && after == a.read(want.Live.Annotations)
			if before != after && !writtenByOthers && (a.inPlace == nil || !a.inPlace(before, after)) {
				return false
			}
		}
	}
	return true
}

// FixedAddresses returns the addresses that a load balancer asks for, in the fields and annotations that its
// implementation reads. An item may be a cloud's name or ID for an address, and not an IP.
func FixedAddresses(s Subject) []string {
	var addresses []string
	usesIP := s.IP != ""
	for _, impl := range s.candidates() {
		for _, key := range impl.addressKeys {
			addresses = append(addresses, SplitList(s.Annotations[key])...)
			usesIP = usesIP && (impl.addsIP || s.Annotations[key] == "")
		}
	}
	ignoresIP := func(impl *implementation) bool { return impl.ignoresIP }
	if usesIP && !slices.Contains(addresses, s.IP) && !slices.ContainsFunc(s.recognised(), ignoresIP) {
		addresses = append(addresses, s.IP)
	}
	for i, address := range addresses {
		if ip, err := netip.ParseAddr(address); err == nil {
			addresses[i] = ip.String()
		}
	}
	// kube-vip takes these to mean any address from DHCP.
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "0.0.0.0" || address == "::" })
}

// ExclusiveKeys returns the annotations of a load balancer whose values no other may have.
func ExclusiveKeys(s Subject) []string {
	var keys []string
	for _, impl := range s.candidates() {
		for _, key := range impl.exclusiveKeys {
			if s.Annotations[key] != "" {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// DNSKeys returns every annotation that is known to ask for DNS names.
func DNSKeys() []string {
	var keys []string
	for _, impl := range implementations {
		keys = append(keys, impl.dnsKeys...)
	}
	return keys
}

// only returns a meaning function for an annotation that has just one value besides its default. The function
// maps each of the spellings to the first spelling, and any other value to "".
func only(spellings ...string) func(string) string {
	return func(value string) string {
		if slices.Contains(spellings, value) {
			return spellings[0]
		}
		return ""
	}
}

func anyCase(meaning func(string) string) func(string) string {
	return func(value string) string { return meaning(strings.ToLower(value)) }
}

// goBool is the meaning of an annotation that is read with strconv.ParseBool.
func goBool(value string) string {
	if on, _ := strconv.ParseBool(value); on {
		return "true"
	}
	return ""
}

// unordered is the meaning of a list whose order and spaces do not count.
func unordered(value string) string {
	return strings.Join(sets.List(sets.New(SplitList(value)...)), ",")
}

// growsOrShrinks is true of an edit that adds items to a list or removes some, but not both.
func growsOrShrinks(before, after string) bool {
	a, b := sets.New(SplitList(before)...), sets.New(SplitList(after)...)
	return len(a) > 0 && len(b) > 0 && (a.IsSuperset(b) || b.IsSuperset(a))
}

// ifRemoved is for a setting that stays as it is, harmlessly, when its annotation goes.
func ifRemoved(_, after string) bool { return after == "" }
