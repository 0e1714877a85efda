package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Input is the platform team's side of the function: defaults, profiles and
// policy. It goes in a Composition's pipeline step, and all of it is optional.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=crossplane
type Input struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Defaults fill in what a VirtualCluster leaves unset. Objects merge by key,
	// and a list is replaced whole.
	Defaults *Defaults `json:"defaults,omitempty"`

	// Profiles are fixed settings of a cluster and its endpoints, which a
	// VirtualCluster picks by name. A profile wins over defaults.
	// +listType=map
	// +listMapKey=name
	Profiles []Profile `json:"profiles,omitempty"`

	// IdentityProviders are the OpenID Connect issuers that a VirtualCluster can name in
	// spec.access. Only the platform team names an issuer.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	IdentityProviders []IdentityProvider `json:"identityProviders,omitempty"`

	// Policy limits what a VirtualCluster may ask for. Any policy, even {}, turns
	// on the restrictive defaults of its fields.
	Policy *Policy `json:"policy,omitempty"`

	// ExtraFields are the names of spec fields that the platform has added to its own XRD.
	// They are not refused as unknown, not guarded, and not sent to k3k.
	// +listType=atomic
	ExtraFields []string `json:"extraFields,omitempty"`
}

// Defaults fill in what a VirtualCluster leaves unset.
type Defaults struct {
	// Cluster is a k3k Cluster spec, without expose.loadBalancer. A changed
	// default never alters what k3k cannot change in an existing Cluster.
	// {name} and {namespace} expand in its tlsSANs and serverArgs.
	Cluster *ClusterDefaults `json:"cluster,omitempty"`

	// LoadBalancer applies to every load balancer that is asked for. It does not
	// add one. {name} and {namespace} expand in its hostname, its externalAddress,
	// and the values of its annotations and labels.
	LoadBalancer *LoadBalancer `json:"loadBalancer,omitempty"`

	// DeletionPolicy applies to a VirtualCluster that sets none. Defaults to Delete.
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// Kubeconfig holds labels and annotations for every kubeconfig Secret. {name} and
	// {namespace} expand in their values.
	Kubeconfig *Kubeconfig `json:"kubeconfig,omitempty"`

	// Access holds grants that are added to every VirtualCluster that sets spec.access.
	Access *Access `json:"access,omitempty"`
}

// ClusterDefaults is a k3k Cluster spec, without expose.loadBalancer.
type ClusterDefaults struct {
	ClusterSpec `json:",inline"`

	// Expose holds defaults for annotations, and for nodePort or ingress.
	Expose *ClusterExpose `json:"expose,omitempty"`
}

// A Profile is a named set of fixed settings. spec.profile applies all of them.
// expose.loadBalancer.profile and expose.gateway.profile apply only that endpoint's settings.
type Profile struct {
	// Name by which a VirtualCluster picks the profile.
	// +required
	Name Name `json:"name"`

	// Namespaces are patterns for the namespaces that may use the profile. If it is
	// omitted, every namespace may. The limit also holds with no policy, and in exempt namespaces.
	// +listType=atomic
	Namespaces []string `json:"namespaces,omitzero"`

	// Cluster is a k3k Cluster spec, without expose. A changed profile never alters
	// what k3k cannot change in an existing Cluster. {name} and {namespace} expand in
	// its tlsSANs and serverArgs.
	Cluster *ClusterSpec `json:"cluster,omitempty"`

	// LoadBalancer holds the settings of expose.loadBalancer. {name} and {namespace} expand
	// as in defaults.loadBalancer. loadBalancerClass "" fixes a Service with no class.
	LoadBalancer LoadBalancerSettings `json:"loadBalancer,omitzero"`

	// Gateway holds the settings of expose.gateway. {name} and {namespace} expand in
	// its hostname.
	Gateway *GatewaySettings `json:"gateway,omitempty"`

	// Primary is the value of expose.primary: the endpoint that clients are sent to,
	// such as default (the load balancer) or gateway.
	Primary string `json:"primary,omitempty"`
}

// Enforcement says what happens to a VirtualCluster that breaks the policy.
// +kubebuilder:validation:Enum=Deny;Warn
type Enforcement string

// The ways to enforce a policy.
const (
	EnforcementDeny Enforcement = "Deny"
	EnforcementWarn Enforcement = "Warn"
)

