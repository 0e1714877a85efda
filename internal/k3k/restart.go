package k3k

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// k3k has no field that restarts the servers, so spec.restartedAt becomes an environment
// variable in their pod template. Its name is a stored format: see docs/stored-format.md.
const restartVariable = "VIRTUALCLUSTER_RESTARTED_AT"

func isRestartVariable(item any) bool {
	variable, _ := item.(fields.Map)
	return variable["name"] == restartVariable
}

// RestartedAt returns the value that a Cluster's spec was last restarted with, or "".
func RestartedAt(spec fields.Map) string {
	variables := fields.Get[[]any](spec, "serverEnvs")
	if i := slices.IndexFunc(variables, isRestartVariable); i >= 0 {
		return fields.Get[string](variables[i].(fields.Map), "value") //nolint:forcetypeassert // It has a name.
	}
	return ""
}

// WithRestartedAt returns a spec with the variable. If the XR has no value, the existing Cluster
// keeps its value, because removing the variable would restart the servers too.
func WithRestartedAt(spec fields.Map, value string, existing *model.Cluster) fields.Map {
	if value == "" && RestartedAt(spec) == "" {
		value = RestartedAt(specOf(existing))
	}
	if value == "" {
		return spec
	}
	variables := fields.Get[[]any](withoutRestartedAt(spec), "serverEnvs")
	return fields.With(spec, append(variables, fields.Map{"name": restartVariable, "value": value}), "serverEnvs")
}

// withoutRestartedAt returns a spec with only the variables that users wrote.
func withoutRestartedAt(spec fields.Map) fields.Map {
	return withoutItems(spec, "serverEnvs", isRestartVariable)
}

// CheckRestart refuses a new spec.restartedAt that would cost the user something. The spec is the
// wanted spec, without the variable.
func CheckRestart(o *model.Observed, spec fields.Map, value string, problems *report.Problems) {
	cluster, path := o.Cluster.Object, field.NewPath("spec", "restartedAt")
	if cluster == nil || value == "" || value == RestartedAt(cluster.Spec) {
		return
	}
	// serverEnvs is an atomic list, so sending our variable replaces the whole list. A list that
	// has our variable is already ours.
	unlisted := RestartedAt(cluster.Spec) == "" && HasUnlistedEntries(cluster.Spec, spec, "serverEnvs")
	switch {
	case Ephemeral(cluster) && HasRun(o):
		problems.Add(path, "%s would restart the servers of an ephemeral cluster, which wipes its data; "+
			"put the field back as it was, or make a new VirtualCluster", report.Quote(value))
	case o.Cluster.Ownership == model.Adopted:
		problems.Add(path, "%s would restart the servers of the Cluster that is being adopted; "+
			"remove the field, and set it once the Cluster is adopted", report.Quote(value))
	case unlisted:
		problems.Add(path, "%s would replace the Cluster's serverEnvs, which this VirtualCluster does not list; "+
			"copy them to spec.serverEnvs, or write serverEnvs: [] to remove them", report.Quote(value))
	}
}

// HasRun reports whether the servers have ever been up, and so may hold data.
func HasRun(o *model.Observed) bool {
	return IsReady(o.Cluster.Object) || HasKubeconfig(o)
}

// HasKubeconfig reports whether the XR has been given a kubeconfig, which takes a server that has answered.
func HasKubeconfig(o *model.Observed) bool {
	return o.Secret.Object != nil || o.XR.Status.KubeconfigSecretRef != nil
}

// RestartAdvice tells a user how to get a new name into the certificate of a Cluster, which may be nil.
func RestartAdvice(cluster *model.Cluster) string {
	if cluster != nil && Ephemeral(cluster) {
		return "a restart would wipe this ephemeral cluster, so undo the edit, or make a new VirtualCluster"
	}
	return "set spec.restartedAt to a new value, such as the time"
}
