package v1alpha1

// A Gateway is an endpoint that uses a TLSRoute to send traffic from a shared Gateway to k3k's own Service.
type Gateway struct {
	// Profile names a set of gateway settings that the platform team provides. You cannot also
	// set a field that the profile sets.
	Profile string `json:"profile,omitempty"`

	GatewaySettings `json:",inline"`
}

// GatewaySettings are the fields of a gateway that a profile can set.
//
// +kubebuilder:validation:XValidation:rule="!has(self.routeBy) || self.routeBy != 'Hostname' || !has(self.hostname) || !isIP(self.hostname)",message="routeBy Hostname needs a DNS name; write one in hostname, or route by ServiceName"
type GatewaySettings struct {
	// ParentRef names the Gateway. The Gateway's listener must have the protocol TLS and the mode
	// Passthrough, and must allow routes from the VirtualCluster's namespace.
	ParentRef *ParentReference `json:"parentRef,omitempty"`

	// Hostname is the DNS name or IP address that clients connect to. A DNS name is added to
	// tlsSANs and published through external-dns.
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:Pattern=`^\s*[-A-Za-z0-9.:]*\s*$`
	Hostname string `json:"hostname,omitempty"`

	// Port is the port that clients connect to. Defaults to 443.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port *int32 `json:"port,omitempty"`

	// RouteBy chooses the TLS server name that the Gateway routes to this cluster. ServiceName, the
	// default, uses k3k-NAME-service.NAMESPACE, and needs a listener with no hostname. Hostname uses
	// the value of the hostname field, and needs servers that started with that name in tlsSANs.
	RouteBy RouteBy `json:"routeBy,omitempty"`
}

// A ParentReference names a Gateway, or one listener of a Gateway.
type ParentReference struct {
	// Namespace of the Gateway. Defaults to the VirtualCluster's namespace.
	Namespace Name `json:"namespace,omitempty"`

	// Name of the Gateway.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// SectionName is the name of the listener. If it is omitted, the route attaches to every
	// listener that allows the route.
	// +kubebuilder:validation:MaxLength=253
	SectionName string `json:"sectionName,omitempty"`
}

// RouteBy chooses the TLS server name that a Gateway uses to tell clusters apart.
// +kubebuilder:validation:Enum=ServiceName;Hostname
type RouteBy string

// The values of RouteBy.
const (
	RouteByServiceName RouteBy = "ServiceName"
	RouteByHostname    RouteBy = "Hostname"
)
