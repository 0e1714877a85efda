// Package v1alpha1 defines VirtualCluster, which users apply, and Input, with
// which a platform team configures the function.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=virtualcluster.fn.crossplane.io
// +versionName=v1alpha1
package v1alpha1

// The API's names.
const (
	Group              = "virtualcluster.fn.crossplane.io"
	APIVersion         = Group + "/v1alpha1"
	KindVirtualCluster = "VirtualCluster"
	KindInput          = "Input"
)

// Labels and annotations for users and their tools.
const (
	// AnnotationAdopt, set to "true" on a VirtualCluster, lets it take over
	// an unowned k3k Cluster of the same name.
	AnnotationAdopt = Group + "/adopt"

	// LabelOwner holds the VirtualCluster's name on all that is composed for
	// it. Unlike an owner reference, it survives a backup and restore.
	LabelOwner = Group + "/owner"

	// LabelEndpoint holds the load balancer's name on its Services.
	LabelEndpoint = Group + "/endpoint"
)

// ContextHeld is true in the pipeline's context while the XR or the Input is refused, and the function composes
// what it last accepted. A later step cannot see the new SpecValid, so this tells it not to act on the XR's spec.
const ContextHeld = Group + "/held"

// Endpoint names that additionalLoadBalancers cannot use.
const (
	// EndpointDefault is the name of spec.expose.loadBalancer.
	EndpointDefault = "default"

	// EndpointInCluster is the endpoint through k3k's own Service.
	EndpointInCluster = "in-cluster"
)

// The names of the endpoints that are no load balancer. A load balancer that has one
// of these names keeps it.
const (
	EndpointGateway  = "gateway"
	EndpointIngress  = "ingress"
	EndpointNodePort = "node-port"
)

// The types of endpoint.
const (
	TypeLoadBalancer = "LoadBalancer"
	TypeGateway      = "Gateway"
	TypeIngress      = "Ingress"
	TypeNodePort     = "NodePort"
)
