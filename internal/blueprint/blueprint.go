// Package blueprint applies the platform's Input to an XR, and finds all that is
// wrong with either.
//
// Each is decoded once. A Go value cannot tell "" from unset, so whether a field
// was written is still asked of the JSON.
package blueprint

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

type resolver struct {
	observed *model.Observed
	verdict  *model.Verdict

	// spec is the XR's, without Crossplane's fields or the platform's own.
	spec  document[v1alpha1.VirtualClusterSpec]
	input document[v1alpha1.Input]
}

// A document is a decoded value, and the JSON that it was decoded from.
type document[T any] struct {
	value   T
	written fields.Map
}

func (d document[T]) object(path ...string) fields.Map {
	return fields.Get[fields.Map](d.written, path...)
}

func specPath(names ...string) *field.Path  { return field.NewPath("spec", names...) }
func inputPath(names ...string) *field.Path { return field.NewPath("input", names...) }

// Resolve returns what an XR asks for, and every problem with it. The Input is nil
// if the pipeline step has none.
func Resolve(observed *model.Observed, input fields.Map) (*model.Blueprint, *model.Verdict) {
	verdict := &model.Verdict{}
	r := resolver{observed: observed, verdict: verdict, input: readInput(input, &verdict.Input)}
	r.spec = readSpec(&observed.XR, r.input.value.ExtraFields, &verdict.Spec)
	if verdict.Input.Len() > 0 {
		// All that follows would judge the user by a misread Input.
		return &model.Blueprint{}, verdict
	}

	cluster := r.cluster()
	balancers := r.loadBalancers()
	gateway := r.gateway(cluster, balancers)
	r.checkMode(cluster, balancers, gateway != nil)
	r.warnOfLoopbackPorts(cluster, balancers)
	policy := r.input.value.Policy
	if policy != nil && !matchesAny(policy.ExemptNamespaces, observed.XR.Namespace) {
		enforcer{&r, policy}.enforce(cluster, balancers)
	}

	blueprint := &model.Blueprint{Cluster: cluster, Gateway: gateway, NodePortAddress: r.nodePortAddress(cluster)}
	blueprint.DeletionPolicy = cmp.Or(r.spec.value.DeletionPolicy, r.defaultDeletionPolicy())
	for _, lb := range balancers {
		blueprint.LoadBalancers = append(blueprint.LoadBalancers, lb.LoadBalancer)
	}
	r.checkExclusiveNames(blueprint.LoadBalancers, balancers)
	blueprint.Kubeconfig = r.kubeconfig()
	r.checkEndpointNames(blueprint)
	blueprint.Primary = r.primary(blueprint)
	return blueprint, verdict
}

func (r *resolver) defaultDeletionPolicy() v1alpha1.DeletionPolicy {
	return cmp.Or(ptr.Deref(r.input.value.Defaults, v1alpha1.Defaults{}).DeletionPolicy, v1alpha1.DeletionDelete)
}

// cluster returns the k3k Cluster's spec.
func (r *resolver) cluster() fields.Map {
	spec := fields.Merge(r.input.object("defaults", "cluster"), r.spec.written)
	spec = fields.Without(spec, "expose", "deletionPolicy", "kubeconfig")
	if expose := k3kExpose(r.defaultK3kExpose(), r.spec.object("expose")); expose != nil {
		spec["expose"] = expose
	}
	spec = k3k.Respell(spec)
	existing := r.observed.Cluster
	if existing.Object == nil {
		return spec
	}
	problems := &r.verdict.Spec
	if ownership.TakesOver(r.observed) {
		problems = &r.verdict.Names
	}
	return k3k.KeepImmutable(spec, r.spec.written, existing.Object, problems)
}

// k3kExpose returns the part of expose that is for k3k, or nil. k3k takes one
// way in, so the XR's displaces the other in the defaults.
func k3kExpose(defaults, written fields.Map) fields.Map {
	merged := fields.Merge(defaults, written)
	for _, from := range []fields.Map{written, defaults} {
		for _, way := range []string{"nodePort", "ingress"} {
			if !fields.Has(from, way) {
				continue
			}
			expose := fields.With(fields.Map{way: merged[way]}, nil, "nodePort", "externalAddress")
			if annotations := fields.Get[fields.Map](merged, "annotations"); len(annotations) > 0 {
				expose["annotations"] = annotations
			}
			return expose
		}
	}
	return nil
}

func modeOf(cluster fields.Map) v1alpha1.Mode {
	return cmp.Or(v1alpha1.Mode(fields.Get[string](cluster, "mode")), v1alpha1.ModeShared)
}

// noteModeProblem is called with each problem that follows from the mode. An
// existing Cluster's mode wins over the default.
func (r *resolver) noteModeProblem() {
	if !fields.Has(r.spec.written, "mode") {
		r.verdict.AssumesNothingExists = true
	}
}

// checkMode refuses ways in that the cluster's mode cannot serve.
func (r *resolver) checkMode(cluster fields.Map, balancers []*loadBalancer, hasGateway bool) {
	mode, problems := modeOf(cluster), &r.verdict.Spec
	if mode == v1alpha1.ModeVirtual || problems.Has(specPath("mode")) {
		return
	}
	// The XRD cannot see the defaults, so an XR that sets the mode must be right by itself.
	judged := cluster
	if fields.Has(r.spec.written, "mode") {
		judged = r.spec.written
	}
	workersHaveAWayIn := fields.Has(judged, "expose", "nodePort") || fields.Has(judged, "expose", "ingress")
	if mode == v1alpha1.ModeHCP && (len(balancers) > 0 || hasGateway) && !workersHaveAWayIn {
		r.noteModeProblem()
		problems.Add(specPath("mode"), `"hcp" with a load balancer or gateway needs expose.nodePort or `+
			"expose.ingress too, because k3k points outside workers at its own Service; add one, "+
			"and list first in tlsSANs the name that workers are to use")
	}
	for _, lb := range balancers {
		for i, p := range lb.Settings.Ports {
			if p.TargetPort > 0 && !slices.Contains(k3k.ControlPlanePorts(), p.TargetPort) {
				r.noteModeProblem()
				problems.Add(lb.portOrigin(i, "targetPort").path,
					"nothing listens on port %d of the server pods in %s mode, only the control plane on %s; "+
						"give the application a LoadBalancer Service in the guest, which can share this address "+
						"through MetalLB's or Cilium's sharing key, or one loadBalancerIP",
					p.TargetPort, mode, report.List(k3k.ControlPlanePorts()))
			}
		}
	}
}

func (r *resolver) warnOfLoopbackPorts(cluster fields.Map, balancers []*loadBalancer) {
	for _, lb := range balancers {
		for i, p := range lb.Settings.Ports[1:] {
			if warning := k3k.WarnOfLoopbackPort(cluster, p.TargetPort); warning != "" {
				at := lb.portOrigin(i+1, "targetPort")
				r.verdict.Warnings.Add(at.path, "port %d %s", p.TargetPort, warning+at.remedy())
			}
		}
	}
}
