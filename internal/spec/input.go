package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const (
	pathDefaults = "input.defaults"
	pathProfiles = "input.profiles"
	pathPolicy   = "input.policy"
)

// readInput decodes and checks an Input, which no API server has seen.
func readInput(raw object.Object, problems *report.Problems) *v1alpha1.Input {
	if len(raw) == 0 {
		return &v1alpha1.Input{}
	}
	if raw.Has("defaults", "cluster", "expose", "loadBalancer") {
		problems.Add(pathDefaults+".cluster.expose.loadBalancer", "unknown field here; move it to %s.loadBalancer", pathDefaults)
	}
	in := decode.Into[v1alpha1.Input](raw, "input", problems)
	if in.APIVersion != v1alpha1.APIVersion {
		problems.Add("input.apiVersion", "%s is not valid; write %s", report.Quote(in.APIVersion), v1alpha1.APIVersion)
	}
	if in.Kind != v1alpha1.KindInput {
		problems.Add("input.kind", "%s is not valid; write %s", report.Quote(in.Kind), v1alpha1.KindInput)
	}

	var profiles nameChecker
	for i, profile := range in.Profiles {
		at := report.Index(pathProfiles, i)
		profiles.check(profile.Name, at, problems)
		checkPlatformSettings(profile.LoadBalancer, at+".loadBalancer", problems)
	}
	if in.Defaults != nil {
		checkDefaults(in.Defaults, profiles.seen, problems)
	}
	checkNoneEmpty(raw, problems)
	if in.Policy != nil {
		checkPolicy(in.Policy, problems)
	}
	return in
}

func checkDefaults(d *v1alpha1.Defaults, profiles []v1alpha1.Name, problems *report.Problems) {
	if d.Cluster != nil {
		checkCluster(&d.Cluster.ClusterSpec, pathDefaults+".cluster", problems)
		if d.Cluster.Expose != nil {
			checkClusterExpose(d.Cluster.Expose, pathDefaults+".cluster.expose", problems)
		}
	}
	if lb, path := d.LoadBalancer, pathDefaults+".loadBalancer"; lb != nil {
		checkPlatformSettings(lb.LoadBalancerSettings, path, problems)
		if lb.Profile != "" && !slices.Contains(profiles, v1alpha1.Name(lb.Profile)) {
			problems.Add(path+".profile", "%s is not in %s; add it, or use one of: %s", report.Quote(lb.Profile), pathProfiles, report.List(profiles))
		}
	}
}

// checkPlatformSettings checks a profile or the defaults by themselves, so that
// a mistake shows before someone first picks it.
func checkPlatformSettings(s v1alpha1.LoadBalancerSettings, path string, problems *report.Problems) {
	checkPlaceholders(s.Hostname, path+".hostname", problems)
	s.Hostname = sample(s.Hostname)
	checkSettings(&s, path, problems)

	settings := partialSettings(&s)
	for _, f := range findings(&settings) {
		if f.Refuse {
			problems.Add(fieldPath(path, f.Field, f.Key), "%s", f.Detail)
		}
	}
}

// sample expands placeholders for no XR in particular.
func sample(s string) string {
	return expander("name", "namespace")(s)
}

func checkPlaceholders(s, path string, problems *report.Problems) {
	if strings.ContainsAny(sample(s), "{}") {
		problems.Add(path, "%s has an unknown placeholder; use {name} or {namespace}", report.Quote(s))
	}
}

// checkNoneEmpty refuses what YAML makes of a key with nothing under it. It
// would mean no rule, class or range, where the author surely meant one.
func checkNoneEmpty(input object.Object, problems *report.Problems) {
	if v, ok := input["policy"]; ok && object.IsNull(v) {
		problems.Add(pathPolicy, "is empty; write {} for the restrictive defaults, or remove it for no policy")
	}
	checkFieldsNotEmpty(input.Object("policy"), pathPolicy, problems)
	checkFieldsNotEmpty(input.Object("defaults", "loadBalancer"), pathDefaults+".loadBalancer", problems)
	for i, profile := range input.Objects("profiles") {
		checkFieldsNotEmpty(profile, report.Index(pathProfiles, i), problems)
	}
}

func checkFieldsNotEmpty(o object.Object, path string, problems *report.Problems) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if object.IsNull(o[key]) {
			problems.Add(path+"."+report.Word(key), "is empty; give it a value, or remove it")
		} else if child := object.Of(o[key]); child != nil {
			checkFieldsNotEmpty(child, path+"."+report.Word(key), problems)
		}
	}
}

func checkPolicy(p *v1alpha1.Policy, problems *report.Problems) {
	if p.MaxLoadBalancers != nil && *p.MaxLoadBalancers < 0 {
		problems.Add(pathPolicy+".maxLoadBalancers", "%d is too few; write 0 or more", *p.MaxLoadBalancers)
	}
	checkRanges(p.AllowedSourceRanges, pathPolicy+".allowedSourceRanges", problems)
	checkItems(p.ForbiddenPorts, "forbiddenPorts", func(port int32, at string) { checkPort(&port, at, problems) })
	checkItems(p.AllowedTargetPorts, "allowedTargetPorts", func(port int32, at string) { checkPort(&port, at, problems) })

	checkPattern := func(pattern, at string) { checkPlaceholders(pattern, at, problems) }
	checkItems(p.AllowedClasses, "allowedClasses", checkPattern)
	checkItems(p.AllowedHostnames, "allowedHostnames", checkPattern)
	checkItems(p.AllowedAnnotations, "allowedAnnotations", checkPattern)
	checkItems(p.AllowedLabels, "allowedLabels", checkPattern)
	checkItems(p.AllowedFields, "allowedFields", func(pattern, at string) {
		guarded := guardedFields()
		if slices.ContainsFunc(guarded, func(field string) bool { return matches(pattern, field) }) {
			return
		}
		if nearest := report.Nearest(pattern, guarded); nearest != "" {
			problems.Add(at, "%s is no guarded field; did you mean %s?", report.Quote(pattern), nearest)
		} else {
			problems.Add(at, "%s is no guarded field; remove it, or use one of %s", report.Quote(pattern), strings.Join(guarded, ", "))
		}
	})
}

func checkItems[T any](items []T, field string, check func(item T, path string)) {
	for i, item := range items {
		check(item, report.Index(pathPolicy+"."+field, i))
	}
}
