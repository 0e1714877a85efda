package k3k_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// unsafe has a sample of each field by which a Cluster can reach outside its namespace.
var unsafe = map[string]string{
	"addons.secretNamespace":       `addons: [{secretNamespace: other, secretRef: a}]`,
	"tokenSecretRef.namespace":     `tokenSecretRef: {namespace: other, name: a}`,
	"tokenSecretRef.name":          `tokenSecretRef: {name: other/a}`,
	"sync.ingresses.enabled":       `sync: {ingresses: {enabled: true}}`,
	"sync.priorityClasses.enabled": `sync: {priorityClasses: {enabled: true}}`,
	"agentEnvs":                    `agentEnvs: [{name: CLUSTER_NAMESPACE, value: other}]`,
	"mirrorHostNodes":              `mirrorHostNodes: true`,
	"priorityClass":                `priorityClass: system-node-critical`,
}

// safe lists the other fields, under the reason why a tenant may set them. Read what k3k does with a new
// field before you add it here. A path that ends with .* is one of Kubernetes' own types, with all its fields.
var safe = map[string]string{
	"Pod Security judges the pods that it changes": `mode securityContext.* podSecurityContext.* hostUsers
		runtimeClassName`,
	"A guest's own pods and claims can ask for the same": `nodeSelector serverAffinity.* agentAffinity.*
		servers agents serverLimit workerLimit serverResources.* workerResources.*
		persistence.type persistence.storageClassName persistence.storageRequestSize`,
	"It configures k3s, which has only the namespace's default ServiceAccount": `version serverArgs serverEnvs.*
		agentArgs tlsSANs clusterCIDR serviceCIDR clusterDNS`,
	"k3k looks for the Secret only in the Cluster's namespace": `addons.secretRef customCAs.enabled
		customCAs.sources.clientCA.secretName customCAs.sources.serverCA.secretName
		customCAs.sources.etcdPeerCA.secretName customCAs.sources.etcdServerCA.secretName
		customCAs.sources.requestHeaderCA.secretName customCAs.sources.serviceAccountToken.secretName
		secretMounts.secretName secretMounts.name secretMounts.mountPath secretMounts.subPath secretMounts.role
		secretMounts.items.* secretMounts.defaultMode secretMounts.optional`,
	"The copies are made in the Cluster's namespace": `sync.configMaps.enabled sync.secrets.enabled
		sync.services.enabled sync.persistentVolumeClaims.enabled sync.ingresses.disableTLSSecretTranslation`,
	"It only narrows what is copied": `sync.configMaps.selector sync.secrets.selector sync.services.selector
		sync.persistentVolumeClaims.selector sync.ingresses.selector sync.priorityClasses.selector
		sync.storageClasses.selector`,
	"It copies the host's StorageClasses into the guest, and writes nothing on the host": `sync.storageClasses.enabled`,
	"It opens a port and grants no API right, so it is for the policy to limit": `expose.annotations
		expose.ingress.annotations expose.ingress.ingressClassName expose.nodePort.serverPort expose.nodePort.etcdPort
		expose.loadBalancer.serverPort expose.loadBalancer.etcdPort`,
}

// unclassified returns the fields of a schema that are in neither table.
func unclassified(s extv1.JSONSchemaProps, path string) []string {
	classified := strings.Fields(strings.Join(slices.Collect(maps.Values(safe)), " "))
	if s.Items != nil {
		s = *s.Items.Schema
	}
	switch {
	case unsafe[path] != "", slices.Contains(classified, path+".*"):
		return nil
	case len(s.Properties) == 0 && !slices.Contains(classified, path):
		return []string{path}
	}
	var found []string
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		found = append(found, unclassified(s.Properties[name], strings.TrimPrefix(path+"."+name, "."))...)
	}
	return found
}

func TestEveryFieldOfK3kIsClassifiedAsSafeForATenantOrNot(t *testing.T) {
	schemas, releases := k3kSchemas(t)
	for _, release := range releases {
		spec := schemas[release].Properties["spec"]
		testkit.Equal(t, "unclassified fields of "+release, nil, unclassified(spec, ""))

		spec.Properties["hostPath"] = extv1.JSONSchemaProps{Type: "string"}
		spec.Properties["sync"].Properties["nodes"] = spec.Properties["sync"].Properties["secrets"]
		testkit.Equal(t, "once k3k has added fields", []string{"hostPath", "sync.nodes.enabled", "sync.nodes.selector"},
			unclassified(spec, ""))
	}
	for field, sample := range unsafe {
		top, _, _ := strings.Cut(field, ".")
		testkit.NewWorld(sample).Call().ExpectRefusal(t, "PolicyViolation", "spec."+top)
	}
}
