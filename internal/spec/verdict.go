package spec

import (
	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Verdict holds all that is wrong, by who can mend it.
type Verdict struct {
	Input, Spec, Policy, Names report.Problems

	// Warnings refuse nothing.
	Warnings report.Problems
}

// Condition returns SpecValid. A refusal lists every problem, under the reason
// of those that must be mended first.
func (v *Verdict) Condition() report.Condition {
	var all report.Problems
	var reason, heading string
	for _, kind := range []struct {
		problems        *report.Problems
		reason, heading string
	}{
		{&v.Input, v1alpha1.ReasonInvalidInput, "The Composition's Input is not valid, which only the platform team can fix:"},
		{&v.Spec, v1alpha1.ReasonInvalidSpec, "The VirtualCluster is not valid:"},
		{&v.Policy, v1alpha1.ReasonPolicyViolation, "The platform's policy does not allow this VirtualCluster:"},
		{&v.Names, v1alpha1.ReasonNameInUse, "An object that this VirtualCluster would take over already exists:"},
	} {
		if reason == "" && kind.problems.Len() > 0 {
			reason, heading = kind.reason, kind.heading
		}
		all.Append(*kind.problems)
	}
	switch {
	case reason != "":
		return report.Condition{Reason: reason, Message: all.Message(heading)}
	case v.Warnings.Len() > 0:
		return report.Condition{OK: true, Reason: v1alpha1.ReasonValidWithWarnings, Message: v.Warnings.Message("The VirtualCluster is accepted, with warnings:")}
	default:
		return report.Condition{OK: true, Reason: v1alpha1.ReasonValid}
	}
}
