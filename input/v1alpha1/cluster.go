package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// A Mode is a way in which k3k runs a cluster.
// +kubebuilder:validation:Enum=shared;virtual;hcp
type Mode string

// k3k's modes.
const (
	ModeShared  Mode = "shared"
	ModeVirtual Mode = "virtual"
	ModeHCP     Mode = "hcp"
)

// ClusterSpec has every field of a k3k Cluster's spec but expose. Each goes to
// the Cluster as written, and only if it is set. The deep ones are opaque here
// and checked by k3k's CRD.
type ClusterSpec struct {
	// Mode is shared (workloads run on the host's nodes), virtual (on k3s agents
	// in pods) or hcp (on outside workers). k3k defaults to shared. Cannot be
	// changed.
	Mode Mode `json:"mode,omitempty"`

	// Version of k3s, such as v1.33.1+k3s1 or v1.33.1-k3s1. k3k defaults to the
	// host's Kubernetes version.
	Version string `json:"version,omitempty"`

	// Servers is the number of control plane pods. k3k defaults to 1.
	// +kubebuilder:validation:Minimum=1
	Servers *int32 `json:"servers,omitempty"`

	// Agents is the number of worker pods in virtual mode. k3k defaults to 0.
	// +kubebuilder:validation:Minimum=0
	Agents *int32 `json:"agents,omitempty"`

	// ClusterCIDR is the guest's pod network. Cannot be changed.
	ClusterCIDR string `json:"clusterCIDR,omitempty"`

	// ServiceCIDR is the guest's Service network. Cannot be changed.
	ServiceCIDR string `json:"serviceCIDR,omitempty"`

	// ClusterDNS is the IP of the guest's DNS Service, inside serviceCIDR. Cannot
	// be changed.
	ClusterDNS string `json:"clusterDNS,omitempty"`

	// Persistence says where the cluster's data is kept. Cannot be changed.
	Persistence *Persistence `json:"persistence,omitempty"`

	// TLSSANs are extra names for the API server's certificate. The
	// endpoints' hostnames and addresses are added after them. k3s serves a new
	// name only once it has restarted.
	// +listType=atomic
	TLSSANs []string `json:"tlsSANs,omitempty"`

	// ServerArgs are extra arguments for k3s server. An edit restarts the
	// servers.
	// +listType=atomic
	ServerArgs []string `json:"serverArgs,omitempty"`

	// AgentArgs are extra arguments for k3s agent.
	// +listType=atomic
	AgentArgs []string `json:"agentArgs,omitempty"`

	// ServerEnvs are environment variables for the servers, as in a container.
	// An edit restarts the servers.
	// +listType=atomic
	ServerEnvs []runtime.RawExtension `json:"serverEnvs,omitempty"`

	// AgentEnvs are environment variables for the agents, as in a container.
	// +listType=atomic
	AgentEnvs []runtime.RawExtension `json:"agentEnvs,omitempty"`

	// ServerLimit holds each server's resource limits.
	ServerLimit map[string]resource.Quantity `json:"serverLimit,omitempty"`

	// WorkerLimit holds each agent's resource limits.
	WorkerLimit map[string]resource.Quantity `json:"workerLimit,omitempty"`

	// ServerResources holds each server's requests and limits, as in a container.
	// Needs k3k v1.1.
	ServerResources *runtime.RawExtension `json:"serverResources,omitempty"`

	// WorkerResources holds each agent's requests and limits, as in a container.
	// Needs k3k v1.1.
	WorkerResources *runtime.RawExtension `json:"workerResources,omitempty"`

	// NodeSelector picks the host nodes for servers and agents, and in shared
	// mode for workloads.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// ServerAffinity is the affinity of the server pods. Needs k3k v1.1.
	ServerAffinity *runtime.RawExtension `json:"serverAffinity,omitempty"`

	// AgentAffinity is the affinity of the agent pods. Needs k3k v1.1.
	AgentAffinity *runtime.RawExtension `json:"agentAffinity,omitempty"`

	// PriorityClass of servers and agents, and in shared mode of workloads.
	PriorityClass string `json:"priorityClass,omitempty"`

	// RuntimeClassName of servers and agents. Needs k3k v1.1.
	RuntimeClassName string `json:"runtimeClassName,omitempty"`

	// SecurityContext of the server and agent containers. Needs k3k v1.1.
	SecurityContext *runtime.RawExtension `json:"securityContext,omitempty"`

	// PodSecurityContext of the server and agent pods. Needs k3k v1.2.
	PodSecurityContext *runtime.RawExtension `json:"podSecurityContext,omitempty"`

	// HostUsers, when false, gives servers and agents a user namespace of their
	// own. Needs k3k v1.1.
	HostUsers *bool `json:"hostUsers,omitempty"`

	// MirrorHostNodes shows the host's nodes in the guest.
	MirrorHostNodes *bool `json:"mirrorHostNodes,omitempty"`

	// Sync chooses the kinds of object that k3k copies between guest and host.
	Sync *runtime.RawExtension `json:"sync,omitempty"`

	// Addons are Secrets with manifests to apply when the cluster starts.
	// +listType=atomic
	Addons []Addon `json:"addons,omitempty"`

	// SecretMounts are Secrets to mount in the server and agent pods.
	// +listType=atomic
	SecretMounts []runtime.RawExtension `json:"secretMounts,omitempty"`

	// TokenSecretRef names a Secret whose key "token" lets nodes join.
	TokenSecretRef *SecretReference `json:"tokenSecretRef,omitempty"`

	// CustomCAs names Secrets with certificate authorities for k3s to use.
	CustomCAs *runtime.RawExtension `json:"customCAs,omitempty"`
}

// A PersistenceType is a place for a cluster's data.
// +kubebuilder:validation:Enum=dynamic;ephemeral
type PersistenceType string

// k3k's persistence types.
const (
	PersistenceDynamic   PersistenceType = "dynamic"
	PersistenceEphemeral PersistenceType = "ephemeral"
)

// Persistence says where a cluster's data is kept.
type Persistence struct {
	// Type is dynamic (a volume per server) or ephemeral (lost when the servers
	// restart). k3k defaults to dynamic.
	Type PersistenceType `json:"type,omitempty"`

	// StorageClassName of the volumes.
	StorageClassName string `json:"storageClassName,omitempty"`

	// StorageRequestSize of each volume. k3k defaults to 2G.
	StorageRequestSize *resource.Quantity `json:"storageRequestSize,omitempty"`
}

// An Addon is a Secret with manifests to apply when the cluster starts.
type Addon struct {
	// SecretNamespace is the Secret's namespace.
	SecretNamespace string `json:"secretNamespace,omitempty"`

	// SecretRef is the Secret's name.
	SecretRef string `json:"secretRef,omitempty"`
}

// A SecretReference names a Secret in any namespace.
type SecretReference struct {
	// Name of the Secret.
	Name string `json:"name,omitempty"`

	// Namespace of the Secret.
	Namespace string `json:"namespace,omitempty"`
}
