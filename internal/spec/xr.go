package spec

import (
	"net/netip"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const maxAdditionalLoadBalancers = 7

// composite is a VirtualCluster as Crossplane sends it, of any group and kind.
type composite struct {
	metav1.TypeMeta `json:",inline"`

	Metadata metav1.ObjectMeta     `json:"metadata"`
	Spec     *compositeSpec        `json:"spec"`
	Status   *runtime.RawExtension `json:"status"`
}

type compositeSpec struct {
	v1alpha1.VirtualClusterSpec `json:",inline"`

	Crossplane *runtime.RawExtension `json:"crossplane"`
}

// checkXR finds what is wrong with an XR whatever the Input says.
func checkXR(xr object.Object, problems *report.Problems) {
	if problem := k3k.NameProblem(xr.Name()); problem != "" {
		problems.Add("metadata.name", "%s", problem)
	}
	if namespace := xr.Namespace(); namespace == "" {
		problems.Add("metadata.namespace", "is missing; a k3k Cluster needs one, so the XRD's scope must be Namespaced")
	} else if validation.IsDNS1123Label(namespace) != nil {
		problems.Add("metadata.namespace", "%s is not a DNS label; use lower-case letters and digits, with hyphens between them", report.Quote(namespace))
	}
	for _, key := range xr.Object("spec").Keys() {
		if strings.HasPrefix(key, "composition") {
			problems.Add("spec."+report.Word(key), "unknown field here; Crossplane v2 takes it under spec.crossplane")
		}
	}

	spec := decode.Into[composite](xr, "", problems).Spec
	if spec == nil {
		problems.Add("spec", "is missing; write spec: {} for a cluster with every default")
		return
	}
	checkCluster(&spec.ClusterSpec, "spec", problems)
	if spec.Expose != nil {
		checkExpose(spec.Expose, "spec.expose", problems)
	}
}

// checkCluster leaves the deep fields to k3k's CRD. It checks the networks,
// which k3k neither checks nor lets anyone mend.
func checkCluster(c *v1alpha1.ClusterSpec, path string, problems *report.Problems) {
	if c.Servers != nil && *c.Servers < 1 {
		problems.Add(path+".servers", "%d is too few; write 1 or more", *c.Servers)
	}
	if c.Agents != nil && *c.Agents < 0 {
		problems.Add(path+".agents", "%d is too few; write 0 or more", *c.Agents)
	}
	checkEach(c.ClusterCIDR, netip.ParsePrefix, path+".clusterCIDR", "a network, such as 10.42.0.0/16", problems)
	checkEach(c.ServiceCIDR, netip.ParsePrefix, path+".serviceCIDR", "a network, such as 10.43.0.0/16", problems)
	checkEach(c.ClusterDNS, netip.ParseAddr, path+".clusterDNS", "an IP address, such as 10.43.0.10", problems)
}

// checkEach checks a value that k3s takes once per IP family, with a comma.
func checkEach[T any](list string, parse func(string) (T, error), path, want string, problems *report.Problems) {
	if list == "" {
		return
	}
	for item := range strings.SplitSeq(list, ",") {
		if _, err := parse(item); err != nil {
			problems.Add(path, "%s is not valid; write %s", report.Quote(list), want)
		}
	}
}

func checkClusterExpose(e *v1alpha1.ClusterExpose, path string, problems *report.Problems) {
	checkAnnotations(e.Annotations, path+".annotations", problems)
	if e.NodePort != nil && e.Ingress != nil {
		problems.Add(path+".ingress", "is set beside nodePort, and k3k takes only one of them; remove one")
	}
}

func checkExpose(e *v1alpha1.Expose, path string, problems *report.Problems) {
	checkClusterExpose(&e.ClusterExpose, path, problems)
	if e.LoadBalancer != nil {
		checkSettings(&e.LoadBalancer.LoadBalancerSettings, path+".loadBalancer", problems)
	}

	path += ".additionalLoadBalancers"
	checkLength(len(e.AdditionalLoadBalancers), maxAdditionalLoadBalancers, "load balancers", path, problems)
	names := nameChecker{reserved: []v1alpha1.Name{v1alpha1.EndpointDefault, v1alpha1.EndpointInCluster}}
	for i := range e.AdditionalLoadBalancers {
		lb, at := &e.AdditionalLoadBalancers[i], report.Index(path, i)
		names.check(lb.Name, at, problems)
		checkSettings(&lb.LoadBalancerSettings, at, problems)
	}
}

// A nameChecker checks the names of one list's items.
type nameChecker struct {
	reserved, seen []v1alpha1.Name
}

func (c *nameChecker) check(name v1alpha1.Name, item string, problems *report.Problems) {
	switch path := item + ".name"; {
	case problems.Has(item):
	case name == "":
		problems.Add(path, "is missing; give each item a name")
	case validation.IsDNS1123Label(string(name)) != nil:
		problems.Add(path, "%s is not a DNS label; use up to 63 lower-case letters and digits, with hyphens between them", report.Quote(name))
	case slices.Contains(c.reserved, name):
		problems.Add(path, "%s is reserved; choose another name", report.Quote(name))
	case slices.Contains(c.seen, name):
		problems.Add(path, "%s is listed twice; rename or remove one", report.Quote(name))
	}
	c.seen = append(c.seen, name)
}

func checkLength(n, limit int, unit, path string, problems *report.Problems) {
	if n > limit {
		problems.Add(path, "has %d %s; keep it to %d", n, unit, limit)
	}
}
