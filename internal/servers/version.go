package servers

import (
	"cmp"
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// This annotation of the Cluster is a stored format: see docs/stored-format.md.
const annotationDowngraded = v1alpha1.Group + "/downgraded-from"

var releaseOfK3s = regexp.MustCompile(`^v\d+\.\d+\.\d+(-rc\d+)?[-+]k3s\d+`)

// Version returns the last image tag that all servers were seen to run, or "". During a rollout
// the StatefulSet has only the new tag, so the old tag comes from the XR's status.
func Version(o *state.Observed) string {
	switch {
	case o.Cluster.Object == nil:
		return ""
	case o.StatefulSet != nil && rolledOut(o.StatefulSet):
		return imageTag(o.StatefulSet)
	default:
		return o.XR.Status.Version
	}
}

// Warn adds warnings about the version and the number of servers in a spec.
func Warn(o *state.Observed, spec fields.Map, warnings *report.Problems) {
	path, written := field.NewPath("spec", "version"), fields.Get[string](spec, "version")
	if written != "" && !releaseOfK3s.MatchString(written) {
		warnings.Add(path, "%s is not a release of k3s, so its image may not exist, or may change under the cluster; "+
			"write one such as v1.33.1+k3s1", report.Quote(written))
	}
	if from := downgradedFrom(o, spec); from != "" {
		warnings.Add(path, "%s is below v%s, which this cluster has run, and Kubernetes cannot go back a minor "+
			"version; write v%[2]s or later, or to accept it, ask the platform team to remove the Cluster's "+
			"annotation %s",
			report.Value(spec["version"]), from, annotationDowngraded)
	}
	ran, asked := minorOf(versionThatRan(o)), minorAskedFor(o, spec)
	if ran != nil && asked != nil && asked.GreaterThan(ran.AddMinor(1)) {
		warnings.Add(path, "%s skips a minor version, which Kubernetes does not support; the servers last ran v%s, "+
			"so upgrade to v%s first", report.Value(spec["version"]), ran, ran.AddMinor(1))
	}

	if count := int32(fields.Get[float64](spec, "servers")); count > 0 && count%2 == 0 && usesEtcd(spec) {
		warnings.Add(field.NewPath("spec", "servers"),
			"%d is even, and etcd needs a majority, so the cluster survives "+
				"no more failures than with %d; write %[2]d or %d", count, count-1, count+1)
	}
}

// versionThatRan is Version, or a guess from the Cluster's spec if nothing better is known.
func versionThatRan(o *state.Observed) string {
	if known := Version(o); known != "" {
		return known
	}
	// k3k's phase stays Ready while a rollout is stuck, so a StatefulSet that is not rolled out overrules it.
	if cluster := o.Cluster.Object; o.StatefulSet == nil && k3kcluster.IsReady(cluster) {
		return cmp.Or(fields.Get[string](cluster.Spec, "version"), cluster.Status.HostVersion)
	}
	return ""
}

// minorAskedFor returns nil if there is no Cluster. A spec with no version runs the host's version.
func minorAskedFor(o *state.Observed, spec fields.Map) *version.Version {
	if o.Cluster.Object == nil {
		return nil
	}
	return minorOf(cmp.Or(fields.Get[string](spec, "version"), o.Cluster.Object.Status.HostVersion))
}

// minorOf returns nil for a tag that is no version, such as "latest".
func minorOf(tag string) *version.Version {
	minor, err := version.ParseMajorMinor(tag)
	if err != nil {
		return nil
	}
	return minor
}

// downgradedFrom returns the minor version that the servers have run, if the spec is below that
// version, or else "". An annotation remembers the answer after the servers have been downgraded.
func downgradedFrom(o *state.Observed, spec fields.Map) string {
	asked := minorAskedFor(o, spec)
	if asked == nil {
		return ""
	}
	ran := minorOf(cmp.Or(o.Cluster.Object.Annotations[annotationDowngraded], versionThatRan(o)))
	if ran == nil || !asked.LessThan(ran) {
		return ""
	}
	return ran.String()
}
