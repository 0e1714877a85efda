package blueprint

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// An enforcer checks a Blueprint against the platform's policy.
type enforcer struct {
	*resolver

	policy *v1alpha1.Policy
	wanted *model.Blueprint
}

// enforce records every violation of the policy. It checks classes, ports, ranges, sizes, the version and the mode
// after defaults and profiles are applied. It checks any other field only if the XR itself sets that field.
func (e enforcer) enforce(balancers []*loadBalancer) {
	e.checkMode()
	if limit := e.policy.MaxLoadBalancers; limit != nil && len(balancers) > int(*limit) {
		e.violation(origin{path: specPath("expose")}, e.hasAllLoadBalancers(),
			"asks for %d load balancers; the most allowed is %d", len(balancers), *limit)
	}
	e.checkVersion()
	e.checkCount("servers", e.policy.MaxServers)
	e.checkCount("agents", e.policy.MaxAgents)
	e.guardCluster()
	e.checkNodePortEtcd()
	e.checkKeys(e.spec.object("expose"), specPath("expose"), "annotations", e.policy.AllowedAnnotations,
		e.hasSharedAnnotation)
	for _, lb := range balancers {
		e.checkLoadBalancer(lb)
	}
	if gateway, written := e.ownGateway(); gateway != nil {
		if e.policy.RequireProfile && !fields.Has(written, "profile") {
			e.missingProfile(gatewayPart, gatewayPath(), e.routeHas(wholeEndpoint))
		}
		e.guardParts(fieldGateway, fields.Without(written, "profile"), e.routeHas)
		e.checkHostname(written, gatewayPath(), e.routeHas("hostname"))
	}
}

func (e enforcer) checkLoadBalancer(lb *loadBalancer) {
	own := &lb.own
	if e.policy.RequireProfile && lb.profile == "" {
		e.missingProfile(loadBalancerPart, own.path, e.serviceHasField(lb, wholeEndpoint))
	}
	e.checkClass(lb)
	e.checkPorts(lb)
	e.checkRanges(lb)
	e.checkHostname(own.written, own.path, e.serviceHasField(lb, "hostname"))
	e.checkKeys(own.written, own.path, "annotations", e.policy.AllowedAnnotations,
		func(key string) bool { return e.serviceHasAnnotation(&lb.LoadBalancer, key) })
	e.checkKeys(own.written, own.path, "labels", e.policy.AllowedLabels,
		func(key string) bool { return e.serviceHasLabel(&lb.LoadBalancer, key) })
	e.guardLoadBalancer(lb)
}

// violation records a value that breaks the policy. inObject is as in model.Fault.
func (e enforcer) violation(at origin, inObject bool, format string, args ...any) {
	fault := model.Fault{Path: at.path, Detail: fmt.Sprintf(format, args...) + at.remedy(), InObject: inObject}
	e.record(fault, e.policy.AllowExistingViolations && e.ownsCluster())
	// Objects that Crossplane has yet to look for may show that the value already runs.
	e.verdict.AssumesNothingExists = e.verdict.AssumesNothingExists || e.policy.AllowExistingViolations
}

func (e enforcer) record(fault model.Fault, mayKeepRunning bool) {
	if e.policy.Enforcement == v1alpha1.EnforcementWarn || (mayKeepRunning && e.verdict.AlreadyRuns(fault)) {
		e.warn(fault)
	} else {
		e.verdict.Policy.Add(fault.Path, "%s", fault.Detail)
	}
}

func (e enforcer) warn(fault model.Fault) {
	e.verdict.Warnings.Add(field.NewPath(fault.Path.String()+" (policy)"), "%s", fault.Detail)
}

func (e enforcer) missingProfile(part profilePart, parent *field.Path, inObject bool) {
	e.violation(origin{path: parent.Child("profile")}, inObject,
		"is required; the profiles are: %s", e.usableProfiles(part))
}

// orDefault returns the fallback only if the list is unset. An empty list is kept, since it means "allow nothing".
func orDefault[T any](list []T, fallback T) []T {
	if list == nil {
		return []T{fallback}
	}
	return list
}

func (e enforcer) checkMode() {
	modes := orDefault(e.policy.AllowedModes, v1alpha1.ModeShared)
	if mode := k3k.ModeOf(e.wanted.Cluster); !slices.Contains(modes, mode) {
		e.noteModeProblem()
		e.violation(origin{path: specPath("mode")}, e.clusterHas("mode"), "%s is not allowed; allowed modes: %s",
			report.Quote(mode), report.List(modes))
	}
}

// checkVersion allows a cluster with no version. That is the host's version, which is no tenant's choice.
func (e enforcer) checkVersion() {
	version, allowed := fields.Get[string](e.wanted.Cluster, "version"), e.policy.AllowedVersions
	if allowed != nil && version != "" && !matchesAny(e.expandAll(allowed, k3k.AsTag), k3k.AsTag(version)) {
		// Until an upgrade has finished, servers still run the version in status, so the upgrade can be undone.
		inObject := e.clusterHas("version") || k3k.AsTag(version) == e.observed.XR.Status.Version
		e.violation(e.clusterOrigin("version"), inObject, "%s is not allowed; allowed versions: %s",
			report.Quote(version), report.List(allowed))
	}
}