// Policy limits what a VirtualCluster may ask for. In its patterns, * matches
// any run of characters, and {name} and {namespace} expand. An empty list of
// what is allowed allows nothing.
type Policy struct {
	// Enforcement Deny, the default, refuses the VirtualCluster. Warn only says
	// so in SpecValid.
	Enforcement Enforcement `json:"enforcement,omitempty"`

	// AllowExistingViolations turns a violation into a warning if the cluster already
	// runs with that value. The cluster is then still repaired and renewed, and its other
	// fields can be edited. A new or changed violation is still refused.
	AllowExistingViolations bool `json:"allowExistingViolations,omitempty"`

	// ExemptNamespaces are patterns for those in which the policy does not apply.
	// +listType=atomic
	ExemptNamespaces []string `json:"exemptNamespaces,omitempty"`

	// AllowedVersions are patterns for version, in which + and - are the same. Omitted,
	// any is allowed. No version at all means the host's, and is always allowed.
	// +listType=atomic
	AllowedVersions []string `json:"allowedVersions,omitzero"`

	// MaxServers is the most servers that a cluster may have. Omitted, there is no limit.
	// +kubebuilder:validation:Minimum=1
	MaxServers *int32 `json:"maxServers,omitempty"`

	// MaxAgents is the most agents that a cluster may have. Omitted, there is no limit.
	// +kubebuilder:validation:Minimum=0
	MaxAgents *int32 `json:"maxAgents,omitempty"`

	// RequireProfile makes every load balancer and gateway use a profile.
	RequireProfile bool `json:"requireProfile,omitempty"`

	// AllowedClasses are patterns for loadBalancerClass; "" allows a Service with
	// no class. Omitted, any class is allowed.
	// +listType=atomic
	AllowedClasses []string `json:"allowedClasses,omitzero"`

	// ForbiddenPorts are ports that no load balancer may listen on. The built-in
	// 443 counts.
	// +listType=atomic
	// +kubebuilder:validation:items:Minimum=1
	// +kubebuilder:validation:items:Maximum=65535
	ForbiddenPorts []int32 `json:"forbiddenPorts,omitzero"`

	// AllowedSourceRanges makes source ranges mandatory, for each of a Service's
	// IP families, and inside these networks. Omitted, any or none are allowed.
	// +listType=atomic
	AllowedSourceRanges []CIDR `json:"allowedSourceRanges,omitzero"`

	// MaxLoadBalancers is the most that one VirtualCluster may ask for. Omitted,
	// it may have all 8.
	// +kubebuilder:validation:Minimum=0
	MaxLoadBalancers *int32 `json:"maxLoadBalancers,omitempty"`

	// AllowedModes are the modes that may be used. Defaults to shared alone.
	// +listType=atomic
	AllowedModes []Mode `json:"allowedModes,omitzero"`

	// AllowedTargetPorts are the ports of the server pods that may be reached.
	// Defaults to 6443 alone, so an open etcdPort, of a load balancer or of
	// expose.nodePort, needs 2379 here.
	// +listType=atomic
	// +kubebuilder:validation:items:Minimum=1
	// +kubebuilder:validation:items:Maximum=65535
	AllowedTargetPorts []int32 `json:"allowedTargetPorts,omitzero"`

	// AllowedHostnames are patterns for a hostname that a VirtualCluster sets
	// itself. Defaults to none.
	// +listType=atomic
	AllowedHostnames []string `json:"allowedHostnames,omitzero"`

	// AllowedAnnotations are patterns for the keys of Service annotations that a
	// VirtualCluster sets itself. An annotation can undo any other rule. Defaults
	// to none.
	// +listType=atomic
	AllowedAnnotations []string `json:"allowedAnnotations,omitzero"`

	// AllowedLabels are patterns for the keys of Service labels that a
	// VirtualCluster sets itself. Defaults to none.
	// +listType=atomic
	AllowedLabels []string `json:"allowedLabels,omitzero"`

	// AllowedFields are patterns for the guarded fields that a VirtualCluster may
	// set, such as serverArgs, expose.ingress or loadBalancerIP. Defaults to none.
	// +listType=atomic
	AllowedFields []string `json:"allowedFields,omitzero"`
}
