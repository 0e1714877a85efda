package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
)

// Expose says how the API server is reached from outside the host cluster.
type Expose struct {
	ClusterExpose `json:",inline"`

	// LoadBalancer is the load balancer named default. {} is valid. Without it,
	// none is made.
	LoadBalancer *LoadBalancer `json:"loadBalancer,omitempty"`

	// AdditionalLoadBalancers are more load balancers for the same API server.
	// Their order means nothing.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=7
	AdditionalLoadBalancers []NamedLoadBalancer `json:"additionalLoadBalancers,omitempty"`

	// Gateway routes to the API server from a Gateway that many clusters share. The
	// host needs Gateway API 1.5 or later.
	Gateway *Gateway `json:"gateway,omitempty"`

	// Primary names the endpoint that is status.url and the kubeconfig's current
	// context: a load balancer, gateway, node-port, ingress or in-cluster. Unset, it is
	// the first load balancer, else gateway, else node-port with an externalAddress,
	// else in-cluster. status.url keeps its current value until the new endpoint works.
	// +kubebuilder:validation:MaxLength=63
	Primary string `json:"primary,omitempty"`
}

// ClusterExpose is the part of expose that k3k understands too.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.nodePort) && has(self.ingress))",message="k3k takes nodePort or ingress, not both; remove one"
type ClusterExpose struct {
	// Annotations go on every load balancer's Service, where the load balancer's
	// own key wins. With nodePort or ingress they go to k3k too, which then needs
	// to be v1.2.
	Annotations Annotations `json:"annotations,omitempty"`

	// NodePort has k3k open its own Service on the host's nodes.
	NodePort *NodePort `json:"nodePort,omitempty"`

	// Ingress has k3k make an Ingress for each DNS name in tlsSANs, which must have one.
	// The first of them is the host of the endpoint named ingress.
	Ingress *Ingress `json:"ingress,omitempty"`
}

// NodePort configures k3k's own NodePort Service.
type NodePort struct {
	// ServerPort is the node port for the API server, from 30000 to 32767.
	ServerPort *int32 `json:"serverPort,omitempty"`

	// EtcdPort is the node port for etcd.
	EtcdPort *int32 `json:"etcdPort,omitempty"`

	// ExternalAddress is the host, or host:port, at which clients reach the node port.
	// It is used in the URL and added to tlsSANs. Without it, there is no URL.
	ExternalAddress Address `json:"externalAddress,omitempty"`
}

