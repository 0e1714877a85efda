package compose

import (
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
)

// The first release's XRD holds this many entries in status.endpoints.
const firstXRDEndpoints = 8

// A Result is the answer to a Request.
type Result struct {
	// Conditions has one for each part, and starts with SpecValid. Health sums them up.
	Conditions, Health []model.Condition

	TTL time.Duration

	// Refused means that Crossplane must change nothing. There are then no
	// requirements, resources, status or events.
	Refused bool

	Requirements map[string]Requirement
	Resources    []model.Resource
	Status       v1alpha1.VirtualClusterStatus
	Events       []model.Event

	// These are what the rest was made from, for a plan to explain.
	Observed *model.Observed
	Wanted   *model.Blueprint
	Parts    Parts
}

// Conditions gives each of a response's conditions its type.
func Conditions(valid, cluster, endpoints, secret model.Condition) []model.Condition {
	valid.Type, cluster.Type = v1alpha1.ConditionSpecValid, v1alpha1.ConditionClusterReady
	endpoints.Type, secret.Type = v1alpha1.ConditionEndpointsReady, v1alpha1.ConditionKubeconfigReady
	return []model.Condition{valid, cluster, endpoints, secret}
}

func respond(
	o *model.Observed, requirements map[string]Requirement, verdict *model.Verdict, wanted *model.Blueprint, p Parts,
) *Result {
	all := Conditions(verdict.Condition(), p.Cluster.Condition, p.WaysIn.Condition, p.Kubeconfig.Condition)
	hasSecret := len(p.Kubeconfig.Resources) > 0 && o.Secret.Standing != model.Unknown
	events := slices.Concat(newTrouble(all, &o.XR), p.Cluster.Events, p.WaysIn.Events, p.Kubeconfig.Events)
	result := &Result{
		Conditions:   all,
		Health:       health(o, p.EditApplied, all[1], all[2], all[3]),
		Requirements: requirements,
		Resources:    resources(o, &p, hasSecret),
		Status:       status(o, wanted, &p, hasSecret),
		Events:       events,
		Observed:     o,
		Wanted:       wanted,
		Parts:        p,
	}
	result.TTL = ttl(result)
	if o.XR.HasTodaysXRD() {
		result.Status.ObservedGeneration = observedGeneration(&o.XR, p.EditApplied, result.Health)
	}
	if wanted.DeletionPolicy == v1alpha1.DeletionRetain {
		result.Resources = ownership.Retain(result.Resources, o.Cluster.Object)
	}
	return result
}

// resources holds back all that is new until Crossplane has said that the names are
// free. Even a Service would lead to the servers of someone else's cluster.
func resources(o *model.Observed, p *Parts, hasSecret bool) []model.Resource {
	cluster := p.Cluster.Resources[0]
	// The Cluster holds the XR's readiness back for a Secret or a way in that has no resource yet.
	awaited := func(e model.Endpoint) bool {
		return e.Type != v1alpha1.TypeLoadBalancer && e.Phase == v1alpha1.PhasePending
	}
	cluster.Ready = p.Cluster.Condition.OK && hasSecret && !slices.ContainsFunc(p.Ways.Endpoints, awaited)

	all := append([]model.Resource{cluster}, p.WaysIn.Resources...)
	if hasSecret {
		secret := p.Kubeconfig.Resources[0]
		secret.Ready = p.Kubeconfig.Condition.OK
		all = append(all, secret)
	}
	if o.Cluster.Standing == model.Unknown {
		return slices.DeleteFunc(all, func(r model.Resource) bool { return !r.Exists })
	}
	return all
}

func status(o *model.Observed, wanted *model.Blueprint, p *Parts, hasSecret bool) v1alpha1.VirtualClusterStatus {
	s := v1alpha1.VirtualClusterStatus{URL: p.Ways.Published.URL}
	for _, e := range p.Ways.Endpoints {
		s.Endpoints = append(s.Endpoints, e.Endpoint)
	}
	if hasSecret {
		s.KubeconfigSecretRef = &v1alpha1.SecretKeyReference{Name: o.Secret.Name, Key: kubeconfig.KeyValue}
		if !p.KubeconfigExpires.IsZero() {
			s.KubeconfigExpiresAt = &metav1.Time{Time: p.KubeconfigExpires}
		}
	}
	if !o.XR.HasTodaysXRD() {
		s.Endpoints = s.Endpoints[:min(len(s.Endpoints), firstXRDEndpoints)]
		return s
	}
	s.DeletionPolicy = v1alpha1.DeletionDelete
	if wanted.DeletionPolicy == v1alpha1.DeletionRetain && ownership.Retained(o) {
		s.DeletionPolicy = v1alpha1.DeletionRetain
	}
	// While the Cluster is missing, the old time is how we know that there was one.
	s.ClusterCreatedAt = o.XR.Status.ClusterCreatedAt
	if cluster := o.Cluster.Object; cluster != nil && !cluster.CreationTimestamp.IsZero() {
		s.ClusterCreatedAt = &cluster.CreationTimestamp
	}
	return s
}

// newTrouble warns of each condition that needs someone, unless the XR shows it already.
func newTrouble(conditions []model.Condition, xr *model.XR) []model.Event {
	var events []model.Event
	for _, c := range conditions {
		if !c.NeedsAttention() {
			continue
		}
		shown := xr.Condition(xpv2.ConditionType(c.Type))
		if string(shown.Reason) != c.Reason || shown.Message != c.Message {
			events = append(events, model.Event{Warning: true, Reason: c.Reason, Message: c.Message})
		}
	}
	return events
}
