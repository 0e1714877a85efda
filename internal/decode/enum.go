package decode

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Enums are checked while decoding, since afterwards "" looks like unset.
//
//nolint:gochecknoglobals // A read-only table.
var enums = map[reflect.Type][]string{
	reflect.TypeFor[v1alpha1.Mode]():                       {"shared", "virtual", "hcp"},
	reflect.TypeFor[v1alpha1.PersistenceType]():            {"dynamic", "ephemeral"},
	reflect.TypeFor[v1alpha1.Strategy]():                   {"Overlap", "Recreate"},
	reflect.TypeFor[v1alpha1.Enforcement]():                {"Deny", "Warn"},
	reflect.TypeFor[corev1.Protocol]():                     {"TCP", "UDP", "SCTP"},
	reflect.TypeFor[corev1.IPFamily]():                     {"IPv4", "IPv6"},
	reflect.TypeFor[corev1.IPFamilyPolicy]():               {"SingleStack", "PreferDualStack", "RequireDualStack"},
	reflect.TypeFor[corev1.ServiceExternalTrafficPolicy](): {"Cluster", "Local"},
}

func (d *decoder) listed(s string, t reflect.Type, path string) bool {
	values, isEnum := enums[t]
	if isEnum && !slices.Contains(values, s) {
		d.problems.Add(path, "%s is not valid; write one of %s", report.Quote(s), report.List(values))
		return false
	}
	return true
}
