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
	p.note(Delete)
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

// Unknown returns the plan of an XR for which some kind of object was not given.
func Unknown(xr *model.XR, cause, missingResource string) Plan {
	p := begin(xr)
	p.line("  Not planned: %s. Add %s to the observed resources.", cause, missingResource)
	return p.end(NotPlanned)
}
