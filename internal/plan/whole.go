package plan

import (
	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file is for XRs that have no composed result to describe.

// Prune returns the plan for deleting a live XR.
func Prune(xr *model.XR) Plan {
	p := begin(xr)
	p.step("delete", report.Word(xr.Kind)+" "+report.Word(xr.Name)+", which is not among the XRs given")
	// Only status says that Retain has taken effect.
	if xr.Status.DeletionPolicy == v1alpha1.DeletionRetain {
		p.line("  Its cluster is retained, with its data, and stays open.")
		return p.end(Deleted)
	}
	if xr.Status.URL != "" {
		p.line("  URL: %s stops working", report.Word(xr.Status.URL))
		p.note(URLChange)
	}
	p.line("  Its Cluster is deleted with it, so ALL ITS DATA IS LOST.")
	p.note(DataLoss)
	return p.end(Deleted)
}

// Pinned returns what there is to say of an XR whose Composition revision is not known.
func Pinned(xr *model.XR, revision string) Plan {
	p := begin(xr)
	p.line("  Not planned: it is pinned to revision %s, and so does not follow the Composition. "+
		"Add compositionrevisions to the observed resources.", report.Word(revision))
	return p.end(NotPlanned)
}
