package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const (
	defaultDrainPeriod = 15 * time.Minute

	// A Service holds its annotations twice, once as escaped JSON, and Kubernetes
	// allows 256 KiB in all.
	maxAnnotationBytes = 32 << 10
)

// resolve fills in the built-in defaults.
func resolve(name string, in *v1alpha1.LoadBalancer) endpoint.LoadBalancer {
	lb := endpoint.LoadBalancer{Name: name, Settings: partialSettings(&in.LoadBalancerSettings), Strategy: v1alpha1.StrategyOverlap, DrainPeriod: defaultDrainPeriod}
	if in.ServerPort == nil {
		lb.Settings.Ports[0].Port = endpoint.DefaultServerPort
	}
	if r := in.Replacement; r != nil {
		lb.Strategy = cmp.Or(r.Strategy, lb.Strategy)
		if r.DrainPeriod != nil {
			lb.DrainPeriod, _ = time.ParseDuration(*r.DrainPeriod) // Checked where it was written.
		}
	}
	return lb
}

// partialSettings tidies the fields. An unset server port is left at 0, since
// another layer may yet choose it.
func partialSettings(in *v1alpha1.LoadBalancerSettings) endpoint.Settings {
	s := endpoint.Settings{
		Class:         trim(in.LoadBalancerClass),
		Ports:         []endpoint.Port{endpoint.ServerPort(ptr.Deref(in.ServerPort, 0))},
		Hostname:      endpoint.TidyHostname(in.Hostname),
		IP:            in.LoadBalancerIP,
		TrafficPolicy: in.ExternalTrafficPolicy,
		NodePorts:     in.AllocateLoadBalancerNodePorts,
		Families:      in.IPFamilies,
		FamilyPolicy:  in.IPFamilyPolicy,
		Annotations:   in.Annotations,
		Labels:        make(map[string]string, len(in.Labels)),
	}
	if port := ptr.Deref(in.EtcdPort, 0); port > 0 {
		s.Ports = append(s.Ports, endpoint.Port{Name: k3k.EtcdPortName, Port: port, TargetPort: k3k.EtcdPort, Protocol: corev1.ProtocolTCP})
	}
	for _, p := range in.AdditionalPorts {
		s.Ports = append(s.Ports, endpoint.Port{Name: string(p.Name), Port: p.Port, TargetPort: ptr.Deref(p.TargetPort, p.Port), Protocol: cmp.Or(p.Protocol, corev1.ProtocolTCP)})
	}
	for _, r := range in.LoadBalancerSourceRanges {
		s.SourceRanges = append(s.SourceRanges, trim(r))
	}
	for key, value := range in.Labels {
		s.Labels[key] = string(value)
	}
	return s
}

// portField returns the field that a port came from, and its index there if the
// field is a list.
func portField(ports []endpoint.Port, i int) (field, index string) {
	switch etcd := len(ports) > 1 && ports[1].Name == k3k.EtcdPortName; {
	case i == 0:
		return "serverPort", ""
	case i == 1 && etcd:
		return "etcdPort", ""
	case etcd:
		return "additionalPorts", strconv.Itoa(i - 2)
	default:
		return "additionalPorts", strconv.Itoa(i - 1)
	}
}

// checkCombination checks a load balancer's fields against each other.
func (r *resolver) checkCombination(lb *loadBalancer) {
	found := findings(&lb.Settings)
	if len(lb.Settings.Families) == 2 && lb.Settings.FamilyPolicy == "" {
		found = append(found, refusal("ipFamilyPolicy", "", "is unset, which means one family, but ipFamilies lists two; write PreferDualStack or RequireDualStack"))
	}
	// Only now are the placeholders in it expanded.
	if problem := hostnameProblem(lb.Settings.Hostname); problem != "" {
		found = append(found, refusal("hostname", "", "%s", problem))
	}
	if len(lb.Settings.SourceRanges) > 0 {
		for _, family := range endpoint.OpenFamilies(&lb.LoadBalancer, r.Services) {
			found = append(found, endpoint.Finding{Field: "loadBalancerSourceRanges", Detail: openTo(family)})
		}
	}
	for _, f := range found {
		switch path := lb.pathOf(f.Field, f.Key); {
		case !f.Refuse:
			r.verdict.Warnings.Add(path, "%s", f.Detail+remedy(path))
		case lb.platformAloneHas(f):
			r.verdict.Input.Add(path, "%s", f.Detail)
		default:
			r.verdict.Spec.Add(path, "%s", f.Detail+remedy(path))
		}
	}
}

func openTo(family corev1.IPFamily) string {
	return fmt.Sprintf("has no %s range, so everyone could connect over %[1]s; give each of the Service's IP families a range", report.Word(string(family)))
}

// platformAloneHas reports whether a finding needs nothing that the user wrote.
func (lb *loadBalancer) platformAloneHas(f endpoint.Finding) bool {
	settings := partialSettings(decode.Into[v1alpha1.LoadBalancerSettings](merge(lb.platformLayers()).Without("profile"), "", &report.Problems{}))
	return slices.Contains(findings(&settings), f)
}

// findings returns what no further layer could put right.
func findings(s *endpoint.Settings) []endpoint.Finding {
	found := endpoint.Check(s)
	for i, p := range s.Ports[:min(len(s.Ports), maxAdditionalPorts+2)] {
		if first := slices.IndexFunc(s.Ports, p.Clashes); first < i && p.Port > 0 {
			field, index := portField(s.Ports, i)
			other, _ := portField(s.Ports, first)
			found = append(found, refusal(field, index, "%s port %d is already in %s; choose another port", p.Protocol, p.Port, other))
		}
	}
	if len(s.Families) == 2 && s.FamilyPolicy == corev1.IPFamilyPolicySingleStack {
		found = append(found, refusal("ipFamilyPolicy", "", `"SingleStack" means one family, but ipFamilies lists two; write PreferDualStack or RequireDualStack`))
	}
	size := 0
	for key, value := range s.Annotations {
		size += len(key) + len(value)
	}
	if size > maxAnnotationBytes {
		found = append(found, refusal("annotations", "", "has %d bytes in all; keep it to %d", size, maxAnnotationBytes))
	}
	for _, key := range endpoint.HostnameAnnotations() {
		if value := s.Annotations[key]; value != "" && s.Hostname != "" && endpoint.TidyHostname(value) != s.Hostname {
			found = append(found, refusal("annotations", key, "%s would be overwritten by hostname; keep only one of the two", report.Quote(value)))
		}
	}
	return found
}

func refusal(field, key, format string, args ...any) endpoint.Finding {
	return endpoint.Finding{Refuse: true, Field: field, Key: key, Detail: fmt.Sprintf(format, args...)}
}

func (r *resolver) warnOfSharedHostnames(balancers []*loadBalancer) {
	for i, lb := range balancers {
		name := lb.Settings.Hostname
		if first := slices.IndexFunc(balancers, func(other *loadBalancer) bool { return other.Settings.Hostname == name }); name != "" && first < i {
			r.verdict.Warnings.Add(lb.own.path+".hostname", "%s is also the hostname of load balancer %s, so clients may reach either; give each its own", report.Quote(name), report.Word(balancers[first].Name))
		}
	}
}
