package blueprint

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file fills in {name} and {namespace}, in values that the Input gives. An existing object may have an
// annotation in which the placeholders are not filled in (format 1 in docs/stored-format.md). That object keeps
// the literal value, because editing the annotation could replace a load balancer.

const unknownPlaceholder = " has an unknown placeholder; use {name} or {namespace}"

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

// isUniquePerCluster reports whether a pattern expands differently for every XR. For that, a dot must separate
// the two placeholders, because no name or namespace can contain a dot. With {name}-{namespace}, cluster a-b in
// namespace c would get the same text as cluster a in namespace b-c.
func isUniquePerCluster(pattern string) bool {
	labels := strings.Split(pattern, ".")
	labelWith := func(placeholder string) int {
		return slices.IndexFunc(labels, func(label string) bool { return strings.Contains(label, placeholder) })
	}
	name, namespace := labelWith("{name}"), labelWith("{namespace}")
	return name >= 0 && namespace >= 0 && name != namespace
}

func checkPlaceholders(s string, path *field.Path, problems *report.Problems) {
	if strings.ContainsAny(expand(s, "name", "namespace"), "{}") {
		problems.Add(path, "%s", report.Quote(s)+unknownPlaceholder)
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

// checkExpanded checks the platform's externalAddress and labels again after their placeholders are filled in,
// because a long name or namespace may have made a value too long.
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

// expandCluster fills in the placeholders in the cluster settings of a profile or the defaults. If the running
// Cluster already has a string with its placeholders unfilled, that string stays as it is, because editing it
// could restart the servers. Editing tlsSANs restarts nothing.
func (r *resolver) expandCluster(cluster fields.Map) fields.Map {
	for _, name := range []string{"tlsSANs", "serverArgs", "addons", "tokenSecretRef"} {
		var literals []string
		if existing := r.observed.Cluster.Object; existing != nil && name != "tlsSANs" {
			literals = fields.Strings(existing.Spec[name])
		}
		cluster = fields.With(cluster, fields.MapStrings(cluster[name], func(text string) string {
			if slices.Contains(literals, text) {
				return text
			}
			return r.expand(text)
		}), name)
	}
	return cluster
}

// checkNamesAreExpanded finds braces in tlsSANs, which no client could use. serverArgs may
// hold JSON, so braces there say nothing.
func (r *resolver) checkNamesAreExpanded(asked model.Exposure) {
	for _, name := range asked.TLSSANs {
		if !strings.ContainsAny(name, "{}") {
			continue
		}
		if at := r.clusterOrigin("tlsSANs"); at.source == fromXR {
			r.verdict.Warnings.Add(at.path, "%s is sent as it is, because placeholders expand only in the platform's "+
				"Input; write the name in full", report.Quote(name))
		} else {
			r.verdict.AddFault(&r.verdict.Input, model.Fault{
				Path: at.path, Detail: report.Quote(name) + unknownPlaceholder,
				InObject: slices.Contains(r.observed.Exposure().TLSSANs, name),
			})
		}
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
