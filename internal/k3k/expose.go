package k3k

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file is about the ways in that k3k makes: its Service, and an Ingress or a node
// port. We compose nothing for them, and only tell where they lead.

// UnknownPort stands for a node port that Kubernetes has yet to choose.
const UnknownPort = 0

// InCluster returns the way in that every cluster has, through k3k's own Service.
func InCluster(o *model.Observed) model.Endpoint {
	entry := v1alpha1.Endpoint{Name: v1alpha1.EndpointInCluster, URL: InClusterURL(o)}
	return model.Endpoint{Endpoint: entry, ServerName: ServerName}
}

// Expose returns the Endpoint of k3k's Ingress or node port, and its condition. There is
// none if neither is asked for, or a load balancer has its name.
func Expose(o *model.Observed, wanted *model.Blueprint) (model.Part, []model.Endpoint) {
	var e model.Endpoint
	var c model.Condition
	switch {
	case IngressHost(wanted.Cluster) != "":
		e, c = ingress(o, wanted)
	case hasNodePort(wanted.Cluster):
		e, c = nodePort(o, wanted)
	}
	if e.Name == "" || wanted.HasLoadBalancer(e.Name) {
		return model.Part{}, nil
	}
	return model.Part{Condition: c}, []model.Endpoint{e}
}

// StillExposes reports whether k3k keeps an entry of the XR's status open, as far as is known.
func StillExposes(o *model.Observed, e v1alpha1.Endpoint) bool {
	running := specOf(o.Cluster.Object)
	if e.Type == v1alpha1.TypeIngress {
		host := IngressHost(running)
		return host != "" && e.URL == model.Address(host).URL(httpsPort)
	}
	return hasNodePort(running) && (o.K3kService == nil || e.Port == openNodePort(o))
}

// KeepExposing returns a Blueprint that still has the Ingress or node port of an entry of
// status. k3k takes only one of them, so a Blueprint that asks for either stays as it is.
func KeepExposing(o *model.Observed, wanted *model.Blueprint, e v1alpha1.Endpoint) *model.Blueprint {
	if fields.Has(wanted.Cluster, "expose", "ingress") || hasNodePort(wanted.Cluster) || !StillExposes(o, e) {
		return wanted
	}
	kept, running, name := *wanted, o.Cluster.Object.Spec, "nodePort"
	if e.Type == v1alpha1.TypeIngress {
		name, kept.Cluster = "ingress", fields.With(kept.Cluster, running["tlsSANs"], "tlsSANs")
	} else {
		kept.NodePortAddress = model.Address(strings.TrimPrefix(e.URL, "https://"))
	}
	kept.Cluster = fields.With(kept.Cluster, fields.Get[any](running, "expose", name), "expose", name)
	return &kept
}

// ExposesService reports whether a Cluster, which may be nil, opens k3k's own Service to the outside.
func ExposesService(cluster *model.Cluster) bool {
	return HasOwnLoadBalancer(cluster) || hasNodePort(specOf(cluster))
}

// IngressHost returns the first name of a spec's Ingress that a client can dial, or "".
func IngressHost(spec fields.Map) string {
	if !fields.Has(spec, "expose", "ingress") {
		return ""
	}
	names := subjectNames(spec)
	if i := slices.IndexFunc(names, model.IsDNSName); i >= 0 {
		return names[i]
	}
	return ""
}

func ingress(o *model.Observed, wanted *model.Blueprint) (model.Endpoint, model.Condition) {
	asked, running := IngressHost(wanted.Cluster), IngressHost(specOf(o.Cluster.Object))
	e := model.Endpoint{ServerName: cmp.Or(running, asked), EventualURL: model.Address(asked).URL(httpsPort)}
	e.Name, e.Type, e.Phase, e.Port = v1alpha1.EndpointIngress, v1alpha1.TypeIngress, v1alpha1.PhasePending, httpsPort
	if running == "" {
		return e, notMade(o, e, "k3k has not been asked for it", report.SeeEvents)
	}

	e.Phase, e.URL = v1alpha1.PhaseReady, model.Address(running).URL(httpsPort)
	if running != asked {
		return e, model.EndpointCondition(e.Endpoint, v1alpha1.ReasonUpdating,
			"The Cluster does not have the name "+asked+" yet.", report.SeeEvents)
	}
	advice := ""
	if wanted.Chosen() == v1alpha1.EndpointInCluster {
		advice = "To make that status.url and the current context, set expose.primary to ingress."
	}
	return e, model.EndpointCondition(e.Endpoint, v1alpha1.ReasonAvailable,
		"It serves "+e.URL+", if its controller passes TLS through.", advice)
}

func hasNodePort(spec fields.Map) bool {
	return fields.Has(spec, "expose", "nodePort")
}

func nodePortHosts(wanted *model.Blueprint) []string {
	if wanted.NodePortAddress == "" {
		return nil
	}
	return []string{wanted.NodePortAddress.Host()}
}

// openNodePort returns the one that k3k's Service really has, or UnknownPort.
func openNodePort(o *model.Observed) int32 {
	if o.K3kService != nil {
		for _, p := range o.K3kService.Spec.Ports {
			if p.Name == ServerPortName && p.NodePort > 0 {
				return p.NodePort
			}
		}
	}
	return UnknownPort
}

func nodePort(o *model.Observed, wanted *model.Blueprint) (model.Endpoint, model.Condition) {
	address, service := wanted.NodePortAddress, "k3k's Service "+ServiceName(o.XR.Name)
	asked := int32(fields.Get[float64](wanted.Cluster, "expose", "nodePort", "serverPort"))
	e := model.Endpoint{ServerName: ServerName, Endpoint: v1alpha1.Endpoint{
		Name: v1alpha1.EndpointNodePort, Type: v1alpha1.TypeNodePort, Phase: v1alpha1.PhasePending,
		Port: openNodePort(o),
	}}
	if address != "" {
		e.EventualURL = address.URL(cmp.Or(asked, e.Port, o.XR.Endpoint(e.Type, e.Name).Port))
	}
	if e.Port == UnknownPort {
		return e, notMade(o, e, service+" has not had one", "If this lasts, see ClusterReady.")
	}

	e.Phase = v1alpha1.PhaseReady
	reason, advice := v1alpha1.ReasonAvailable, "For a URL, set expose.nodePort.externalAddress."
	if address != "" {
		e.URL = address.URL(e.Port)
		advice = "It serves " + e.URL + "."
	}
	if asked > 0 && asked != e.Port {
		reason = v1alpha1.ReasonUpdating
		advice = fmt.Sprintf("It does not have %d yet. If this lasts, see ClusterReady.", asked)
	}
	return e, model.EndpointCondition(e.Endpoint, reason, fmt.Sprintf("%s has node port %d.", service, e.Port), advice)
}

func notMade(o *model.Observed, e model.Endpoint, cause, advice string) model.Condition {
	waiting, stalled := cause+" yet.", cause+" in 5 minutes."
	if o.WaitedTooLong(waiting, stalled) {
		return model.EndpointCondition(e.Endpoint, v1alpha1.ReasonStalled, stalled, advice)
	}
	return model.EndpointCondition(e.Endpoint, v1alpha1.ReasonPending, waiting, advice)
}
