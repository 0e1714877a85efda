package endpoint

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// An implementation is what is known of one kind of load balancer controller.
// The table is in implementations.go.
type implementation struct {
	// classes are those that belong to it.
	classes []string

	// alsoTakes says which other Services it may be set up to take.
	alsoTakes reach

	// identity lists the annotations that cannot be edited in place.
	identity []choice

	// addressKeys are annotations that ask for fixed addresses.
	addressKeys []string

	// rangeKeys are annotations that change what source ranges mean.
	rangeKeys []string

	// failures are the Service conditions by which it reports trouble.
	failures []failure

	// waiting is the known cause when a Service of its class gets no address.
	waiting string

	rules []rule
}

type reach int

const (
	_          reach = iota // Its own classes only.
	classless               // Also Services with no class.
	unknown                 // Also those, and any class that is nobody else's.
	everything              // Any Service at all.
)

// A failure is a Service condition that means trouble, for any of some reasons,
// or for any reason if none are listed.
type failure struct {
	conditionType string
	status        corev1.ConditionStatus
	reasons       []string
}

// A rule returns a finding, or nil.
type rule func(s *Settings) *Finding

// A Finding is a trap that some settings fall into.
type Finding struct {
	// Refuse is set if the API would be more open than the user asked.
	Refuse bool

	// Field is the load balancer field at fault, and Key the entry within it.
	Field, Key string

	Detail string
}

// candidates yields the implementations that may take a Service of some class.
func candidates(class string) iter.Seq[*implementation] {
	return func(yield func(*implementation) bool) {
		needed := everything
		if class == "" {
			needed = classless
		} else if ownerOf(class) == nil {
			needed = unknown
		}
		for i := range implementations {
			impl := &implementations[i]
			if (impl.alsoTakes >= needed || slices.Contains(impl.classes, class)) && !yield(impl) {
				return
			}
		}
	}
}

func ownerOf(class string) *implementation {
	for i := range implementations {
		if slices.Contains(implementations[i].classes, class) {
			return &implementations[i]
		}
	}
	return nil
}

// Check returns the known traps that some settings fall into.
func Check(s *Settings) []Finding {
	var findings []Finding
	for impl := range candidates(s.Class) {
		for _, check := range impl.rules {
			if finding := check(s); finding != nil {
				findings = append(findings, *finding)
			}
		}
	}
	return findings
}

// waitingHint returns a sentence on why a class may get no address, or "".
func waitingHint(class string) string {
	if impl := ownerOf(class); impl != nil {
		return " " + impl.waiting
	}
	if class == "" {
		return " With no class it needs the host's default controller. On k3s, each port must also be free on a node, and Traefik holds 443."
	}
	var known []string
	for i := range implementations {
		known = append(known, implementations[i].classes...)
	}
	nearest := report.Nearest(class, known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "/"+class) }); i >= 0 {
		nearest = known[i]
	}
	if nearest == "" {
		return ""
	}
	return " Did you mean class " + nearest + "?"
}

// failure returns the trouble that a Service's own status reports, or "".
func (s *Service) failure() string {
	for impl := range candidates(s.class()) {
		for _, f := range impl.failures {
			c := s.live.Condition(f.conditionType)
			if c.Text("status") == string(f.status) && (f.reasons == nil || slices.Contains(f.reasons, c.Text("reason"))) {
				return report.Prose(strings.TrimRight(f.conditionType+", "+c.Text("reason")+": "+c.Text("message"), ".: "))
			}
		}
	}
	for _, entry := range s.live.Objects("status", "loadBalancer", "ingress") {
		for _, port := range entry.Objects("ports") {
			if problem := port.Text("error"); problem != "" {
				return "the port error " + report.Word(problem)
			}
		}
	}
	return ""
}

// fixedAddresses returns the addresses that the settings ask for.
func (s *Settings) fixedAddresses() []string {
	addresses := splitList(s.IP)
	for impl := range candidates(s.Class) {
		for _, key := range impl.addressKeys {
			addresses = append(addresses, splitList(s.Annotations[key])...)
		}
	}
	// kube-vip takes this to mean any address from DHCP.
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "0.0.0.0" })
}

func (s *Settings) rangesDependOnAnnotations() bool {
	for impl := range candidates(s.Class) {
		if s.firstSet(impl.rangeKeys...) != "" {
			return true
		}
	}
	return false
}

// firstSet returns the first of some annotation keys that has a value, or "".
func (s *Settings) firstSet(keys ...string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return s.Annotations[key] != "" }); i >= 0 {
		return keys[i]
	}
	return ""
}

func (s *Settings) hasRanges() bool {
	return len(s.SourceRanges) > 0 || s.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey] != ""
}