func (e enforcer) checkCount(name string, limit *int32) {
	if count := fields.Get[float64](e.wanted.Cluster, name); limit != nil && count > float64(*limit) {
		e.violation(e.clusterOrigin(name), e.clusterHas(name), "%s is too many; the most allowed is %d",
			report.Value(count), *limit)
	}
}

func (e enforcer) allowedTargetPorts() []int32 {
	return orDefault(e.policy.AllowedTargetPorts, k3k.ServerPort)
}

// checkNodePortEtcd checks expose.nodePort against allowedTargetPorts, because k3k opens etcd on every node
// unless it is told not to. An unset etcdPort only warns. So does an etcdPort that is open already, whatever
// allowExistingViolations says, so that this check never refuses a running cluster.
func (e enforcer) checkNodePortEtcd() {
	nodePort, targets := e.wanted.Exposure.NodePort, e.allowedTargetPorts()
	if nodePort == nil || slices.Contains(targets, k3k.EtcdPort) {
		return
	}
	at := e.clusterOrigin("expose", "nodePort", "etcdPort")
	fault := model.Fault{Path: at.path, Detail: fmt.Sprintf("opens etcd's port %d on every node, and the allowed "+
		"target ports are: %s; write 0 to close it", k3k.EtcdPort, report.List(targets)) + at.remedy()}
	switch port := nodePort.EtcdPort; {
	case port == nil:
		fault.Detail = "is unset, so k3k " + fault.Detail
		e.warn(fault)
	case k3k.IsNodePort(*port):
		fault.Detail = strconv.Itoa(int(*port)) + " " + fault.Detail
		fault.InObject = ptr.Equal(port, ptr.Deref(e.observed.Exposure().NodePort, v1alpha1.NodePort{}).EtcdPort)
		e.record(fault, true)
		e.verdict.AssumesNothingExists = true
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
	const name = "loadBalancerClass"
	e.violation(lb.originOf(ref{field: name}), e.serviceHasField(lb, name),
		"%s; allowed classes: %s", problem, report.List(allowed))
}

func (e enforcer) checkPorts(lb *loadBalancer) {
	targets := e.allowedTargetPorts()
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
			inObject := e.serviceHas(lb.Name, func(s *model.Settings) bool { return slices.Contains(s.Ports, p) })
			e.violation(lb.portOrigin(i, part), inObject, "%s", strings.Join(problems, "; and it "))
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
			inObject := e.serviceHas(lb.Name, func(s *model.Settings) bool {
				return slices.Contains(s.SourceRanges, written)
			})
			e.violation(lb.originOf(ref{name, strconv.Itoa(i)}), inObject,
				"%q is not allowed; ranges must lie inside: %s", network, report.List(allowed))
		}
	}
	for _, family := range e.openFamilies(lb.Name, &lb.Settings) {
		e.verdict.AssumesNothingExists = true // A Service that exists keeps its family.
		isOpen := func(s *model.Settings) bool { return slices.Contains(e.openFamilies(lb.Name, s), family) }
		at, problem := lb.originOf(ref{field: name}), openTo(family)+" inside: "+report.List(allowed)
		if e.mayChangeFamily(lb) {
			e.record(model.Fault{Path: at.path, Detail: problem + at.remedy()}, false)
		} else {
			e.violation(at, e.serviceHas(lb.Name, isOpen), "%s", problem)
		}
	}
}

func (e enforcer) openFamilies(name string, s *model.Settings) []corev1.IPFamily {
	// Only the class proves which controller serves the Service. Annotations are left out, because a user could
	// add another provider's annotation just to get past this check.
	byClass := provider.Subject{Settings: &model.Settings{Class: s.Class}}
	if len(s.SourceRanges) > 0 && provider.ClosesOtherFamilies(byClass) {
		return nil
	}
	return loadbalancer.OpenFamilies(&model.LoadBalancer{Name: name, Settings: *s}, e.observed.Services)
}

func (e enforcer) checkHostname(written fields.Map, parent *field.Path, inObject bool) {
	name := model.TidyHostname(fields.Get[string](written, "hostname"))
	allowed := e.expandAll(e.policy.AllowedHostnames, model.TidyHostname)
	if fields.Has(written, "hostname") && !matchesAny(allowed, name) {
		e.violation(origin{path: parent.Child("hostname")}, inObject, "%s is not allowed; allowed hostnames: %s",
			report.Quote(name), report.List(allowed))
	}
}

func (e enforcer) checkKeys(
	written fields.Map, parent *field.Path, name string, patterns []string, inObject func(key string) bool,
) {
	allowed := e.expandAll(patterns, trim)
	for _, key := range fields.Keys(fields.Get[fields.Map](written, name)) {
		if !matchesAny(allowed, key) {
			e.violation(origin{path: ref{name, key}.under(parent)}, inObject(key), "is not allowed; allowed %s: %s",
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
