package blueprint

import (
	"reflect"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// This file says whether a value already runs, which it does if the record has the value.

// endpointRuns reports whether the record has a load balancer whose settings pass a test.
func (r *resolver) endpointRuns(name string, has func(*model.Settings) bool) bool {
	return r.record.LoadBalancerHas(name, func(lb *model.LoadBalancer) bool { return has(&lb.Settings) })
}

// ownValueRuns is for a rule about what the XR itself may write. Such a value runs only if the XR wrote it when the
// record was made. Otherwise an XR could copy a value that the platform or the function wrote, and so keep that value
// for good. A provisional record does not say who wrote a value, so inBlueprint decides.
func (r *resolver) ownValueRuns(inBlueprint bool, path ...string) bool {
	if !r.record.Trusted {
		return inBlueprint
	}
	return reflect.DeepEqual(ownValue(r.own, path), ownValue(r.record.OwnSpec, path))
}

// wasOwn reports whether the XR itself wrote a value when the record was made.
func (r *resolver) wasOwn(path ...string) bool {
	return ownValue(r.record.OwnSpec, path) != nil
}

// ownValue returns the value at a path of an XR's spec. The path names an item of additionalLoadBalancers by the
// item's name, because the items may have been reordered.
func ownValue(spec fields.Map, path []string) any {
	if len(path) < 3 || path[1] != fieldAdditional {
		return fields.Get[any](spec, path...)
	}
	for _, item := range fields.Get[[]any](spec, path[:2]...) {
		if lb, _ := item.(fields.Map); lb["name"] == path[2] {
			return fields.Get[any](lb, path[3:]...)
		}
	}
	return nil
}

// ownPath returns the path of one of the load balancer's fields, for ownValue.
func (lb *loadBalancer) ownPath(names ...string) []string {
	if lb.Name == v1alpha1.EndpointDefault {
		return append([]string{"expose", "loadBalancer"}, names...)
	}
	return append([]string{"expose", fieldAdditional, lb.Name}, names...)
}

func hasEntry(m map[string]string, key, value string) bool {
	found, ok := m[key]
	return ok && found == value
}

// sameJSON compares two values as they are stored, where an empty list is the same as none.
func sameJSON[T any](a, b T) bool {
	return reflect.DeepEqual(fields.As[any](a), fields.As[any](b))
}
