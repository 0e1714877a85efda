package k3kcluster

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// CheckSpec adds a fault or a warning to the verdict for each setting that k3k would accept, but that would not work.
func CheckSpec(o *state.Observed, wanted *model.Blueprint, verdict *model.Verdict) {
	asked, running := wanted.Exposure, o.Exposure()
	fault := func(f model.Fault) { verdict.AddFault(&verdict.Spec, f) }
	names := field.NewPath("spec", "tlsSANs")

	if asked.Ingress != nil {
		checkIngressHosts(asked, running, verdict)
		warnOfTerminatedTLS(asked.Ingress, &verdict.Warnings)
	}
	if port := serverNodePort(asked); port != nil && !k3k.IsNodePort(*port) {
		fault(model.Fault{
			Path: field.NewPath("spec", "expose", "nodePort", "serverPort"),
			Detail: fmt.Sprintf("%d makes k3k drop the API's port, so the cluster never starts; "+
				"write 30000 to 32767, or remove it", *port),
			InObject: ptr.Equal(port, serverNodePort(running)),
		})
	}
	warnOfClosedEtcd(wanted, &verdict.Warnings)
	addsNames := len(wanted.LoadBalancers)+len(wanted.Gateway.DNSNames()) > 0
	forWorkers := firstRoutable(subjectNames(asked.TLSSANs, nil, wanted.NodePortAddress, nil, false))
	if workersUseFirstName(wanted.Cluster, asked) && addsNames && forWorkers == "" {
		fault(model.Fault{
			Path: names,
			Detail: "has no name of yours, so in hcp mode k3k would send workers to our load balancer's address, " +
				"or the gateway's, on its own node port; list a node's address or name first, " +
				"or set expose.nodePort.externalAddress",
			InObject: workersAreSentToUs(o),
		})
	}
	warnOfStuckSize(o.Cluster.Object, &verdict.Warnings)
}

// warnOfClosedEtcd warns that a restart or a scale-down of several servers hangs if etcd's node port is closed.
// It does not refuse, because a platform may well prefer that risk to an open etcd port.
func warnOfClosedEtcd(wanted *model.Blueprint, warnings *report.Problems) {
	port := ptr.Deref(wanted.Exposure.NodePort, v1alpha1.NodePort{}).EtcdPort
	if port != nil && !k3k.IsNodePort(*port) && fields.Get[float64](wanted.Cluster, "servers") > 1 {
		warnings.Add(field.NewPath("spec", "expose", "nodePort", "etcdPort"),
			"%d removes etcd from k3k's own Service, "+
				"which k3k dials to release one of several servers, so a restart or a scale-down will hang; "+
				"write 30000 to 32767, run one server, or use a load balancer in place of the node port", *port)
	}
}

func serverNodePort(e model.Exposure) *int32 {
	return ptr.Deref(e.NodePort, v1alpha1.NodePort{}).ServerPort
}

func workersUseFirstName(spec fields.Map, e model.Exposure) bool {
	return spec["mode"] == string(v1alpha1.ModeHCP) && e.NodePort != nil
}

// firstRoutable returns the name that k3k gives to outside workers, or "".
func firstRoutable(names []string) string {
	for _, name := range names {
		if ip, err := netip.ParseAddr(name); name != "localhost" && (err != nil || !ip.IsLoopback()) {
			return name
		}
	}
	return ""
}

// workersAreSentToUs reports whether k3k already sends hcp workers to one of our load balancers, because the first
// routable name in the Cluster's tlsSANs is, or will be, a name that we added. It assumes so for a Cluster with no
// digest annotation (format 1 in docs/stored-format.md), whose first name may be an address that our Services lost.
func workersAreSentToUs(o *state.Observed) bool {
	cluster := o.Cluster.Object
	if !workersUseFirstName(specOf(cluster), o.Exposure()) || len(o.Services) == 0 {
		return false
	}
	first := firstRoutable(cluster.Exposure.TLSSANs)
	return first == "" || cluster.Annotations[annotationDigest] == "" ||
		slices.ContainsFunc(o.Services, func(s state.Service) bool { return mentions(s.Object, first) })
}

// mentions reports whether a Service has a host as an address, or asks for it.
func mentions(s *corev1.Service, host string) bool {
	for _, value := range s.Annotations {
		if slices.Contains(strings.Split(value, ","), host) {
			return true
		}
	}
	has := func(ingress corev1.LoadBalancerIngress) bool { return ingress.IP == host || ingress.Hostname == host }
	return s.Spec.LoadBalancerIP == host || slices.ContainsFunc(s.Status.LoadBalancer.Ingress, has)
}

// warnOfStuckSize is for a Cluster that was made with a size that k3k respells.
func warnOfStuckSize(cluster *state.Cluster, warnings *report.Problems) {
	path := []string{"persistence", "storageRequestSize"}
	stored, respelt := fields.Get[any](specOf(cluster), path...), fields.Get[any](k3k.Respell(specOf(cluster)), path...)
	if _, isText := respelt.(string); isText && stored != respelt && len(cluster.Finalizers) == 0 {
		warnings.Add(field.NewPath("Cluster spec", path...), "%s keeps k3k from starting the Cluster, and cannot be "+
			"edited; if it has never run, ask the platform team to delete the Cluster, and it is made again with %s",
			report.Value(stored), report.Value(respelt))
	}
}
