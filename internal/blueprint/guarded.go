package blueprint

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Under a policy, an XR may set a guarded field only if allowedFields names that field. Every other field is
// open. This file lists the open fields, so that a field which is added to the API types is guarded by default.

const (
	fieldNodePorts   = "allocateLoadBalancerNodePorts"
	fieldGateway     = "expose.gateway"
	fieldKubeconfig  = "kubeconfig"
	fieldAccess      = "access"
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
		"annotations", "loadBalancer", "additionalLoadBalancers", "gateway", "primary",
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
	for _, name := range slices.DeleteFunc(fields.Keys(e.spec.written), openSpecField) {
		switch own := e.spec.value.DeletionPolicy; {
		case name == fieldKubeconfig:
			e.guardParts(name, e.spec.object(name), e.secretHas)
		case name != "deletionPolicy":
			e.guard(specPath(), name, "is", e.clusterHas(name))
		case own != e.defaultDeletionPolicy():
			// deletionPolicy is guarded because a retained cluster stays reachable after its XR is deleted,
			// and no policy applies to the cluster from then on.
			e.guard(specPath(), name, report.Quote(own)+" is not the platform's default, and so is",
				e.hasDeletionPolicy())
		}
	}
	for _, name := range slices.DeleteFunc(fields.Keys(e.spec.object("expose")), openExposeField) {
		inObject := e.clusterHas("expose", name) && (name != "ingress" || e.hasIngressHosts())
		e.guard(specPath(), "expose."+name, "is", inObject)
	}
	if nodePort := e.ownExpose().NodePort; nodePort != nil && trim(nodePort.ExternalAddress) != "" {
		e.guard(specPath("expose", "nodePort"), "externalAddress", "is", e.hasNodePortAddress())
	}
}

// guardParts lets allowedFields name a whole object, or single fields of it.
func (e enforcer) guardParts(object string, written fields.Map, inObject func(name string) bool) {
	if matchesAny(e.policy.AllowedFields, object) {
		return
	}
	for _, name := range fields.Keys(written) {
		e.guard(specPath(), object+"."+name, "is", inObject(name))
	}
}

func (e enforcer) guardLoadBalancer(lb *loadBalancer) {
	own := &lb.own
	for _, name := range slices.DeleteFunc(fields.Keys(own.written), openLoadBalancerField) {
		if name != fieldNodePorts {
			e.guard(own.path, name, "is", e.serviceHasField(lb, name))
		} else if ptr.Deref(own.value.AllocateLoadBalancerNodePorts, false) {
			e.guard(own.path, name, "true is", e.serviceHasField(lb, name))
		}
	}
	replacement := ptr.Deref(own.value.Replacement, v1alpha1.Replacement{})
	e.guardPeriod(own.path, "replacement.drainPeriod", replacement.DrainPeriod, lb.DrainPeriod)
	e.guardPeriod(own.path, "replacement.warmupPeriod", replacement.WarmupPeriod, lb.WarmupPeriod)
}

func (e enforcer) guardPeriod(parent *field.Path, name string, written *string, period time.Duration) {
	if written != nil && period > maxUnguardedPeriod {
		const inObject = false // No object records a period.
		e.guard(parent, name, report.Quote(*written)+" is over an hour, which is", inObject)
	}
}

func (e enforcer) guard(parent *field.Path, name, subject string, inObject bool) {
	if !matchesAny(e.policy.AllowedFields, name) {
		e.violation(origin{path: parent.Child(report.Word(name))}, inObject,
			"%s guarded; remove it, or ask the platform team to add it to allowedFields, which has: %s",
			subject, report.List(e.policy.AllowedFields))
	}
}
