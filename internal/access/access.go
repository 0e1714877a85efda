// Package access lets people and CI jobs log in with an OpenID Connect provider.
//
// The servers read an authentication config from a mounted Secret, and k3s applies the role bindings
// in that same Secret. A ConfigMap holds a kubeconfig that runs kubelogin. A bad config stops the
// servers at their next start, perhaps weeks later, so this package prefers a refusal to a guess.
package access

import (
	"encoding/base64"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// These paths and keys, and the objects' names, are a stored format: see docs/stored-format.md.
const (
	// k3s applies each YAML file below its manifests folder, and ignores other files there.
	mountName = "access"
	mountPath = "/var/lib/rancher/k3s/server/manifests/" + mountName

	keyAuthentication = "authentication.conf"
	keyBindings       = "virtualcluster-access.yaml"

	serverArgument = "--kube-apiserver-arg=authentication-config=" + mountPath + "/" + keyAuthentication
)

// SecretName returns the name of the Secret that a VirtualCluster's servers mount.
func SecretName(owner string) string {
	return owner + "-access"
}

// ConfigMapName returns the name of the ConfigMap with a VirtualCluster's login kubeconfig.
func ConfigMapName(owner string) string {
	return owner + "-login"
}

// Entries returns what logins add to the lists of a Cluster's spec.
func Entries(owner string) fields.Map {
	return fields.Map{
		"serverArgs":   []any{serverArgument},
		"secretMounts": []any{fields.Map{"secretName": SecretName(owner), "mountPath": mountPath, "role": "server"}},
	}
}

// SecretFirst returns what to compose in this reconcile. A server cannot start without the Secret,
// so an existing Cluster is told to mount the Secret only once the Secret is seen to exist. The edits that
// usually come with logins, such as a newer version, wait too, so that the servers restart only once.
func SecretFirst(o *model.Observed, wanted *model.Blueprint) *model.Blueprint {
	if wanted.Access == nil || o.Cluster.Object == nil || IsOn(o) || o.AccessSecret.Object != nil {
		return wanted
	}
	first := *wanted
	first.AddedEntries = nil
	for _, name := range []string{"serverArgs", "secretMounts", "serverEnvs", "version"} {
		first.Cluster = fields.With(first.Cluster, o.Cluster.Object.Spec[name], name)
	}
	first.Digest = first.Hash()
	return &first
}

// Compose returns the Secret and the ConfigMap. published is the target that clients are sent to,
// and ca is nil until the cluster has a certificate authority.
func Compose(o *model.Observed, wanted *model.Access, published endpoint.Target, ca []byte) model.Part {
	part := model.Part{Condition: model.Condition{OK: true}}
	if wanted == nil {
		return part
	}
	encode := base64.StdEncoding.EncodeToString
	add(&part, o, &o.AccessSecret, "Secret", fields.Map{
		keyAuthentication: encode(authenticationConfig(wanted)), keyBindings: encode(bindings(wanted.Grants)),
	})

	switch slot := &o.LoginConfigMap; {
	case wanted.Enabled && ca != nil:
		add(&part, o, slot, "ConfigMap", loginData(o.XR.Name, wanted.Providers, published, ca))
	case slot.Object != nil && (wanted.Enabled || model.WouldLeak(slot.Ownership, slot.Object)):
		add(&part, o, slot, "ConfigMap", fields.As[fields.Map](slot.Object.Data))
	}
	return part
}

// add adds a Secret or a ConfigMap to the part, and marks the part as pending while the object does not exist.
// The object is left out until Crossplane has looked up its name, since someone else's object may have that name.
func add[T any](part *model.Part, o *model.Observed, slot *model.Slot[T], kind string, data fields.Map) {
	exists := slot.Object != nil
	if !exists {
		part.Condition = model.Condition{
			Reason:  v1alpha1.ReasonPending,
			Message: kind + " " + slot.Name + " does not exist yet. " + report.SeeEvents,
		}
	}
	if slot.Ownership != model.Unknown {
		metadata := fields.Map{"name": slot.Name, "labels": fields.Map{v1alpha1.LabelOwner: o.XR.Name}}
		object := fields.Map{"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": data}
		part.Resources = append(part.Resources, model.Resource{
			Key: slot.Key, Object: object, Exists: exists, Ready: exists,
		})
	}
}
