package blueprint

import (
	"reflect"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
)

// This file says whether an existing object already has a value that the policy forbids, for
// allowExistingViolations. If this file has no comparison for a field, no object is taken to have the value, so
// the violation is allowed only while the whole XR is unchanged.

// wholeEndpoint stands for every field of an endpoint. An object does not show whether it came from a
// profile, so an endpoint with no profile counts as running only while none of its fields changes.
const wholeEndpoint = ""

// ownsCluster reports whether the Cluster runs for this XR. A Cluster that is adopted or taken back was
// not admitted with this XR, and a Cluster that is being deleted is about to be replaced by a new one.
func (e enforcer) ownsCluster() bool {
	slot := &e.observed.Cluster
	return slot.Object != nil && slot.Object.DeletionTimestamp == nil && !ownership.TakesOver(e.observed)
}

func (e enforcer) clusterHas(path ...string) bool {
	cluster := e.observed.Cluster.Object
	return cluster != nil && k3kcluster.HasValue(cluster, e.wanted, path...)
}

// hasIngressHosts compares tlsSANs, because k3k makes an Ingress rule of each name.
func (e enforcer) hasIngressHosts() bool {
	isNew := func(name string) bool { return !slices.Contains(e.observed.Exposure().TLSSANs, name) }
	return !slices.ContainsFunc(e.wanted.Exposure.TLSSANs, isNew)
}

func (e enforcer) hasNodePortAddress() bool {
	url := e.observed.KubeconfigURLs[v1alpha1.EndpointNodePort]
	_, port := model.SplitURL(url)
	return url == e.wanted.NodePortAddress.URL(port)
}

func (e enforcer) hasDeletionPolicy() bool {
	cluster := e.observed.Cluster.Object
	// A new Cluster gets the owner reference for Retain only in its second reconcile, so until then it looks
	// like Delete. The check waits until the servers have run, which is long after that reconcile.
	return cluster != nil && k3kcluster.HasRun(e.observed) &&
		ownership.IsRetained(cluster, cluster) == (e.wanted.DeletionPolicy == v1alpha1.DeletionRetain)
}

// secretHas compares the XR's own kubeconfig.labels or kubeconfig.annotations.
func (e enforcer) secretHas(name string) bool {
	secret := e.observed.Secret.Object
	if secret == nil {
		return false
	}
	has, written := secret.Labels, e.spec.object(fieldKubeconfig, name)
	if name == "annotations" {
		has = secret.Annotations
	}
	return !slices.ContainsFunc(fields.Keys(written), func(key string) bool {
		return !hasEntry(has, key, fields.Get[string](written, key))
	})
}

func hasEntry(m map[string]string, key, value string) bool {
	found, ok := m[key]
	return ok && found == value
}

func (e enforcer) hasAllLoadBalancers() bool {
	cluster, wanted := e.observed.Cluster.Object, e.wanted.LoadBalancers
	isNew := func(lb model.LoadBalancer) bool { return !slices.Contains(e.observed.LoadBalancers(), lb.Name) }
	return cluster != nil && len(wanted) <= k3kcluster.RecordedLoadBalancers(cluster) && !slices.ContainsFunc(wanted, isNew)
}

// mayChangeFamily reports whether a load balancer with source ranges has no Service, and leaves the IP family to
// the host. A deleted Service may have had a family that the ranges cover, while its successor gets a family that
// they do not. So an unchanged XR does not prove that the violation already exists.
func (e enforcer) mayChangeFamily(lb *loadBalancer) bool {
	s := &lb.Settings
	return len(s.SourceRanges) > 0 && len(s.Families) == 0 && !s.DualStack() &&
		!slices.Contains(e.observed.LoadBalancers(), lb.Name)
}

// serviceHas reports whether a Service of one load balancer was last sent with some settings.
func (r *resolver) serviceHas(loadBalancer string, match func(*model.Settings) bool) bool {
	return slices.ContainsFunc(r.observed.Services, func(s state.Service) bool {
		leftBehind := s.Unlisted && metav1.GetControllerOfNoCopy(s.Object) == nil
		return s.LoadBalancer == loadBalancer && !leftBehind && match(&s.Applied)
	})
}

func (e enforcer) serviceHasField(lb *loadBalancer, name string) bool {
	wanted := &lb.Settings
	return e.serviceHas(lb.Name, func(s *model.Settings) bool {
		switch name {
		case "loadBalancerClass":
			return s.Class == wanted.Class
		case "hostname":
			return s.Hostname == wanted.Hostname
		case "loadBalancerIP":
			return s.IP == wanted.IP
		case "externalAddress":
			return s.ExternalAddress == wanted.ExternalAddress
		case fieldNodePorts:
			return reflect.DeepEqual(s.NodePorts, wanted.NodePorts)
		case wholeEndpoint: // The stored JSON does not tell an empty list from none.
			return reflect.DeepEqual(fields.As[fields.Map](s), fields.As[fields.Map](wanted))
		default:
			return false
		}
	})
}

func (e enforcer) serviceHasAnnotation(lb *model.LoadBalancer, key string) bool {
	value := lb.Settings.Annotations[key]
	return e.serviceHas(lb.Name, func(s *model.Settings) bool { return hasEntry(s.Annotations, key, value) })
}

func (r *resolver) serviceHasLabel(lb *model.LoadBalancer, key string) bool {
	value := lb.Settings.Labels[key]
	return r.serviceHas(lb.Name, func(s *model.Settings) bool { return hasEntry(s.Labels, key, value) })
}

// hasSharedAnnotation is for a key of expose.annotations, which goes on every load balancer and on k3k's own Service.
func (e enforcer) hasSharedAnnotation(key string) bool {
	lacks := func(lb model.LoadBalancer) bool { return !e.serviceHasAnnotation(&lb, key) }
	return e.clusterHas("expose", "annotations", key) && !slices.ContainsFunc(e.wanted.LoadBalancers, lacks)
}

func (e enforcer) routeHas(name string) bool {
	wanted := e.wanted.Gateway
	return slices.ContainsFunc(gateway.Existing(e.observed), func(g model.Gateway) bool {
		return map[string]bool{
			"parentRef": g.Parent == wanted.Parent, "hostname": g.Host == wanted.Host,
			"port": g.Port == wanted.Port, "routeBy": g.RouteBy == wanted.RouteBy,
			wholeEndpoint: g == *wanted,
		}[name]
	})
}
