package spec

import (
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// The lists here name what a policy leaves open, so that a field which is added
// to the types is guarded until someone decides otherwise.

const (
	fieldNodePorts   = "allocateLoadBalancerNodePorts"
	fieldDrainPeriod = "replacement.drainPeriod"

	// An old Service stays open for this long, whatever the XR now says.
	maxOpenDrainPeriod = time.Hour
)

func openSpecField(field string) bool {
	switch field {
	case "mode", "version", "servers", "agents", "persistence", "tlsSANs", "clusterCIDR", "serviceCIDR", "clusterDNS",
		"serverLimit", "workerLimit", "serverResources", "workerResources", "expose":
		return true
	default:
		return false
	}
}

func openExposeField(field string) bool {
	return field == "annotations" || field == "loadBalancer" || field == "additionalLoadBalancers"
}

// openLoadBalancerField is also true of those that have a rule of their own.
func openLoadBalancerField(field string) bool {
	switch field {
	case "profile", "loadBalancerClass", "serverPort", "etcdPort", "additionalPorts", "hostname", "loadBalancerSourceRanges",
		"externalTrafficPolicy", "ipFamilies", "ipFamilyPolicy", "annotations", "labels", "replacement":
		return true
	default:
		return false
	}
}

// guardedFields returns every path that allowedFields can name.
func guardedFields() []string {
	fields := slices.DeleteFunc(decode.Names[v1alpha1.VirtualClusterSpec](), openSpecField)
	for _, field := range slices.DeleteFunc(decode.Names[v1alpha1.Expose](), openExposeField) {
		fields = append(fields, "expose."+field)
	}
	return slices.Concat(fields, slices.DeleteFunc(decode.Names[v1alpha1.LoadBalancer](), openLoadBalancerField), []string{fieldDrainPeriod})
}

func (e *enforcer) guardCluster() {
	for _, field := range slices.DeleteFunc(e.written.Keys(), openSpecField) {
		e.guard("spec", field, "is")
	}
	for _, field := range slices.DeleteFunc(e.written.Object("expose").Keys(), openExposeField) {
		e.guard("spec", "expose."+field, "is")
	}
}

func (e *enforcer) guardLoadBalancer(lb *loadBalancer) {
	own := lb.own.fields
	for _, field := range slices.DeleteFunc(own.Keys(), openLoadBalancerField) {
		if field != fieldNodePorts {
			e.guard(lb.own.path, field, "is")
		} else if own.Get(field).GetBoolValue() {
			e.guard(lb.own.path, field, "true is")
		}
	}
	if own.Has("replacement", "drainPeriod") && lb.DrainPeriod > maxOpenDrainPeriod {
		e.guard(lb.own.path, fieldDrainPeriod, report.Quote(own.Text("replacement", "drainPeriod"))+" is over an hour, which is")
	}
}

func (e *enforcer) guard(path, field, subject string) {
	if !matchesAny(e.policy.AllowedFields, field) {
		e.violation(path+"."+report.Word(field), "%s guarded; remove it, or ask the platform team to add it to allowedFields, which has: %s", subject, report.List(e.policy.AllowedFields))
	}
}
