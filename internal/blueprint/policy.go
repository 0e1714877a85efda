package blueprint

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

type enforcer struct {
	*resolver

	policy *v1alpha1.Policy
}

// enforce judges classes, ports, ranges, sizes, the version and the mode as resolved,
// and the rest only where the user wrote it.
func (e enforcer) enforce(cluster fields.Map, balancers []*loadBalancer) {
	modes := orDefault(e.policy.AllowedModes, v1alpha1.ModeShared)
	if mode := modeOf(cluster); !slices.Contains(modes, mode) {
		e.noteModeProblem()
		e.violation(origin{path: specPath("mode")}, "%s is not allowed; allowed modes: %s",
			report.Quote(mode), report.List(modes))
	}
	if limit := e.policy.MaxLoadBalancers; limit != nil && len(balancers) > int(*limit) {
		e.violation(origin{path: specPath("expose")}, "asks for %d load balancers; the most allowed is %d",
			len(balancers), *limit)
	}
	e.checkVersion(cluster)
	e.checkCount(cluster, "servers", e.policy.MaxServers)
	e.checkCount(cluster, "agents", e.policy.MaxAgents)
	e.guardCluster()
	e.checkKeys(e.spec.object("expose"), specPath("expose"), "annotations", e.policy.AllowedAnnotations)
	for _, lb := range balancers {
		e.requireProfile(lb.profile != "", loadBalancerProfile, lb.own.path)
		e.checkClass(lb)
		e.checkPorts(lb)
		e.checkRanges(lb)
		e.checkHostname(lb.own.written, lb.own.path)
		e.checkKeys(lb.own.written, lb.own.path, "annotations", e.policy.AllowedAnnotations)
		e.checkKeys(lb.own.written, lb.own.path, "labels", e.policy.AllowedLabels)
		e.guardLoadBalancer(lb)
	}
	if gateway, written := e.ownGateway(); gateway != nil {
		e.requireProfile(fields.Has(written, "profile"), gatewayProfile, gatewayPath())
		e.guardParts(fieldGateway, fields.Without(written, "profile"))
		e.checkHostname(written, gatewayPath())
	}
}

func (e enforcer) requireProfile(hasOne bool, kind profileKind, parent *field.Path) {
	if e.policy.RequireProfile && !hasOne {
		e.violation(origin{path: parent.Child("profile")}, "is required; the profiles are: %s", e.usableProfiles(kind))
	}
}

// orDefault keeps an empty list, which allows nothing.
func orDefault[T any](list []T, fallback T) []T {
	if list == nil {
		return []T{fallback}
	}
	return list
}

func (e enforcer) violation(at origin, format string, args ...any) {
	if e.policy.Enforcement == v1alpha1.EnforcementWarn {
		e.verdict.Warnings.Add(field.NewPath(at.path.String()+" (policy)"), format+at.remedy(), args...)
	} else {
		e.verdict.Policy.Add(at.path, format+at.remedy(), args...)
	}
}

// clusterOrigin returns where a field of the Cluster's spec was written.
func (e enforcer) clusterOrigin(name string) origin {
	if fields.Has(e.spec.written, name) {
		return origin{path: specPath(name)}
	}
	return origin{path: inputPath("defaults", "cluster", name)}
}

// checkVersion allows none at all. That is the host's, which is no tenant's choice.
func (e enforcer) checkVersion(cluster fields.Map) {
	asTag := func(version string) string { return strings.ReplaceAll(version, "+", "-") }
	version, allowed := fields.Get[string](cluster, "version"), e.policy.AllowedVersions
	if allowed != nil && version != "" && !matchesAny(e.expandAll(allowed, asTag), asTag(version)) {
		e.violation(e.clusterOrigin("version"), "%s is not allowed; allowed versions: %s",
			report.Quote(version), report.List(allowed))
	}
}

