package report_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestOnlyTheFirstProblemOfAFieldIsTold(t *testing.T) {
	var p report.Problems
	p.Add(field.NewPath("a").Index(0), "is %d", 1)
	p.Add(field.NewPath("b"), "is 2")
	p.Add(field.NewPath("a").Index(0), "is 3")
	testkit.Equal(t, "message", "Wrong:\n- a[0]: is 1\n- b: is 2", p.Message("Wrong:"))
}

func TestProblemsThatDoNotFitAreCounted(t *testing.T) {
	var p report.Problems
	for i := range 1000 {
		p.Add(field.NewPath("a").Index(i), "%s", strings.Repeat("x", report.MaxMessageBytes*2/5))
	}
	message := p.Message("Wrong:")
	testkit.Mentions(t, message, "a[1]", "\n- and 998 more")
	testkit.Equal(t, "it fits", true, len(message) <= report.MaxMessageBytes)
}

func TestValuesAreSafeToPrint(t *testing.T) {
	for want, got := range map[string]string{
		`a.io/b`:         report.Word("a.io/b"),
		`"a b\x1b"`:      report.Word("a b\x1b"),
		`a b`:            report.Prose("a\nb"),
		`a, "", 1`:       report.List([]any{"a", "", 1}),
		`a list of 1`:    report.Value([]any{"--token=hunter2"}),
		`an object`:      report.Value(map[string]any{"token": "hunter2"}),
		`[10.0.0.0/8]`:   report.PublicValue([]any{"10.0.0.0/8"}),
		`loadBalancerIP`: report.Nearest("loadbalancerIp", []string{"loadBalancerClass", "loadBalancerIP"}),
		``:               report.Nearest("colour", []string{"mode"}),
	} {
		testkit.Equal(t, "text", want, got)
	}
	testkit.Equal(t, "a cut character is dropped", true, utf8.ValidString(report.Shorten("ééééé", 6)))
}
