package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A VirtualCluster is a k3k cluster, the endpoints to its API
// server, and a kubeconfig that works through them. Deleting it deletes the
// cluster's data, unless deletionPolicy is Retain.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=vc
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=".status.url"
// +kubebuilder:printcolumn:name="CLASS",type=string,JSONPath=".status.endpoints[0].loadBalancerClass"
// +kubebuilder:printcolumn:name="PORT",type=integer,JSONPath=".status.endpoints[0].port"
// +kubebuilder:printcolumn:name="STATUS",type=string,JSONPath=".status.conditions[?(@.type==\"Stalled\")].reason"
// +kubebuilder:printcolumn:name="VERSION",type=string,JSONPath=".status.version"
// +kubebuilder:printcolumn:name="SERVERS",type=integer,JSONPath=".status.servers.ready"
// +kubebuilder:validation:XValidation:rule="!self.metadata.name.contains('.')",message="metadata.name cannot contain a dot; use a hyphen"
// +kubebuilder:validation:XValidation:rule="!self.metadata.name.startsWith('k3k-')",message="metadata.name cannot start with k3k-, which k3k uses for its own objects; drop the prefix"
// +kubebuilder:validation:XValidation:rule="self.metadata.name != 'system'",message="metadata.name cannot be system, which k3k reserves; choose another name"
type VirtualCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the spec of a k3k Cluster, with a richer expose.
	// +required
	Spec VirtualClusterSpec `json:"spec"`

	// Status tells where the cluster can be reached.
	Status VirtualClusterStatus `json:"status,omitzero"`
}

// VirtualClusterSpec is the spec of a k3k Cluster, with a richer expose.
//
// +kubebuilder:validation:XValidation:rule="!has(self.mode) || self.mode != 'hcp' || !has(self.expose) || has(self.expose.nodePort) || has(self.expose.ingress) || !(has(self.expose.loadBalancer) || has(self.expose.gateway) || size(self.expose.?additionalLoadBalancers.orValue([])) > 0)",message="mode hcp with a load balancer or gateway needs expose.nodePort or expose.ingress too, because k3k points outside workers at its own Service; with nodePort, set its externalAddress"
// +kubebuilder:validation:XValidation:rule="self.?mode.orValue('virtual') == 'virtual' || !has(self.expose) || !has(self.expose.loadBalancer) || !has(self.expose.loadBalancer.additionalPorts) || self.expose.loadBalancer.additionalPorts.all(p, p.?targetPort.orValue(p.port) in [6443, 2379, 2381, 10257, 10259])",message="outside virtual mode, additionalPorts can only target 6443, 2379, 2381, 10257 or 10259; give an application its own LoadBalancer Service in the guest, which can share this address",fieldPath=".expose.loadBalancer"
// +kubebuilder:validation:XValidation:rule="self.?mode.orValue('virtual') == 'virtual' || !has(self.expose) || !has(self.expose.additionalLoadBalancers) || self.expose.additionalLoadBalancers.all(l, !has(l.additionalPorts) || l.additionalPorts.all(p, p.?targetPort.orValue(p.port) in [6443, 2379, 2381, 10257, 10259]))",message="outside virtual mode, additionalPorts can only target 6443, 2379, 2381, 10257 or 10259; give an application its own LoadBalancer Service in the guest, which can share this address",fieldPath=".expose.additionalLoadBalancers"
type VirtualClusterSpec struct {
	ClusterSpec `json:",inline"`

	// Profile names a set of cluster settings and endpoints that the platform team
	// offers. A field that the profile sets cannot be set here too.
	// +kubebuilder:validation:MaxLength=63
	Profile string `json:"profile,omitempty"`

	// Expose says how the API server is reached from outside the host cluster.
	Expose *Expose `json:"expose,omitempty"`

	// Access lets people and CI jobs log in through the platform's identity providers,
	// with the kubeconfig in the ConfigMap NAME-login. It needs k3s v1.33.1 or later.
	// Adding it to a running cluster restarts the servers once.
	Access *Access `json:"access,omitempty"`

	// DeletionPolicy says what deleting the VirtualCluster does. Delete, the
	// default, deletes the cluster and its data. Retain leaves the cluster, its
	// endpoints and its kubeconfig working, once status.deletionPolicy says so too.
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// Kubeconfig holds settings of the kubeconfig Secret.
	Kubeconfig *Kubeconfig `json:"kubeconfig,omitempty"`

	// RestartedAt is any short string, such as the time. Changing it restarts the
	// servers, which adds new names to their certificate. Removing it restarts nothing.
	// It is refused on a running ephemeral cluster, whose data a restart would wipe.
	// +kubebuilder:validation:MaxLength=63
	RestartedAt string `json:"restartedAt,omitempty"`
}

