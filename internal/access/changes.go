package access

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// Changes returns a line for each grant that an edit adds or removes, and for each provider that it changes.
func Changes(o *state.Observed, record *model.Record, wanted *model.Access) []string {
	before := ptr.Deref(record.Access, model.Access{})
	lines := slices.Concat(
		describeMissing("add grant", wanted.Grants, before.Grants),
		describeMissing("remove grant", before.Grants, wanted.Grants))
	digests := readFormat3(o).Providers
	for _, p := range before.Providers {
		digests[p.Name] = digestOf(p)
	}
	for _, p := range wanted.Providers {
		if digest, found := digests[p.Name]; found && digest != digestOf(p) {
			lines = append(lines, "change identity provider "+report.Word(string(p.Name)))
		}
	}
	return lines
}

// describeMissing returns a line for each grant that some other grants lack.
func describeMissing(verb string, grants, others []v1alpha1.Grant) []string {
	var lines []string
	for _, g := range grants {
		if subject := authconfig.SubjectOf(g); !slices.Contains(others, g) {
			lines = append(lines, fmt.Sprintf("%s: %s %q, %s", verb, strings.ToLower(subject.Kind), subject.Name,
				report.Word(cmp.Or(string(g.Role), "login-only"))))
		}
	}
	return lines
}
