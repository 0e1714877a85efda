// Package spec turns a VirtualCluster and the platform's Input into one resolved
// value, and finds all that is wrong with either.
package spec

import (
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Request holds all that decides what a VirtualCluster asks for.
type Request struct {
	// Input is nil if the pipeline step has none.
	XR, Input object.Object

	// Cluster is the k3k Cluster that exists, if it is ours or to be adopted.
	Cluster  object.Object
	Adopting bool

	// Services are the observed ones.
	Services []endpoint.Service
}

// Resolved is what a VirtualCluster asks for, with the Input applied. It means
// nothing if the Verdict refuses.
type Resolved struct {
	// Cluster is the spec of the k3k Cluster.
	Cluster object.Object

	// LoadBalancers has default first, then the others by name.
	LoadBalancers []endpoint.LoadBalancer
}

type resolver struct {
	*Request

	verdict *Verdict

	// written is the XR's own spec, without Crossplane's fields.
	written object.Object

	// placeholders expands {name} and {namespace}.
	placeholders func(string) string
}

// Resolve applies the Input to the XR, and adds every problem to the verdict.
func Resolve(req *Request, verdict *Verdict) Resolved {
	r := resolver{
		Request:      req,
		verdict:      verdict,
		written:      req.XR.Object("spec").Without("crossplane"),
		placeholders: expander(req.XR.Name(), req.XR.Namespace()),
	}
	input := readInput(req.Input, &verdict.Input)
	checkXR(req.XR, &verdict.Spec)
	if verdict.Input.Len() > 0 {
		// All that follows would judge the user by a misread Input.
		return Resolved{}
	}

	cluster := r.cluster()
	balancers := r.loadBalancers()
	r.checkMode(cluster, balancers)
	if input.Policy != nil {
		r.enforce(input.Policy, cluster, balancers)
	}

	resolved := Resolved{Cluster: cluster}
	for _, lb := range balancers {
		resolved.LoadBalancers = append(resolved.LoadBalancers, lb.LoadBalancer)
	}
	return resolved
}

// cluster returns the k3k Cluster's spec.
func (r *resolver) cluster() object.Object {
	defaults := r.Input.Object("defaults", "cluster")
	spec := object.Merge(defaults.Without("expose"), r.written.Without("expose"))
	if expose := k3kExpose(defaults.Object("expose"), r.written.Object("expose")); expose != nil {
		spec["expose"] = expose.Value()
	}
	if r.Cluster == nil {
		return spec
	}
	problems := &r.verdict.Spec
	if r.Adopting {
		problems = &r.verdict.Names
	}
	return k3k.KeepImmutable(spec, r.written, r.Cluster, problems)
}

// k3kExpose returns the part of expose that is for k3k, or nil. k3k takes one
// way in, so the XR's displaces the other in the defaults.
func k3kExpose(defaults, written object.Object) object.Object {
	for _, from := range []object.Object{written, defaults} {
		for _, way := range []string{"nodePort", "ingress"} {
			if !from.Has(way) {
				continue
			}
			expose := object.Object{way: object.Merge(defaults.Object(way), written.Object(way)).Value()}
			if annotations := object.Merge(defaults.Object("annotations"), written.Object("annotations")); len(annotations) > 0 {
				expose["annotations"] = annotations.Value()
			}
			return expose
		}
	}
	return nil
}

func modeOf(cluster object.Object) v1alpha1.Mode {
	if mode := cluster.Text("mode"); mode != "" {
		return v1alpha1.Mode(mode)
	}
	return v1alpha1.ModeShared
}

// checkMode refuses load balancers that the cluster's mode cannot serve.
func (r *resolver) checkMode(cluster object.Object, balancers []*loadBalancer) {
	mode := modeOf(cluster)
	if mode == v1alpha1.ModeVirtual || r.verdict.Spec.Has("spec.mode") {
		return
	}
	// The XRD cannot see the defaults, so an XR that sets the mode must be right
	// by itself.
	own := cluster
	if r.written.Has("mode") {
		own = r.written
	}
	if mode == v1alpha1.ModeHCP && len(balancers) > 0 && !own.Has("expose", "nodePort") && !own.Has("expose", "ingress") {
		r.verdict.Spec.Add("spec.mode", `"hcp" with a load balancer needs expose.nodePort or expose.ingress too, because k3k points outside workers at its own Service; add one`)
	}
	for _, lb := range balancers {
		for i, p := range lb.Settings.Ports {
			if p.TargetPort > 0 && !slices.Contains(k3k.ControlPlanePorts(), p.TargetPort) {
				r.verdict.Spec.Add(lb.portPath(i, "targetPort"), "nothing listens on port %d of the server pods in %s mode, only the control plane on %s; give the application a LoadBalancer Service in the guest, which can share this address through MetalLB's or Cilium's sharing key, or one loadBalancerIP", p.TargetPort, mode, report.List(k3k.ControlPlanePorts()))
			}
		}
	}
}

func expander(name, namespace string) func(string) string {
	return func(s string) string {
		return strings.ReplaceAll(strings.ReplaceAll(s, "{name}", name), "{namespace}", namespace)
	}
}
