package fn

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// Resource keys are a stored format: see docs/stored-format.md. The first two
// also name the requirements that look for an object in the way. The others name
// requirements only.
const (
	keyCluster = "virtualcluster/cluster"
	keySecret  = "virtualcluster/kubeconfig"

	keySource   = "virtualcluster/k3k-kubeconfig"
	keyServices = "virtualcluster/services"
)

// observed is what a request tells of the world.
type observed struct {
	xr       object.Object
	services []endpoint.Service

	cluster, secret claim
	adopting        bool

	// source is k3k's admin Secret, if the Cluster is ours.
	source object.Object

	requirements map[string]*fnv1.ResourceSelector
}

// A claim is an object whose name is not ours to choose, so that someone else's
// may have it.
type claim struct {
	key, apiVersion, kind, name string

	// composed is whether Crossplane observes it as the XR's.
	composed bool

	// known is false until Crossplane has said whether it exists.
	known    bool
	existing object.Object
}

func observe(req *fnv1.RunFunctionRequest) *observed {
	xr := object.From(req.GetObserved().GetComposite().GetResource())
	seen := &observed{
		xr:           xr,
		cluster:      claim{key: keyCluster, apiVersion: k3k.APIVersion, kind: k3k.Kind, name: xr.Name()},
		secret:       claim{key: keySecret, apiVersion: "v1", kind: "Secret", name: kubeconfig.SecretName(xr.Name())},
		requirements: map[string]*fnv1.ResourceSelector{},
	}
	resources := req.GetObserved().GetResources()
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		o := object.Object{} // Present, even if it is empty.
		if fields := object.From(resources[key].GetResource()); fields != nil {
			o = fields
		}
		// An earlier Composition may have composed the Cluster or the Secret under
		// another key. Dropping that key would delete it.
		switch name := endpoint.Of(key, o); {
		case key == keyCluster, key != keySecret && name == "" && !seen.cluster.composed && k3k.IsCluster(o) && o.Name() == seen.cluster.name:
			seen.cluster.observe(key, o)
		case key == keySecret, name == "" && !seen.secret.composed && o.Kind() == seen.secret.kind && o.Name() == seen.secret.name:
			seen.secret.observe(key, o)
		case name != "":
			seen.services = append(seen.services, endpoint.Observe(key, name, o))
		}
	}

	for _, c := range []*claim{&seen.cluster, &seen.secret} {
		if !c.composed {
			c.existing, c.known = seen.require(req, c)
		}
	}
	if seen.cluster.composed {
		seen.source, _ = seen.require(req, &claim{key: keySource, apiVersion: "v1", kind: "Secret", name: k3k.KubeconfigSecretName(xr.Name())})
	} else {
		seen.requireLeftServices(req)
	}
	return seen
}

// requireLeftServices takes back those of an XR that was orphaned, or restored
// without its references. They would otherwise stay open with no owner.
func (seen *observed) requireLeftServices(req *fnv1.RunFunctionRequest) {
	name := seen.xr.Name()
	seen.requirements[keyServices] = &fnv1.ResourceSelector{
		ApiVersion: "v1",
		Kind:       "Service",
		Match:      &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: map[string]string{v1alpha1.LabelOwner: name}}},
		Namespace:  new(seen.xr.Namespace()),
	}
	for _, item := range req.GetRequiredResources()[keyServices].GetItems() {
		o := object.From(item.GetResource())
		key := o.Annotation(object.AnnotationKey)
		taken := slices.ContainsFunc(seen.services, func(s endpoint.Service) bool { return s.Key() == key })
		if lb := endpoint.Of(key, nil); lb != "" && !taken && o.Label(v1alpha1.LabelOwner) == name && o.Controller() == nil && !o.Terminating() {
			seen.services = append(seen.services, endpoint.Observe(key, lb, o))
		}
	}
}

func (c *claim) observe(key string, o object.Object) {
	c.key, c.existing, c.composed, c.known = key, o, true, true
}

// require asks Crossplane for an object, and returns its answer to the same
// question in the previous call, if there was one.
func (seen *observed) require(req *fnv1.RunFunctionRequest, c *claim) (_ object.Object, answered bool) {
	seen.requirements[c.key] = &fnv1.ResourceSelector{
		ApiVersion: c.apiVersion,
		Kind:       c.kind,
		Match:      &fnv1.ResourceSelector_MatchName{MatchName: c.name},
		Namespace:  new(seen.xr.Namespace()),
	}
	answer, answered := req.GetRequiredResources()[c.key]
	for _, item := range answer.GetItems() {
		if o := object.From(item.GetResource()); o != nil {
			return o, true
		}
	}
	return nil, answered
}

// shown tells where the observed status and Secret send clients.
func (seen *observed) shown() func(name string) endpoint.Shown {
	server := kubeconfig.Servers(seen.xr.Name(), seen.secret.existing)
	return func(name string) endpoint.Shown {
		return endpoint.ShownIn(seen.xr, name, func() string { return server(name) })
	}
}
