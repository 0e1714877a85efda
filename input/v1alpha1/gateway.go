package v1alpha1

// A Gateway is a TLSRoute from a shared Gateway to k3k's own Service.
//
// +kubebuilder:validation:XValidation:rule="has(self.profile) || (has(self.parentRef) && has(self.hostname))",message="parentRef and hostname are required; set both, or pick a profile"
type Gateway struct {
	// Profile names a set of settings that the platform team has fixed. What the
	// profile sets cannot be set here.
	Profile string `json:"profile,omitempty"`

	GatewaySettings `json:",inline"`
}

// GatewaySettings are the fields of a gateway that a profile can fix.
//
// +kubebuilder:validation:XValidation:rule="!has(self.routeBy) || self.routeBy != 'Hostname' || !has(self.hostname) || !isIP(self.hostname)",message="routeBy Hostname needs a DNS name; write one in hostname, or route by ServiceName"
type GatewaySettings struct {
	// ParentRef names the Gateway. Its listener must have protocol TLS and mode
	// Passthrough, and allow routes from this namespace.
	ParentRef *ParentReference `json:"parentRef,omitempty"`

	// Hostname is the DNS name or IP that clients dial. A DNS name is added to tlsSANs
	// and given to external-dns.
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:Pattern=`^\s*[-A-Za-z0-9.:]*\s*$`
	Hostname string `json:"hostname,omitempty"`

	// Port is the one that clients dial. Defaults to 443.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port *int32 `json:"port,omitempty"`

	// RouteBy says which TLS server name leads to this cluster. ServiceName, the
	// default, is k3k-NAME-service.NAMESPACE, and needs a listener with no hostname.
	// Hostname is hostname, and needs servers that started with that name.
	RouteBy RouteBy `json:"routeBy,omitempty"`
}

// A ParentReference names a Gateway, or one listener of it.
type ParentReference struct {
	// Namespace of the Gateway. Defaults to that of the VirtualCluster.
	Namespace Name `json:"namespace,omitempty"`

	// Name of the Gateway.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// SectionName is the name of the listener. Unset, every listener that allows the
	// route takes it.
	// +kubebuilder:validation:MaxLength=253
	SectionName string `json:"sectionName,omitempty"`
}

// RouteBy is a choice of the TLS server name by which a Gateway tells clusters apart.
// +kubebuilder:validation:Enum=ServiceName;Hostname
type RouteBy string

// The ways to route.
const (
	RouteByServiceName RouteBy = "ServiceName"
	RouteByHostname    RouteBy = "Hostname"
)
