// Package authconfig writes and checks what the servers read in order to accept logins: an authentication
// config and role bindings, in a mounted Secret. A bad config stops the servers at their next start, perhaps
// weeks later, so this package prefers a refusal to a guess.
package authconfig

import (
	"encoding/base64"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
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

// Entries returns what logins add to the lists of a Cluster's spec.
func Entries(owner string) fields.Map {
	return fields.Map{
		"serverArgs":   []any{serverArgument},
		"secretMounts": []any{fields.Map{"secretName": SecretName(owner), "mountPath": mountPath, "role": "server"}},
	}
}

// SecretData returns the files that the servers read, in base64.
func SecretData(wanted *model.Access) fields.Map {
	encode := base64.StdEncoding.EncodeToString
	return fields.Map{
		keyAuthentication: encode(authenticationConfig(wanted)), keyBindings: encode(bindings(wanted.Grants)),
	}
}

// HasArgument reports whether a Cluster's spec makes the servers read the config.
func HasArgument(spec fields.Map) bool {
	return slices.Contains(fields.Strings(spec["serverArgs"]), serverArgument)
}
