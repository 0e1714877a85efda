package compose

import (
	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// The names of requirements. Those for the Cluster and our Secret are their keys.
const (
	requireK3kSecret = "virtualcluster/k3k-kubeconfig"
	requireServices  = "virtualcluster/services"
)

// A Requirement asks Crossplane for objects in the XR's namespace, by name or else
// by labels.
type Requirement struct {
	APIVersion, Kind, Name string
	Labels                 map[string]string
}

// require asks whether the names that we need are free, and for k3k's Secret once
// the Cluster is ours. It depends only on what is composed, so a second call of
// the same reconcile asks for the same.
func require(o *model.Observed) map[string]Requirement {
	name, all := o.XR.Name, map[string]Requirement{}
	if o.Secret.Standing != model.Composed {
		all[keySecret] = Requirement{APIVersion: "v1", Kind: "Secret", Name: o.Secret.Name}
	}
	if o.Cluster.Standing == model.Composed {
		all[requireK3kSecret] = Requirement{APIVersion: "v1", Kind: "Secret", Name: k3k.KubeconfigSecretName(name)}
		return all
	}
	all[keyCluster] = Requirement{APIVersion: k3k.APIVersion, Kind: k3k.Kind, Name: name}
	ours := map[string]string{v1alpha1.LabelOwner: name}
	all[requireServices] = Requirement{APIVersion: "v1", Kind: "Service", Labels: ours}
	return all
}
