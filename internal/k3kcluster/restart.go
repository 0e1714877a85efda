package k3kcluster

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// CheckRestart refuses a new spec.restartedAt that would cost the user something.
func CheckRestart(o *state.Observed, wanted *model.Blueprint, record *model.Record, problems *report.Problems) {
	cluster, value, path := o.Cluster.Object, wanted.RestartedAt, field.NewPath("spec", "restartedAt")
	recorded := k3k.RestartedAt(record.Cluster)
	if cluster == nil || value == "" || value == recorded {
		return
	}
	// serverEnvs is an atomic list, so sending our variable replaces the whole list. A list that
	// has our variable is already ours.
	unlisted := recorded == "" && k3k.HasUnlistedEntries(cluster.Spec, wanted.UsersCluster, "serverEnvs")
	switch {
	case Ephemeral(cluster) && HasRun(o):
		problems.Add(path, "%s would restart the servers of an ephemeral cluster, which wipes its data; "+
			"put the field back as it was, or make a new VirtualCluster", report.Quote(value))
	case o.Adopts():
		problems.Add(path, "%s would restart the servers of the Cluster that is being adopted; "+
			"remove the field, and set it once the Cluster is adopted", report.Quote(value))
	case unlisted:
		problems.Add(path, "%s would replace the Cluster's serverEnvs, which this VirtualCluster does not list; "+
			"copy them to spec.serverEnvs, or write serverEnvs: [] to remove them", report.Quote(value))
	}
}

// HasRun reports whether the servers have ever been up, and so may hold data.
func HasRun(o *state.Observed) bool {
	return IsReady(o.Cluster.Object) || HasKubeconfig(o)
}

// HasKubeconfig reports whether the XR has been given a kubeconfig, which takes a server that has answered.
func HasKubeconfig(o *state.Observed) bool {
	return o.Secret.Object != nil || o.XR.Status.KubeconfigSecretRef != nil
}

// RestartAdvice tells a user how to get a new name into the certificate of a Cluster, which may be nil.
func RestartAdvice(cluster *state.Cluster) string {
	if cluster != nil && Ephemeral(cluster) {
		return "a restart would wipe this ephemeral cluster, so undo the edit, or make a new VirtualCluster"
	}
	return "set spec.restartedAt to a new value, such as the time"
}
