// Package ownership says whose an existing object is. Crossplane would apply over
// any object that has a name we use, and later delete it with the XR.
package ownership

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// Judge returns the owner of an object that Crossplane does not observe as the
// XR's. With Taken, it also says why and what to do.
func Judge(xr *model.XR, o *metav1.PartialObjectMetadata) (_ state.Ownership, obstacle string) {
	const notOurs = "exists and was not made for this VirtualCluster; "
	switch controller := metav1.GetControllerOfNoCopy(o); {
	case controller != nil && controller.UID == xr.UID && controller.Name == xr.Name:
		return state.Unlisted, ""
	case IsGuests(o, xr.Name):
		return state.Taken, "has the label " + k3k.LabelGuestCopy + ", so it counts as a guest's; " +
			"choose another name, or ask the platform team to remove the label"
	case o.DeletionTimestamp != nil:
		return state.Taken, "is being deleted; wait until it is gone, or choose another name"
	case controller != nil:
		return state.Taken, fmt.Sprintf(
			"is controlled by %s %s (UID %s); choose another name, or ask the platform team to remove that "+
				"owner reference",
			report.Word(controller.Kind), report.Word(controller.Name), report.Word(string(controller.UID)))
	case o.Labels[v1alpha1.LabelOwner] == xr.Name:
		return state.LeftBehind, ""
	case o.Kind != k3k.Kind: // Only a Cluster can be adopted.
		return state.Taken, notOurs + "choose another name, or have its owner delete or rename the " +
			report.Word(o.Kind)
	case xr.Annotations[v1alpha1.AnnotationAdopt] == "true":
		return state.Adopted, ""
	default:
		return state.Taken, notOurs + "choose another name, or adopt it with the annotation " +
			v1alpha1.AnnotationAdopt + `: "true"`
	}
}

// IsGuests reports whether an object is k3k's copy of a guest's object, and so is not the XR's whatever else it
// says. A guest can forge our labels and annotations on a copy, but not an owner reference.
func IsGuests(o metav1.Object, xrName string) bool {
	_, isCopy := o.GetLabels()[k3k.LabelGuestCopy]
	controller := metav1.GetControllerOfNoCopy(o)
	return isCopy && (controller == nil || controller.Name != xrName || controller.Kind == k3k.Kind)
}
