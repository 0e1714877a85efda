package blueprint

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Under a policy, an XR may set a guarded field only if allowedFields names that field. Every other field is
// open. This file lists the open fields, so that a field which is added to the API types is guarded by default.

const (
	fieldNodePorts   = "allocateLoadBalancerNodePorts"
	fieldGateway     = "expose.gateway"
	fieldKubeconfig  = "kubeconfig"
	fieldAccess      = "access"
	fieldAdditional  = "additionalLoadBalancers"
	fieldProfile     = "profile"
	fieldRestartedAt = "restartedAt"

	// A replaced Service stays reachable for the whole warm-up and drain periods, so a period that is longer
	// than this must be listed in allowedFields.
	maxUnguardedPeriod = time.Hour
)

func openSpecField(name string) bool {
	return slices.Contains([]string{
		"mode", "version", "servers", "agents", "persistence", "tlsSANs", "clusterCIDR", "serviceCIDR", "clusterDNS",
		"serverLimit", "workerLimit", "serverResources", "workerResources", "expose",
		fieldProfile, fieldRestartedAt,
		fieldAccess, // A grant gives nothing that the tenant, who holds the admin key, could not give anyway.
	}, name)
}

// openExposeField reports whether an XR may set a field of expose without allowedFields. Objects such as
// loadBalancer count as open here, because the policy checks the fields inside them separately.
func openExposeField(name string) bool {
	return slices.Contains([]string{
		"annotations", "loadBalancer", fieldAdditional, "gateway", "primary",
	}, name)
}

// openLoadBalancerField reports whether an XR may set a load balancer's field without allowedFields. A field
// that has a policy rule of its own, such as allowedClasses, counts as open here.
func openLoadBalancerField(name string) bool {
	return slices.Contains([]string{
		"profile", "loadBalancerClass", "serverPort", "etcdPort", "additionalPorts", "hostname",
		"loadBalancerSourceRanges", "externalTrafficPolicy", "ipFamilies", "ipFamilyPolicy", "annotations", "labels",
		"replacement",
	}, name)
}

// guardedFields returns every path that allowedFields can name.
func guardedFields() []string {
	names := slices.DeleteFunc(decode.Names[v1alpha1.VirtualClusterSpec](), openSpecField)
	for _, name := range slices.DeleteFunc(decode.Names[v1alpha1.Expose](), openExposeField) {
		names = append(names, "expose."+name)
	}
	for _, name := range decode.Names[v1alpha1.Kubeconfig]() {
		names = append(names, fieldKubeconfig+"."+name)
	}
	names = append(names, fieldGateway)
	for _, name := range decode.Names[v1alpha1.GatewaySettings]() {
		names = append(names, fieldGateway+"."+name)
	}
	names = append(names, slices.DeleteFunc(decode.Names[v1alpha1.LoadBalancer](), openLoadBalancerField)...)
	return append(names, "replacement.drainPeriod", "replacement.warmupPeriod")
}

func (e enforcer) guardCluster() {
	recorded := &e.record.Blueprint
	runs := func(path ...string) bool {
		return e.ownValueRuns(k3k.SameAt(e.wanted.UsersCluster, recorded.UsersCluster, path...), path...)
	}
	for _, name := range slices.DeleteFunc(fields.Keys(e.own), openSpecField) {
		switch own := e.spec.value.DeletionPolicy; {
		case name == fieldKubeconfig:
			e.guardKubeconfig()
		case name != "deletionPolicy":
			e.guard(specPath(), name, "is", runs(name))
		case own != e.defaultDeletionPolicy():
			// deletionPolicy is guarded because a retained cluster stays reachable after its XR is deleted,
			// and no policy applies to the cluster from then on.
			e.guard(specPath(), name, report.Quote(own)+" is not the platform's default, and so is",
				e.ownValueRuns(own == recorded.DeletionPolicy, name))
		}
	}
	// k3k makes an Ingress rule of each name in tlsSANs.
	addsRule := !sets.New(recorded.Exposure.TLSSANs...).HasAll(e.wanted.Exposure.TLSSANs...)
	for _, name := range slices.DeleteFunc(fields.Keys(e.spec.object("expose")), openExposeField) {
		e.guard(specPath(), "expose."+name, "is", runs("expose", name) && (name != "ingress" || !addsRule))
	}
	if nodePort := e.ownExpose().NodePort; nodePort != nil && trim(nodePort.ExternalAddress) != "" {
		e.guard(specPath("expose", "nodePort"), "externalAddress", "is",
			e.ownValueRuns(e.wanted.NodePortAddress == recorded.NodePortAddress, "expose", "nodePort",
				"externalAddress"))
	}
}

func (e enforcer) guardKubeconfig() {
	recorded := map[string]map[string]string{
		"labels": e.record.Kubeconfig.Labels, "annotations": e.record.Kubeconfig.Annotations,
	}
	e.guardParts(fieldKubeconfig, e.spec.object(fieldKubeconfig), func(name string) bool {
		own := e.spec.object(fieldKubeconfig, name)
		return !slices.ContainsFunc(fields.Keys(own), func(key string) bool {
			return !e.ownValueRuns(hasEntry(recorded[name], key, fields.Get[string](own, key)), fieldKubeconfig, name,
				key)
		})
	})
}

// guardParts lets allowedFields name a whole object, or single fields of it.
func (e enforcer) guardParts(object string, written fields.Map, inRecord func(name string) bool) {
	if matchesAny(e.policy.AllowedFields, object) {
		return
	}
	for _, name := range fields.Keys(written) {
		e.guard(specPath(), object+"."+name, "is", inRecord(name))
	}
}

func (e enforcer) guardLoadBalancer(lb *loadBalancer) {
	own := &lb.own
	for _, name := range slices.DeleteFunc(fields.Keys(own.written), openLoadBalancerField) {
		runs := e.ownValueRuns(e.endpointRuns(lb.Name, func(s *model.Settings) bool {
			return map[string]bool{
				"loadBalancerIP":  s.IP == lb.Settings.IP,
				"externalAddress": s.ExternalAddress == lb.Settings.ExternalAddress,
				fieldNodePorts:    ptr.Equal(s.NodePorts, lb.Settings.NodePorts),
			}[name]
		}), lb.ownPath(name)...)
		if name != fieldNodePorts {
			e.guard(own.path, name, "is", runs)
		} else if ptr.Deref(own.value.AllocateLoadBalancerNodePorts, false) {
			e.guard(own.path, name, "true is", runs)
		}
	}
	replacement := ptr.Deref(own.value.Replacement, v1alpha1.Replacement{})
	e.guardPeriod(lb, "drainPeriod", replacement.DrainPeriod, lb.DrainPeriod)
	e.guardPeriod(lb, "warmupPeriod", replacement.WarmupPeriod, lb.WarmupPeriod)
}

func (e enforcer) guardPeriod(lb *loadBalancer, name string, written *string, period time.Duration) {
	if written != nil && period > maxUnguardedPeriod {
		e.guard(lb.own.path, "replacement."+name, report.Quote(*written)+" is over an hour, which is",
			e.ownValueRuns(false, lb.ownPath("replacement", name)...))
	}
}

func (e enforcer) guard(parent *field.Path, name, subject string, inRecord bool) {
	if !matchesAny(e.policy.AllowedFields, name) {
		e.violation(origin{path: parent.Child(report.Word(name))}, inRecord,
			"%s guarded; remove it, or ask the platform team to add it to allowedFields, which has: %s",
			subject, report.List(e.policy.AllowedFields))
	}
}