// Ingress configures k3k's own Ingress.
type Ingress struct {
	// IngressClassName of the Ingress.
	IngressClassName string `json:"ingressClassName,omitempty"`

	// Annotations of the Ingress.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// A NamedLoadBalancer is one of additionalLoadBalancers.
type NamedLoadBalancer struct {
	// Name of the load balancer, in status and in the kubeconfig's contexts. A
	// new name is a new load balancer, and the old one goes at once.
	// +required
	// +kubebuilder:validation:XValidation:rule="!(self in ['default', 'in-cluster'])",message="default and in-cluster are reserved; choose another name"
	Name Name `json:"name"`

	LoadBalancer `json:",inline"`
}

// A LoadBalancer is a Service of type LoadBalancer in front of the API server.
type LoadBalancer struct {
	// Profile names a set of settings that the platform team has fixed. What the
	// profile sets cannot be set here.
	Profile string `json:"profile,omitempty"`

	LoadBalancerSettings `json:",inline"`
}

// LoadBalancerSettings are the fields of a load balancer that a profile can fix.
//
// +kubebuilder:validation:XValidation:rule="!has(self.serverPort) || !has(self.etcdPort) || self.serverPort != self.etcdPort",message="serverPort and etcdPort must differ; change one"
// +kubebuilder:validation:XValidation:rule="!has(self.additionalPorts) || self.additionalPorts.all(p, p.?protocol.orValue('TCP') != 'TCP' || (p.port != self.?serverPort.orValue(0) && p.port != self.?etcdPort.orValue(0)))",message="an additional TCP port repeats serverPort or etcdPort; choose another port"
// +kubebuilder:validation:XValidation:rule="!has(self.ipFamilies) || size(self.ipFamilies) < 2 || !has(self.ipFamilyPolicy) || self.ipFamilyPolicy != 'SingleStack'",message="two ipFamilies need ipFamilyPolicy PreferDualStack or RequireDualStack"
type LoadBalancerSettings struct {
	// LoadBalancerClass picks one of the host's load balancer implementations.
	// Unset or "", the host's default takes the Service. Changing it replaces the
	// load balancer, as replacement says.
	// +kubebuilder:validation:MaxLength=320
	// +kubebuilder:validation:Pattern=`^\s*(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?\s*$`
	LoadBalancerClass string `json:"loadBalancerClass,omitempty"`

	// ServerPort is the port on which the load balancer serves the API. Defaults
	// to 443.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	ServerPort *int32 `json:"serverPort,omitempty"`

	// EtcdPort, above 0, publishes etcd on that port. Unlike in k3k, it is off by
	// default.
	// +kubebuilder:validation:Maximum=65535
	EtcdPort *int32 `json:"etcdPort,omitempty"`

	// AdditionalPorts are more ports that lead to the server pods.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.port == b.port && (has(a.protocol) ? a.protocol : 'TCP') == (has(b.protocol) ? b.protocol : 'TCP')))",message="each port can be listed once per protocol; remove or renumber the repeat"
	AdditionalPorts []Port `json:"additionalPorts,omitempty"`

	// Hostname is used in the URL, added to tlsSANs and given to external-dns. It
	// keeps a downloaded kubeconfig working when the address changes.
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:Pattern=`^\s*(([A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.)*[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.?)?\s*$`
	Hostname string `json:"hostname,omitempty"`

	// ExternalAddress is the host, or host:port, at which clients reach the load
	// balancer through NAT or another balancer. It is used in the URL ahead of hostname
	// and serverPort, and added to tlsSANs. It is not given to external-dns.
	ExternalAddress Address `json:"externalAddress,omitempty"`

	// LoadBalancerSourceRanges are the networks that may connect, as CIDRs. Empty
	// means everyone.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=128
	LoadBalancerSourceRanges []CIDR `json:"loadBalancerSourceRanges,omitempty"`

	// LoadBalancerIP asks for a fixed address, where the implementation reads it.
	// Asking for another replaces the load balancer.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || isIP(self)",message="must be an IP address, such as 203.0.113.7"
	LoadBalancerIP string `json:"loadBalancerIP,omitempty"`

	// ExternalTrafficPolicy is Cluster or Local, as on a Service.
	// +kubebuilder:validation:Enum=Cluster;Local
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`

	// AllocateLoadBalancerNodePorts, when false, frees the Service's node ports,
	// which bypass loadBalancerSourceRanges. Some implementations need them.
	AllocateLoadBalancerNodePorts *bool `json:"allocateLoadBalancerNodePorts,omitempty"`

	// IPFamilies lists IPv4, IPv6 or both, as on a Service. Changing the first
	// replaces the load balancer.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:Enum=IPv4;IPv6
	// +kubebuilder:validation:XValidation:rule="size(self) < 2 || self[0] != self[1]",message="a family can be listed once; remove the repeat"
	IPFamilies []corev1.IPFamily `json:"ipFamilies,omitempty"`

	// IPFamilyPolicy is SingleStack, PreferDualStack or RequireDualStack, as on a
	// Service.
	// +kubebuilder:validation:Enum=SingleStack;PreferDualStack;RequireDualStack
	IPFamilyPolicy corev1.IPFamilyPolicy `json:"ipFamilyPolicy,omitempty"`

	// Annotations of the Service. Changing one that is known to choose the scheme,
	// type, pool or subnet replaces the load balancer.
	Annotations Annotations `json:"annotations,omitempty"`

	// Labels of the Service.
	Labels Labels `json:"labels,omitempty"`

	// Replacement says how the load balancer is replaced, when an edit cannot be
	// made in place.
	Replacement *Replacement `json:"replacement,omitempty"`
}

// A Port is an additional port of a load balancer.
type Port struct {
	// Name of the port on the Service.
	// +required
	// +kubebuilder:validation:XValidation:rule="!(self in ['k3s-server-port', 'k3s-etcd-port'])",message="k3s-server-port and k3s-etcd-port are reserved; choose another name"
	Name Name `json:"name"`

	// Port on the load balancer.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port"`

	// TargetPort on the server pods. Defaults to port. Outside virtual mode, only
	// the control plane listens there: 6443, 2379, 2381, 10257 and 10259.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	TargetPort *int32 `json:"targetPort,omitempty"`

	// Protocol is TCP, UDP or SCTP. Defaults to TCP.
	// +kubebuilder:validation:Enum=TCP;UDP;SCTP
	Protocol corev1.Protocol `json:"protocol,omitempty"`
}

// A Strategy is a way to replace a load balancer.
// +kubebuilder:validation:Enum=Overlap;Recreate
type Strategy string

// The ways to replace a load balancer.
const (
	StrategyOverlap  Strategy = "Overlap"
	StrategyRecreate Strategy = "Recreate"
)

// Replacement says how a load balancer is replaced.
type Replacement struct {
	// Strategy Overlap, the default, keeps the old Service until the new one has
	// taken over. Recreate deletes the old one at once, with an outage.
	Strategy Strategy `json:"strategy,omitempty"`

	// Revision is any short string. Changing it replaces the load balancer, for an
	// edit that its cloud ignores and that we do not know of. Removing it does not.
	// +kubebuilder:validation:MaxLength=63
	Revision string `json:"revision,omitempty"`

	// WarmupPeriod is how long the new Service must have had its address before
	// clients are sent to it. There is no wait if the old one cannot serve. Defaults
	// to 30s.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$`
	WarmupPeriod *string `json:"warmupPeriod,omitempty"`

	// DrainPeriod is how long the old Service stays once status and kubeconfig
	// show the new one, such as 90s or 1h30m. Defaults to 15m.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$`
	DrainPeriod *string `json:"drainPeriod,omitempty"`
}

// A Name is a DNS label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type Name string

// An Address is a DNS name or an IP, with an optional port, such as
// api.example.com, 198.51.100.9:6443 or [2001:db8::9]:6443.
// +kubebuilder:validation:MaxLength=270
// +kubebuilder:validation:Pattern=`^\s*[-A-Za-z0-9.:\[\]]*\s*$`
type Address string

// A CIDR is a network, such as 10.0.0.0/8.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule="isCIDR(self.trim()) && cidr(self.trim()) == cidr(self.trim()).masked()",message="must be a network with no host bits, such as 10.0.0.0/24, or 10.0.0.1/32 for one address"
type CIDR string

// Annotations are the annotations of a composed object.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))",message="each key must be a name with an optional DNS prefix, such as example.com/key"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))",message="keys under crossplane.io and its subdomains are reserved; remove them"
type Annotations map[string]string

// Labels are the labels of a composed object.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="each key must be a name with an optional DNS prefix, such as example.com/key"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches(r'^([^/]*[.])?crossplane[.]io/'))",message="keys under crossplane.io and its subdomains are reserved; remove them"
type Labels map[string]LabelValue

// A LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string
