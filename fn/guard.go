package fn

import (
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// guardNames refuses an existing Cluster or Secret that is not ours, and forgets
// it. Crossplane would apply over it, and later delete it with the XR.
func (seen *observed) guardNames(problems *report.Problems) {
	cluster, secret := &seen.cluster, &seen.secret
	wanted := seen.xr.Annotation(v1alpha1.AnnotationAdopt) == "true"
	if obstacle := cluster.obstacle(seen.xr); obstacle == unowned && wanted {
		seen.adopting = true
	} else if obstacle == unowned {
		cluster.refuse(problems, fmt.Sprintf(`%s; choose another name, or adopt it with the annotation %s: "true"`, unowned, v1alpha1.AnnotationAdopt))
	} else if obstacle != "" {
		cluster.refuse(problems, obstacle)
	}

	if obstacle := secret.obstacle(seen.xr); obstacle == unowned {
		secret.refuse(problems, unowned+"; delete or rename the Secret, or choose another name")
	} else if obstacle != "" {
		secret.refuse(problems, obstacle)
	}
}

const unowned = "exists and was not made for this VirtualCluster"

// obstacle says why an existing object is not the XR's, or returns "".
func (c *claim) obstacle(xr object.Object) string {
	o, controller := c.existing, c.existing.Controller()
	switch {
	case o == nil:
		return ""
	case c.composed && o.Name() != "" && o.Name() != c.name:
		return fmt.Sprintf("is composed under the name %s, which cannot change; restore the VirtualCluster under the name that it had", report.Word(o.Name()))
	case c.composed, controller != nil && controller.Text("uid") == xr.UID() && controller.Text("name") == xr.Name():
		return ""
	case o.Terminating():
		return "is being deleted; wait until it is gone, or choose another name"
	case controller != nil:
		return fmt.Sprintf("is controlled by %s %s (UID %s); choose another name, or remove that owner reference", report.Word(controller.Text("kind")), report.Word(controller.Text("name")), report.Word(controller.Text("uid")))
	case o.Label(v1alpha1.LabelOwner) == xr.Name():
		// Restored from a backup, without its owner.
		return ""
	default:
		return unowned
	}
}

func (c *claim) refuse(problems *report.Problems, detail string) {
	problems.Add(c.kind+" "+report.Word(c.name), "%s", detail)
	c.existing = nil
}

// guardKeys refuses to overwrite what an earlier step of the pipeline wants.
func guardKeys(req *fnv1.RunFunctionRequest, ours map[string]*fnv1.Resource, problems *report.Problems) {
	theirs := req.GetDesired().GetResources()
	for _, key := range slices.Sorted(maps.Keys(theirs)) {
		if ours[key] != nil {
			problems.Add("pipeline", "an earlier step composes resource %s too; remove it there, or patch it in a step after this one", report.Quote(key))
		}
	}
}
