// Package blueprint applies the platform's Input to an XR, and finds all that is
// wrong with either.
//
// The XR and the Input are each decoded once. A Go value cannot tell "" from unset, so the package also keeps
// the JSON of both, and looks there to learn whether a field was written.
package blueprint

import (
	"cmp"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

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
	observed *state.Observed
	verdict  *model.Verdict

	// spec is the XR's spec, without spec.crossplane and without the fields that input.extraFields lists.
	spec  document[v1alpha1.VirtualClusterSpec]
	input document[v1alpha1.Input]

	// profiles are all the Input's profiles. profile is the profile that spec.profile picks, or nil.
	profiles []profile
	profile  *profile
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
func Resolve(observed *state.Observed, input fields.Map) (*model.Blueprint, *model.Verdict) {
	verdict := &model.Verdict{}
	r := resolver{observed: observed, verdict: verdict}
	r.input, r.profiles = readInput(input, &verdict.Input)
	r.spec = readSpec(&observed.XR, r.input.value.ExtraFields, &verdict.Spec)
	if verdict.Input.Len() > 0 {
		// The remaining checks rely on the Input, so with an invalid Input they could wrongly blame the user.
		return &model.Blueprint{}, verdict
	}

	r.applyWholeProfile()

	b := &model.Blueprint{Cluster: r.cluster()}
	r.addAccess(b)
	b.Exposure = model.ReadExposure(b.Cluster)
	balancers := r.loadBalancers()
	for _, lb := range balancers {
		b.LoadBalancers = append(b.LoadBalancers, lb.LoadBalancer)
	}
	b.Gateway = r.gateway(balancers)
	b.NodePortAddress = r.nodePortAddress(b.Exposure)
	b.DeletionPolicy = cmp.Or(r.spec.value.DeletionPolicy, r.defaultDeletionPolicy())
	b.Kubeconfig = r.kubeconfig()
	b.Primary = r.primary(b)
	b.Digest = b.Hash()
	verdict.Unchanged = k3kcluster.HasEdit(observed.Cluster.Object, b)

	r.checkMode(b, balancers)
	r.checkEndpointNames(b)
	r.checkNamesAreExpanded(b.Exposure)
	r.checkProviders(balancers)
	r.warnOfPlatformTraps()
	r.checkExclusiveNames(b.LoadBalancers, balancers)
	r.warnOfLoopbackPorts(b.Cluster, balancers)
	r.refuseGuestLabel(b, balancers)
	policy := r.input.value.Policy
	if policy != nil && matchesAny(policy.ExemptNamespaces, observed.XR.Namespace) {
		return b, verdict
	}
	r.confine(b.Cluster)
	if policy != nil {
		enforcer{&r, policy, b}.enforce(balancers)
	}
	return b, verdict
}

// ownExpose returns what the XR itself writes in expose.
func (r *resolver) ownExpose() v1alpha1.Expose {
	return ptr.Deref(r.spec.value.Expose, v1alpha1.Expose{})
}

func (r *resolver) defaultDeletionPolicy() v1alpha1.DeletionPolicy {
	return cmp.Or(ptr.Deref(r.input.value.Defaults, v1alpha1.Defaults{}).DeletionPolicy, v1alpha1.DeletionDelete)
}

// cluster returns the k3k Cluster's spec.
func (r *resolver) cluster() fields.Map {
	spec := fields.Merge(r.expandCluster(r.input.object("defaults", "cluster")), r.spec.written)
	if r.profile != nil {
		spec = fields.Merge(spec, r.expandCluster(r.profile.object("cluster")))
	}
	spec = fields.Without(spec, "expose", "deletionPolicy", fieldAccess, fieldKubeconfig, fieldProfile,
		fieldRestartedAt)
	if expose := k3kExpose(r.defaultK3kExpose(), r.spec.object("expose")); expose != nil {
		spec["expose"] = expose
	}
	spec = k3k.Respell(spec)
	existing, restartedAt := r.observed.Cluster.Object, r.spec.value.RestartedAt
	k3kcluster.CheckRestart(r.observed, spec, restartedAt, &r.verdict.Spec)
	spec = k3kcluster.WithRestartedAt(spec, restartedAt, existing)
	if existing == nil {
		return spec
	}
	problems := &r.verdict.Spec
	if ownership.TakesOver(r.observed) {
		problems = &r.verdict.Names
	}
	return k3kcluster.KeepImmutable(spec, r.spec.written, existing, problems)
}

// clusterOrigin returns where a field of the Cluster's spec was written. For an unset field, that
// is where the user would write it.
func (r *resolver) clusterOrigin(path ...string) origin {
	switch {
	case r.profile != nil && fields.Has(r.profile.object("cluster"), path...):
		return r.profile.origin(append([]string{"cluster"}, path...)...)
	case !fields.Has(r.spec.written, path...) && fields.Has(r.input.object("defaults", "cluster"), path...):
		return origin{inputPath(append([]string{"defaults", "cluster"}, path...)...), fromDefaults}
	default:
		return origin{path: specPath(path...)}
	}
}

// k3kExpose returns the part of expose that is for k3k, or nil. k3k takes a node port or an
// Ingress, but not both, so the XR's choice displaces the other kind in the defaults.
func k3kExpose(defaults, written fields.Map) fields.Map {
	merged := fields.Merge(defaults, written)
	for _, from := range []fields.Map{written, defaults} {
		for _, kind := range []string{"nodePort", "ingress"} {
			if !fields.Has(from, kind) {
				continue
			}
			expose := fields.With(fields.Map{kind: merged[kind]}, nil, "nodePort", "externalAddress")
			if annotations := fields.Get[fields.Map](merged, "annotations"); len(annotations) > 0 {
				expose["annotations"] = annotations
			}
			return expose
		}
	}
	return nil
}

// noteModeProblem is called for each problem that follows from the mode. If the XR leaves the mode unset, an
// existing Cluster's mode wins over the default, so the problem may go away once Crossplane finds a Cluster.
func (r *resolver) noteModeProblem() {
	if !fields.Has(r.spec.written, "mode") {
		r.verdict.AssumesNothingExists = true
	}
}

// checkMode refuses endpoints that the cluster's mode cannot serve.
func (r *resolver) checkMode(b *model.Blueprint, balancers []*loadBalancer) {
	mode, problems := k3k.ModeOf(b.Cluster), &r.verdict.Spec
	if mode == v1alpha1.ModeVirtual || problems.Has(specPath("mode")) {
		return
	}
	workersCanJoin := b.Exposure.NodePort != nil || b.Exposure.Ingress != nil
	if fields.Has(r.spec.written, "mode") {
		// The XRD cannot see the defaults, so an XR that sets the mode must be right by itself.
		own := r.ownExpose()
		workersCanJoin = own.NodePort != nil || own.Ingress != nil
	}
	if mode == v1alpha1.ModeHCP && (len(balancers) > 0 || b.Gateway != nil) && !workersCanJoin {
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
