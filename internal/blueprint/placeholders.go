package blueprint

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file fills in {name} and {namespace}, in values that the Input gives. The record may have a string of the
// Input's in which they are not filled in, from a release that did not expand that field. Such a string stays as it
// is, because editing it could restart the servers or replace a load balancer.

const unknownPlaceholder = " has an unknown placeholder; use {name} or {namespace}"

func (r *resolver) expand(s string) string {
	return expand(s, r.xr.Name, r.xr.Namespace)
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
	return expandSettings(s, r.xr.Name, r.xr.Namespace)
}

func expandSettings(s v1alpha1.LoadBalancerSettings, name, namespace string) v1alpha1.LoadBalancerSettings {
	s.Hostname = expand(s.Hostname, name, namespace)
	s.ExternalAddress = expand(s.ExternalAddress, name, namespace)
	s.Labels = expandValues(s.Labels, name, namespace)
	return s
}

// expandAnnotations leaves an annotation as it runs, until a new class or revision replaces the Service anyway.
func (r *resolver) expandAnnotations(lb *loadBalancer) {
	settings := &lb.Settings
	for key, literal := range settings.Annotations {
		runsLiterally := func(s *model.Settings) bool {
			return s.Annotations[key] == literal && s.Class == settings.Class &&
				(settings.Revision == "" || s.Revision == settings.Revision) &&
				!r.wasOwn(lb.ownPath("annotations", key)...) && !r.wasOwn("expose", "annotations", key)
		}
		expanded := r.expand(literal)
		if expanded != literal && lb.originOf(ref{"annotations", key}).source != fromXR &&
			!r.endpointRuns(lb.Name, runsLiterally) {
			settings.Annotations[key] = expanded
		}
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

// expandCluster fills in the placeholders in the cluster settings of a profile or the defaults. Editing tlsSANs
// restarts nothing, so those are always expanded.
func (r *resolver) expandCluster(cluster fields.Map) fields.Map {
	for _, name := range []string{"tlsSANs", "serverArgs", "addons", "tokenSecretRef"} {
		var literals []string
		if name != "tlsSANs" {
			own := fields.Strings(r.record.OwnSpec[name])
			literals = slices.DeleteFunc(fields.Strings(r.record.Cluster[name]), func(text string) bool {
				return slices.Contains(own, text)
			})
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
				InRecord: slices.Contains(r.record.Exposure.TLSSANs, name),
			})
		}
	}
}

// defaultK3kExpose returns the defaults for k3k's own Service and Ingress.
func (r *resolver) defaultK3kExpose() fields.Map {
	expose := r.input.object("defaults", "cluster", "expose")
	for _, parent := range [][]string{{"annotations"}, {"ingress", "annotations"}} {
		for _, key := range fields.Keys(fields.Get[fields.Map](expose, parent...)) {
			path := append(slices.Clip(parent), key)
			inSpec := append([]string{"expose"}, path...)
			literal := fields.Get[string](expose, path...)
			if literal != fields.Get[string](r.record.Cluster, inSpec...) || r.wasOwn(inSpec...) {
				expose = fields.With(expose, r.expand(literal), path...)
			}
		}
	}
	return expose
}
