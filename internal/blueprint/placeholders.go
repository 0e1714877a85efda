package blueprint

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file fills in {name} and {namespace}, in values that the Input gives. An object of
// format 1 may have an annotation in which they were not filled in. That object keeps the
// literal value, because an edit could replace a load balancer.

func (r *resolver) expand(s string) string {
	return expand(s, r.observed.XR.Name, r.observed.XR.Namespace)
}

func expand[S ~string](s S, name, namespace string) S {
	return S(strings.ReplaceAll(strings.ReplaceAll(string(s), "{name}", name), "{namespace}", namespace))
}

func expandValues[M ~map[string]S, S ~string](m M, name, namespace string) M {
	m = maps.Clone(m)
	for key, value := range m {
		m[key] = expand(value, name, namespace)
	}
	return m
}

func checkPlaceholders(s string, path *field.Path, problems *report.Problems) {
	if strings.ContainsAny(expand(s, "name", "namespace"), "{}") {
		problems.Add(path, "%s has an unknown placeholder; use {name} or {namespace}", report.Quote(s))
	}
}

// expandSettings is for a profile or the defaults. It leaves annotations to expandAnnotations.
func (r *resolver) expandSettings(s v1alpha1.LoadBalancerSettings) v1alpha1.LoadBalancerSettings {
	return expandSettings(s, r.observed.XR.Name, r.observed.XR.Namespace)
}

func expandSettings(s v1alpha1.LoadBalancerSettings, name, namespace string) v1alpha1.LoadBalancerSettings {
	s.Hostname = expand(s.Hostname, name, namespace)
	s.ExternalAddress = expand(s.ExternalAddress, name, namespace)
	s.Labels = expandValues(s.Labels, name, namespace)
	return s
}

func (r *resolver) expandAnnotations(lb *loadBalancer) {
	expanded := map[string]string{}
	for key, literal := range lb.Settings.Annotations {
		if value := r.expand(literal); value != literal && lb.originOf(ref{"annotations", key}).source != fromXR {
			expanded[key] = value
		}
	}
	if len(expanded) > 0 {
		lb.Settings.Annotations = loadbalancer.Expanded(&lb.LoadBalancer, expanded, r.observed.Services)
	}
}

// checkExpanded checks what a long name may have made too long.
func (r *resolver) checkExpanded(lb *loadBalancer, merged *v1alpha1.LoadBalancerSettings) {
	refuse := func(value ref, problem string) {
		if at := lb.originOf(value); problem != "" && at.source != fromXR {
			r.verdict.Spec.Add(at.path, "%s", problem+at.remedy())
		}
	}
	refuse(ref{field: "externalAddress"}, externalAddressProblem(merged.ExternalAddress))
	for _, key := range slices.Sorted(maps.Keys(merged.Labels)) {
		refuse(ref{"labels", key}, labelValueProblem(merged.Labels[key]))
	}
}

// defaultK3kExpose returns the defaults for k3k's own Service and Ingress.
func (r *resolver) defaultK3kExpose() fields.Map {
	expose, existing := r.input.object("defaults", "cluster", "expose"), fields.Map(nil)
	if cluster := r.observed.Cluster.Object; cluster != nil {
		existing = fields.Get[fields.Map](cluster.Spec, "expose")
	}
	for _, parent := range [][]string{{"annotations"}, {"ingress", "annotations"}} {
		for _, key := range fields.Keys(fields.Get[fields.Map](expose, parent...)) {
			path := append(slices.Clip(parent), key)
			if literal := fields.Get[string](expose, path...); literal != fields.Get[string](existing, path...) {
				expose = fields.With(expose, r.expand(literal), path...)
			}
		}
	}
	return expose
}