// Kubeconfig holds settings of the kubeconfig Secret.
type Kubeconfig struct {
	// Labels of the Secret.
	Labels Labels `json:"labels,omitempty"`

	// Annotations of the Secret. One can make another controller copy the credentials.
	Annotations Annotations `json:"annotations,omitempty"`
}

// A DeletionPolicy says what becomes of a cluster when its VirtualCluster is deleted.
// +kubebuilder:validation:Enum=Delete;Retain
type DeletionPolicy string

// The deletion policies.
const (
	DeletionDelete DeletionPolicy = "Delete"
	DeletionRetain DeletionPolicy = "Retain"
)

// VirtualClusterStatus tells where the cluster can be reached.
type VirtualClusterStatus struct {
	// ObservedGeneration is the latest generation that is seen to have applied to the
	// Cluster. It lags after a refusal, so tools that wait for it time out.
	// +kubebuilder:default=0
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// URL of the API server, through the endpoint that expose.primary chooses. While
	// that endpoint does not work, it is the URL of another endpoint that clients can use,
	// or it is absent.
	URL string `json:"url,omitempty"`

	// Version is the last version that all servers ran, as the tag of their image.
	// It changes when an upgrade has finished.
	Version string `json:"version,omitempty"`

	// Servers counts the server pods. This field is empty, and version is absent, unless
	// the function observes the servers.
	// +kubebuilder:default={}
	Servers *Servers `json:"servers,omitempty"`

	// KubeconfigSecretRef names the Secret and key that hold the admin
	// kubeconfig, in the VirtualCluster's namespace.
	KubeconfigSecretRef *SecretKeyReference `json:"kubeconfigSecretRef,omitempty"`

	// KubeconfigExpiresAt is when the kubeconfig's client certificate expires.
	// The Secret is renewed well before; a downloaded copy is not.
	KubeconfigExpiresAt *metav1.Time `json:"kubeconfigExpiresAt,omitempty"`

	// ClusterCreatedAt is when the k3k Cluster was made. It changes only if the
	// Cluster is deleted and made again, or is restored from a backup.
	ClusterCreatedAt *metav1.Time `json:"clusterCreatedAt,omitempty"`

	// DeletionPolicy is Retain once every composed object is seen to be kept when
	// the VirtualCluster is deleted. Otherwise it is Delete.
	// +kubebuilder:default=Delete
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// Endpoints has an entry per endpoint: the one that expose.primary names, the load
	// balancer default, the other load balancers by name, and then the rest.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Endpoints []Endpoint `json:"endpoints,omitempty"`
}

// Servers counts the server pods.
type Servers struct {
	// Desired is how many servers there should be.
	Desired int32 `json:"desired"`

	// Ready is how many servers pass their readiness probe.
	Ready int32 `json:"ready"`

	// Updated is how many servers have the latest pod template, ready or not.
	Updated int32 `json:"updated"`
}

// A SecretKeyReference names a key of a Secret.
type SecretKeyReference struct {
	// Name of the Secret.
	// +required
	Name string `json:"name"`

	// Key within the Secret.
	// +required
	Key string `json:"key"`
}

// An EndpointPhase is where an endpoint stands.
// +kubebuilder:validation:Enum=Pending;Ready;Replacing;Draining
type EndpointPhase string

// The phases of an endpoint. Only a load balancer drains.
const (
	PhasePending   EndpointPhase = "Pending"
	PhaseReady     EndpointPhase = "Ready"
	PhaseReplacing EndpointPhase = "Replacing"
	PhaseDraining  EndpointPhase = "Draining"
)

// An Endpoint describes an endpoint. For a load balancer, it tells of the Service that
// serves now.
type Endpoint struct {
	// Name of the load balancer, or gateway, ingress or node-port.
	// +required
	Name string `json:"name"`

	// Type of the endpoint: LoadBalancer, Gateway, Ingress or NodePort.
	// +required
	Type string `json:"type"`

	// Phase is Pending until it can serve, Replacing until a new Service or target has
	// taken over, Draining while the old one is kept for its last clients, and
	// otherwise Ready.
	// +required
	Phase EndpointPhase `json:"phase"`

	// ServiceName is the name of the Service that serves now.
	ServiceName string `json:"serviceName,omitempty"`

	// LoadBalancerClass is that Service's class, whoever wrote it.
	LoadBalancerClass string `json:"loadBalancerClass,omitempty"`

	// Port is that Service's port for the API server, or the gateway's, the Ingress's
	// or the node port.
	Port int32 `json:"port,omitempty"`

	// Addresses are that Service's IP addresses and DNS names, sorted.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Addresses []string `json:"addresses,omitempty"`

	// URL of the API server through this endpoint.
	URL string `json:"url,omitempty"`
}
