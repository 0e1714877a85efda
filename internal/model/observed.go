// Package model holds the values that pass between the steps of a call. A step
// never changes a value that it is given.
package model

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

// Observed is what exists, as far as one call can tell.
type Observed struct {
	XR  XR
	Now time.Time

	Cluster  Slot[Cluster]
	Services []Service

	// Terminating are Services that were dropped, and are not gone yet. They are looked
	// for only while a load balancer lacks its Service.
	Terminating []Service

	// Route is looked for only if the XR asks for a gateway, or the Cluster records one.
	Route Slot[gatewayv1.TLSRoute]

	// K3kService is k3k's own Service. It is nil unless the Cluster makes that a load
	// balancer or gives it a node port.
	K3kService *corev1.Service

	// Secret is our kubeconfig Secret, which is made from K3kSecret. That one is nil
	// unless the Cluster is composed, so that nobody else's credentials are copied.
	Secret    Slot[corev1.Secret]
	K3kSecret *corev1.Secret

	// KubeconfigURLs holds the URLs in our Secret, by endpoint. Parsing a kubeconfig
	// is slow, so it is filled only while a load balancer has several Services.
	KubeconfigURLs map[string]string

	// Others are the XR's resources that this function did not compose, by key.
	Others map[string]metav1.PartialObjectMetadata
}

// An XR is a VirtualCluster as Crossplane sends it, of any group and kind.
type XR struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status v1alpha1.VirtualClusterStatus `json:"status"`

	// Written is the whole XR, unchecked. Package blueprint decodes its spec.
	Written fields.Map `json:"-"`
}

// Condition returns one that the XR shows, or the zero value. A call reads a dozen,
// so they are kept out of the way through JSON.
func (xr *XR) Condition(conditionType xpv2.ConditionType) xpv2.Condition {
	for _, item := range fields.Get[[]any](xr.Written, "status", "conditions") {
		if c, _ := item.(fields.Map); c["type"] == string(conditionType) {
			since, _ := time.Parse(time.RFC3339, fields.Get[string](c, "lastTransitionTime"))
			return xpv2.Condition{
				Type:               conditionType,
				Status:             corev1.ConditionStatus(fields.Get[string](c, "status")),
				Reason:             xpv2.ConditionReason(fields.Get[string](c, "reason")),
				Message:            fields.Get[string](c, "message"),
				ObservedGeneration: int64(fields.Get[float64](c, "observedGeneration")),
				LastTransitionTime: metav1.NewTime(since),
			}
		}
	}
	return xpv2.Condition{}
}

// HasTodaysXRD reports whether status can hold what the first release's XRD lacks, which
// would fail the whole reconcile. Today's gives deletionPolicy a default, which the XR shows.
func (xr *XR) HasTodaysXRD() bool {
	return xr.Status.DeletionPolicy != ""
}

// Endpoint returns an entry of the XR's status, or the zero value.
func (xr *XR) Endpoint(endpointType, name string) v1alpha1.Endpoint {
	for _, e := range xr.Status.Endpoints {
		if e.Type == endpointType && e.Name == name {
			return e
		}
	}
	return v1alpha1.Endpoint{}
}

// LoadBalancers returns the names of those that have a Service, sorted.
func (o *Observed) LoadBalancers() []string {
	names := sets.New[string]()
	for _, s := range o.Services {
		names.Insert(s.LoadBalancer)
	}
	return sets.List(names)
}

// A Cluster is an existing k3k Cluster.
type Cluster struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   fields.Map `json:"spec"`
	Status struct {
		Phase       string             `json:"phase"`
		Conditions  []metav1.Condition `json:"conditions"`
		HostVersion string             `json:"hostVersion"`
		ClusterCIDR string             `json:"clusterCIDR"`
		ServiceCIDR string             `json:"serviceCIDR"`
		ClusterDNS  string             `json:"clusterDNS"`
	} `json:"status"`
}

// A Service is an existing Service of one of the XR's load balancers.
type Service struct {
	Key, LoadBalancer string
	Object            *corev1.Service

	// Unlisted is true of one that we found by its label, and not among the XR's resources.
	Unlisted bool
}

// A Slot is the place of an object whose name follows from the XR's, so that
// someone else's object may be in it.
type Slot[T any] struct {
	Key, Name string
	Standing  Standing

	// Object is nil unless it exists and the XR may write to it.
	Object *T

	// Obstacle says why the XR may not, and what to do.
	Obstacle string
}

// Standing says whose an object is.
type Standing int

// The standings.
const (
	Unknown    Standing = iota // Crossplane has not said yet whether it exists.
	Free                       // It does not exist.
	Composed                   // Crossplane observes it as the XR's.
	Unlisted                   // The XR controls it, but has lost its reference to it.
	LeftBehind                 // It was made for an XR of this name, and has no controller.
	Adopted                    // It was not made by us, and the XR asks to take it over.
	Taken                      // It is someone else's, or is being deleted.
)
