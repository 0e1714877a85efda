package model_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestVerdictListsAllUnderWhatMustBeFixedFirst(t *testing.T) {
	var v model.Verdict
	testkit.Equal(t, "with no problem", model.Condition{OK: true, Reason: "Valid"}, v.Condition())

	var refusals []string
	for _, step := range []struct {
		problems *report.Problems
		reason   string
	}{
		{&v.Warnings, "ValidWithWarnings"},
		{&v.Names, "NameInUse"},
		{&v.Policy, "PolicyViolation"},
		{&v.Spec, "InvalidSpec"},
		{&v.Input, "InvalidInput"},
	} {
		step.problems.Add(field.NewPath(step.reason), "is wrong")
		if step.problems != &v.Warnings {
			refusals = append(refusals, "- "+step.reason+": is wrong")
		}
		c := v.Condition()
		testkit.Equal(t, "reason", step.reason, c.Reason)
		testkit.Equal(t, "accepted", refusals == nil, c.OK)
		testkit.Mentions(t, c.Message, refusals...)
	}
}
