package model

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

// An XR is a VirtualCluster as Crossplane sends it, of any group and kind.
type XR struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status v1alpha1.VirtualClusterStatus `json:"status"`

	// Written is the whole XR, unchecked. Package blueprint decodes its spec.
	Written fields.Map `json:"-"`

	conditions []xpv2.Condition
}

// ReadXR converts an XR.
func ReadXR(object fields.Map) XR {
	status := fields.Without(fields.Get[fields.Map](object, "status"), "conditions")
	xr := fields.As[XR](fields.With(fields.Without(object, "spec"), status, "status"))
	xr.Written = object
	// Read conditions directly from the map, because converting them through JSON is slow.
	for _, item := range fields.Get[[]any](object, "status", "conditions") {
		c, _ := item.(fields.Map)
		since, _ := time.Parse(time.RFC3339, fields.Get[string](c, "lastTransitionTime"))
		xr.conditions = append(xr.conditions, xpv2.Condition{
			Type:               xpv2.ConditionType(fields.Get[string](c, "type")),
			Status:             corev1.ConditionStatus(fields.Get[string](c, "status")),
			Reason:             xpv2.ConditionReason(fields.Get[string](c, "reason")),
			Message:            fields.Get[string](c, "message"),
			ObservedGeneration: int64(fields.Get[float64](c, "observedGeneration")),
			LastTransitionTime: metav1.NewTime(since),
		})
	}
	return xr
}

// Condition returns a condition in the XR's status, or the zero value.
func (xr *XR) Condition(conditionType xpv2.ConditionType) xpv2.Condition {
	for _, c := range xr.conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return xpv2.Condition{}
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
