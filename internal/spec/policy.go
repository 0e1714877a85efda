package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

type enforcer struct {
	*resolver

	policy *v1alpha1.Policy
}

// enforce judges classes, ports, ranges and the mode as resolved, and the rest
// only where the user wrote it.
func (r *resolver) enforce(policy *v1alpha1.Policy, cluster object.Object, balancers []*loadBalancer) {
	e := enforcer{resolver: r, policy: policy}
	modes := orDefault(policy.AllowedModes, v1alpha1.ModeShared)
	if mode := modeOf(cluster); !slices.Contains(modes, mode) {
		e.violation("spec.mode", "%s is not allowed; allowed modes: %s", report.Quote(mode), report.List(modes))
	}
	if limit := policy.MaxLoadBalancers; limit != nil && len(balancers) > int(*limit) {
		e.violation("spec.expose", "asks for %d load balancers; the most allowed is %d", len(balancers), *limit)
	}
	e.guardCluster()
	e.checkKeys(r.written.Object("expose"), "spec.expose", "annotations", policy.AllowedAnnotations)
	for _, lb := range balancers {
		if policy.RequireProfile && lb.profile == "" {
			e.violation(lb.own.path+".profile", "is required; the profiles are: %s", report.List(r.profileNames()))
		}
		e.checkClass(lb)
		e.checkPorts(lb)
		e.checkRanges(lb)
		e.checkHostname(lb)
		e.checkKeys(lb.own.fields, lb.own.path, "annotations", policy.AllowedAnnotations)
		e.checkKeys(lb.own.fields, lb.own.path, "labels", policy.AllowedLabels)
		e.guardLoadBalancer(lb)
	}
}

func orDefault[T any](list []T, fallback T) []T {
	if list == nil {
		return []T{fallback}
	}
	return list
}

func (e *enforcer) violation(path, format string, args ...any) {
	format += remedy(path)
	if e.policy.Enforcement == v1alpha1.EnforcementWarn {
		e.verdict.Warnings.Add(path+" (policy)", format, args...)
	} else {
		e.verdict.Policy.Add(path, format, args...)
	}
}

func (e *enforcer) checkClass(lb *loadBalancer) {
	if e.policy.AllowedClasses == nil {
		return
	}
	class, allowed := lb.Settings.Class, e.expand(e.policy.AllowedClasses, trim)
	if matchesAny(allowed, class) {
		return
	}
	value := report.Quote(class) + " is not allowed"
	if class == "" {
		value = "is required"
	}
	e.violation(lb.pathOf("loadBalancerClass", ""), "%s; allowed classes: %s", value, report.List(allowed))
}

func (e *enforcer) checkPorts(lb *loadBalancer) {
	targets := orDefault(e.policy.AllowedTargetPorts, k3k.ServerPort)
	for i, p := range lb.Settings.Ports {
		var forbidden, unreachable string
		if slices.Contains(e.policy.ForbiddenPorts, p.Port) {
			forbidden = fmt.Sprintf("port %d is forbidden; write any but %s", p.Port, report.List(e.policy.ForbiddenPorts))
		}
		if !slices.Contains(targets, p.TargetPort) {
			unreachable = fmt.Sprintf("leads to port %d of the servers, which is not allowed; allowed target ports: %s", p.TargetPort, report.List(targets))
		}
		if forbidden == "" && unreachable == "" {
			continue
		}
		switch port, target := lb.portPath(i, "port"), lb.portPath(i, "targetPort"); {
		case unreachable == "":
			e.violation(port, "%s", forbidden)
		case forbidden == "":
			e.violation(target, "%s", unreachable)
		default:
			e.violation(port, "%s; and it %s", forbidden, unreachable)
		}
	}
}

func (e *enforcer) checkRanges(lb *loadBalancer) {
	if e.policy.AllowedSourceRanges == nil {
		return
	}
	const field = "loadBalancerSourceRanges"
	allowed := endpoint.Networks(e.policy.AllowedSourceRanges)
	for i := range lb.Settings.SourceRanges {
		for _, network := range endpoint.Networks(lb.Settings.SourceRanges[i : i+1]) {
			if !endpoint.Inside(network, allowed) {
				e.violation(lb.pathOf(field, strconv.Itoa(i)), "%q is not allowed; ranges must lie inside: %s", network, report.List(allowed))
			}
		}
	}
	if open := endpoint.OpenFamilies(&lb.LoadBalancer, e.Services); len(open) > 0 {
		e.violation(lb.pathOf(field, ""), "%s inside: %s", openTo(open[0]), report.List(allowed))
	}
}

func (e *enforcer) checkHostname(lb *loadBalancer) {
	if !lb.own.fields.Has("hostname") {
		return
	}
	name, allowed := endpoint.TidyHostname(lb.own.fields.Text("hostname")), e.expand(e.policy.AllowedHostnames, endpoint.TidyHostname)
	if !matchesAny(allowed, name) {
		e.violation(lb.own.path+".hostname", "%s is not allowed; allowed hostnames: %s", report.Quote(name), report.List(allowed))
	}
}

func (e *enforcer) checkKeys(fields object.Object, path, field string, patterns []string) {
	for _, key := range fields.Object(field).Keys() {
		if allowed := e.expand(patterns, trim); !matchesAny(allowed, key) {
			e.violation(fieldPath(path, field, key), "is not allowed; allowed %s: %s", field, report.List(allowed))
		}
	}
}

func (e *enforcer) expand(patterns []string, tidy func(string) string) []string {
	expanded := make([]string, len(patterns))
	for i, pattern := range patterns {
		expanded[i] = tidy(e.placeholders(pattern))
	}
	return expanded
}

func matchesAny(patterns []string, s string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, s) })
}

// matches reports whether a string fits a pattern in which * is any run of
// characters. Unlike in path.Match, that includes a slash, and nothing else is
// special.
func matches(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == s
	}
	rest, ok := strings.CutPrefix(s, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
