package k3k

import (
	"cmp"
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

var releaseOfK3s = regexp.MustCompile(`^v\d+\.\d+\.\d+(-rc\d+)?[-+]k3s\d+`)

func warnOfVersion(o *model.Observed, spec fields.Map, warnings *report.Problems) {
	path, asked := field.NewPath("spec", "version"), fields.Get[string](spec, "version")
	if asked != "" && !releaseOfK3s.MatchString(asked) {
		warnings.Add(path, "%s is not a release of k3s, so its image may not exist, or may change under the cluster; "+
			"write one such as v1.33.1+k3s1", report.Quote(asked))
	}
	if from := downgradedFrom(spec, o.Cluster.Object); from != "" {
		warnings.Add(path, "%s is below v%s, which this cluster has run, and Kubernetes cannot go back a minor "+
			"version; write v%[2]s or later, or remove the Cluster's annotation %s to accept it",
			report.Value(spec["version"]), from, annotationDowngraded)
	}
}

// downgradedFrom returns the minor version that a Cluster has run, if the spec is below
// it, or else "". An annotation remembers it once the edit has applied.
func downgradedFrom(spec fields.Map, cluster *model.Cluster) string {
	if cluster == nil {
		return ""
	}
	host := cluster.Status.HostVersion // What k3k runs when the spec has no version.
	ran := cluster.Annotations[annotationDowngraded]
	if ran == "" && cluster.Status.Phase == "Ready" {
		ran = cmp.Or(fields.Get[string](cluster.Spec, "version"), host)
	}
	before, errBefore := version.ParseMajorMinor(ran)
	after, errAfter := version.ParseMajorMinor(cmp.Or(fields.Get[string](spec, "version"), host))
	if errBefore != nil || errAfter != nil || !after.LessThan(before) {
		return ""
	}
	return before.String()
}