func (e enforcer) checkCount(cluster fields.Map, name string, limit *int32) {
	if count := fields.Get[float64](cluster, name); limit != nil && count > float64(*limit) {
		e.violation(e.clusterOrigin(name), "%s is too many; the most allowed is %d", report.Value(count), *limit)
	}
}

func (e enforcer) checkClass(lb *loadBalancer) {
	class, allowed := lb.Settings.Class, e.expandAll(e.policy.AllowedClasses, trim)
	if e.policy.AllowedClasses == nil || matchesAny(allowed, class) {
		return
	}
	problem := report.Quote(class) + " is not allowed"
	if class == "" {
		problem = "is required"
	}
	e.violation(lb.originOf(ref{field: "loadBalancerClass"}), "%s; allowed classes: %s", problem, report.List(allowed))
}

func (e enforcer) checkPorts(lb *loadBalancer) {
	targets := orDefault(e.policy.AllowedTargetPorts, k3k.ServerPort)
	for i, p := range lb.Settings.Ports {
		var problems []string
		part := "targetPort"
		if forbidden := e.policy.ForbiddenPorts; slices.Contains(forbidden, p.Port) {
			part = "port"
			problems = append(problems,
				fmt.Sprintf("port %d is forbidden; write any but %s", p.Port, report.List(forbidden)))
		}
		if !slices.Contains(targets, p.TargetPort) {
			problems = append(problems, fmt.Sprintf(
				"leads to port %d of the servers, which is not allowed; allowed target ports: %s",
				p.TargetPort, report.List(targets)))
		}
		if problems != nil {
			e.violation(lb.portOrigin(i, part), "%s", strings.Join(problems, "; and it "))
		}
	}
}

func (e enforcer) checkRanges(lb *loadBalancer) {
	if e.policy.AllowedSourceRanges == nil {
		return
	}
	const name = "loadBalancerSourceRanges"
	allowed := loadbalancer.Networks(e.policy.AllowedSourceRanges)
	for i, written := range lb.Settings.SourceRanges {
		if network, err := netip.ParsePrefix(written); err == nil && !loadbalancer.Inside(network, allowed) {
			e.violation(lb.originOf(ref{name, strconv.Itoa(i)}), "%q is not allowed; ranges must lie inside: %s",
				network, report.List(allowed))
		}
	}
	// Only the class is proof of who serves. An annotation could be there to get past this.
	byClass := provider.Subject{Settings: &model.Settings{Class: lb.Settings.Class}}
	if len(lb.Settings.SourceRanges) > 0 && provider.ClosesOtherFamilies(byClass) {
		return
	}
	if open := loadbalancer.OpenFamilies(&lb.LoadBalancer, e.observed.Services); len(open) > 0 {
		e.verdict.AssumesNothingExists = true // A Service that exists keeps its family.
		e.violation(lb.originOf(ref{field: name}), "%s inside: %s", openTo(open[0]), report.List(allowed))
	}
}

func (e enforcer) checkHostname(written fields.Map, parent *field.Path) {
	name := model.TidyHostname(fields.Get[string](written, "hostname"))
	allowed := e.expandAll(e.policy.AllowedHostnames, model.TidyHostname)
	if fields.Has(written, "hostname") && !matchesAny(allowed, name) {
		e.violation(origin{path: parent.Child("hostname")}, "%s is not allowed; allowed hostnames: %s",
			report.Quote(name), report.List(allowed))
	}
}

func (e enforcer) checkKeys(written fields.Map, parent *field.Path, name string, patterns []string) {
	allowed := e.expandAll(patterns, trim)
	for _, key := range fields.Keys(fields.Get[fields.Map](written, name)) {
		if !matchesAny(allowed, key) {
			e.violation(origin{path: ref{name, key}.under(parent)}, "is not allowed; allowed %s: %s",
				name, report.List(allowed))
		}
	}
}

func (e enforcer) expandAll(patterns []string, clean func(string) string) []string {
	expanded := make([]string, len(patterns))
	for i, pattern := range patterns {
		expanded[i] = clean(e.expand(pattern))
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
