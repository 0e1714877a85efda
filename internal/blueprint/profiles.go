package blueprint

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A profileKind is the field of a profile that holds its settings.
type profileKind string

const (
	loadBalancerProfile profileKind = "loadBalancer"
	gatewayProfile      profileKind = "gateway"
)

func kindOf(profile v1alpha1.Profile) profileKind {
	if profile.Gateway != nil {
		return gatewayProfile
	}
	return loadBalancerProfile
}

func profileNames(profiles []v1alpha1.Profile, kind profileKind) []string {
	var names []string
	for _, profile := range profiles {
		if kindOf(profile) == kind {
			names = append(names, string(profile.Name))
		}
	}
	return names
}

func (r *resolver) mayUse(profile v1alpha1.Profile) bool {
	return profile.Namespaces == nil || matchesAny(profile.Namespaces, r.observed.XR.Namespace)
}

// usableProfiles lists those that the XR may pick, for a message.
func (r *resolver) usableProfiles(kind profileKind) string {
	closed := func(profile v1alpha1.Profile) bool { return !r.mayUse(profile) }
	return report.List(profileNames(slices.DeleteFunc(slices.Clone(r.input.value.Profiles), closed), kind))
}

// findProfile returns the index of the profile that is picked at a path, or refuses it and returns -1.
func (r *resolver) findProfile(name string, kind profileKind, at *field.Path) int {
	profiles := r.input.value.Profiles
	refuse := func(problems *report.Problems, problem string) {
		problems.Add(at, "%s %s; the profiles are: %s", report.Quote(name), problem, r.usableProfiles(kind))
	}
	switch i := slices.IndexFunc(profiles, func(p v1alpha1.Profile) bool { return string(p.Name) == name }); {
	case i < 0:
		refuse(&r.verdict.Spec, "is not a profile of this platform")
	case kindOf(profiles[i]) != kind:
		refuse(&r.verdict.Spec, "is a profile for expose."+string(kindOf(profiles[i])))
	case !r.mayUse(profiles[i]):
		refuse(&r.verdict.Policy, "is not open to namespace "+report.Word(r.observed.XR.Namespace))
		return i
	default:
		return i
	}
	return -1
}

func (r *resolver) writtenProfile(i int, kind profileKind) fields.Map {
	item, _ := fields.Get[[]any](r.input.written, "profiles")[i].(fields.Map)
	return fields.Get[fields.Map](item, string(kind))
}

func (r *resolver) refuseFixed(at *field.Path, profile string) {
	r.verdict.Spec.Add(at, "is fixed by profile %s; remove it here, or pick another profile", report.Quote(profile))
}
