// Package provider holds what is known of each load balancer implementation, in
// a file each. To add one, write its file and list it in implementations.
package provider

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// The order of the implementations and of their identity annotations goes into
// the names of new Services, so only ever add at the end.
//
//nolint:gochecknoglobals // A read-only table.
var implementations = []*implementation{
	kubernetes(), gkeLegacy(), gke(), gkeWithoutClass(), aws(), azure(), metalLB(), kubeVIP(), cilium(), tailscale(),
	serviceLB(),
}

// An implementation is one kind of load balancer controller.
type implementation struct {
	// classes belong to it. alsoTakes says which other Services it may be set to take.
	classes   []string
	alsoTakes reach

	// identity lists the annotations whose edits need a new load balancer.
	identity []annotation

	// addressKeys are annotations that ask for fixed addresses, and rangeKeys those
	// that change what source ranges mean.
	addressKeys, rangeKeys []string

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

// A failure is a Service condition that means trouble. With no reasons listed,
// any reason does.
type failure struct {
	conditionType string
	status        metav1.ConditionStatus
	reasons       []string
}

// kubernetes holds what goes for every Service.
func kubernetes() *implementation {
	return &implementation{
		alsoTakes: everything,
		rangeKeys: []string{corev1.AnnotationLoadBalancerSourceRangesKey},
		failures:  []failure{{conditionType: corev1.LoadBalancerPortsError, status: metav1.ConditionTrue}},
	}
}

// candidates returns the implementations that may take a Service of some class.
func candidates(class string) []*implementation {
	needed := everything
	if class == "" {
		needed = classless
	} else if ownerOf(class) == nil {
		needed = unknown
	}
	return slices.DeleteFunc(slices.Clone(implementations), func(impl *implementation) bool {
		return impl.alsoTakes < needed && !slices.Contains(impl.classes, class)
	})
}

func ownerOf(class string) *implementation {
	for _, impl := range implementations {
		if slices.Contains(impl.classes, class) {
			return impl
		}
	}
	return nil
}

// WaitingHint returns a sentence on why a class may get no address, or "".
func WaitingHint(class string) string {
	if impl := ownerOf(class); impl != nil {
		return impl.waiting
	}
	if class == "" {
		return "With no class it needs the host's default controller. " +
			"On k3s, each port must also be free on a node, and Traefik holds 443."
	}
	var known []string
	for _, impl := range implementations {
		known = append(known, impl.classes...)
	}
	nearest := report.Nearest(class, known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.HasSuffix(k, "/"+class) }); i >= 0 {
		nearest = known[i]
	}
	if nearest == "" {
		return ""
	}
	return "Did you mean class " + nearest + "?"
}

// Failure returns the trouble that a Service's own status reports, or "".
func Failure(class string, status *corev1.ServiceStatus) string {
	for _, impl := range candidates(class) {
		for _, f := range impl.failures {
			c := meta.FindStatusCondition(status.Conditions, f.conditionType)
			if c != nil && c.Status == f.status && (f.reasons == nil || slices.Contains(f.reasons, c.Reason)) {
				return report.Prose(strings.TrimRight(c.Type+", "+c.Reason+": "+c.Message, ".: "))
			}
		}
	}
	for _, ingress := range status.LoadBalancer.Ingress {
		for _, port := range ingress.Ports {
			if port.Error != nil && *port.Error != "" {
				return "the port error " + report.Word(*port.Error)
			}
		}
	}
	return ""
}

// FixedAddresses returns the addresses that some settings ask for. One may be a
// cloud's name for an address.
func FixedAddresses(s *model.Settings) []string {
	addresses := SplitList(s.IP)
	for _, impl := range candidates(s.Class) {
		for _, key := range impl.addressKeys {
			addresses = append(addresses, SplitList(s.Annotations[key])...)
		}
	}
	// kube-vip takes this to mean any address from DHCP.
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "0.0.0.0" })
}

// RangesDependOnAnnotations reports whether the source ranges alone do not tell
// who may connect.
func RangesDependOnAnnotations(s *model.Settings) bool {
	for _, impl := range candidates(s.Class) {
		if firstSet(s.Annotations, impl.rangeKeys...) != "" {
			return true
		}
	}
	return false
}

// SplitList returns the items of an annotation that holds a list.
func SplitList(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == ' ' })
}

// firstSet returns the first of some keys that has a value, or "".
func firstSet(annotations map[string]string, keys ...string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return annotations[key] != "" }); i >= 0 {
		return keys[i]
	}
	return ""
}
