# Generated from input/v1alpha1 by make generate. DO NOT EDIT.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inputs.virtualcluster.fn.crossplane.io
spec:
  group: virtualcluster.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: Input
    listKind: InputList
    plural: inputs
    singular: input
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'Input is the platform team''s side of the function: defaults,
          profiles and policy. It goes in a Composition''s pipeline step, and all
          of it is optional.'
        properties:
          apiVersion:
            description: 'APIVersion defines the versioned schema of this representation
              of an object. Servers should convert recognized schemas to the latest
              internal value, and may reject unrecognized values. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources'
            maxLength: 32768
            type: string
          defaults:
            description: Defaults fill in what a VirtualCluster leaves unset. Objects
              merge by key, and a list is replaced whole.
            properties:
              access:
                description: Access holds grants that are added to every VirtualCluster
                  that sets spec.access.
                properties:
                  grants:
                    description: Grants lists the users and groups that may log in.
                      Anyone with no grant is rejected. Editing the list restarts
                      nothing.
                    items:
                      description: 'A Grant lets one user or one group log in. In
                        the cluster, that user or group has the prefix PROVIDER: in
                        its name.'
                      properties:
                        group:
                          description: Group is a value of the provider's groups claim,
                            exactly as the token has it.
                          maxLength: 256
                          type: string
                        provider:
                          description: Provider is the name of one of the platform's
                            identity providers.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        role:
                          description: Role is admin (the ClusterRole cluster-admin),
                            edit or view, in every namespace. With no role, the subject
                            can log in, and has only the rights that bindings in the
                            cluster give it.
                          enum:
                          - admin
                          - edit
                          - view
                          type: string
                        user:
                          description: User is a value of the provider's username
                            claim, exactly as the token has it.
                          maxLength: 256
                          type: string
                      required:
                      - provider
                      type: object
                      x-kubernetes-validations:
                      - message: a grant needs either group or user; write exactly
                          one of them
                        rule: (self.?group.orValue("") == "") != (self.?user.orValue("")
                          == "")
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              cluster:
                description: Cluster is a k3k Cluster spec, without expose.loadBalancer.
                  A changed default never alters what k3k cannot change in an existing
                  Cluster. {name} and {namespace} expand in its tlsSANs and serverArgs.
                properties:
                  addons:
                    description: Addons are Secrets with manifests to apply when the
                      cluster starts.
                    items:
                      description: An Addon is a Secret with manifests to apply when
                        the cluster starts.
                      properties:
                        secretNamespace:
                          description: SecretNamespace is the Secret's namespace.
                          maxLength: 32768
                          type: string
                        secretRef:
                          description: SecretRef is the Secret's name.
                          maxLength: 32768
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  agentAffinity:
                    description: AgentAffinity is the affinity of the agent pods.
                      Needs k3k v1.1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  agentArgs:
                    description: AgentArgs are extra arguments for k3s agent.
                    items:
                      maxLength: 32768
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  agentEnvs:
                    description: AgentEnvs are environment variables for the agents,
                      as in a container.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  agents:
                    description: Agents is the number of worker pods in virtual mode.
                      k3k defaults to 0.
                    format: int32
                    minimum: 0
                    type: integer
                  clusterCIDR:
                    description: ClusterCIDR is the guest's pod network. Cannot be
                      changed.
                    maxLength: 32768
                    type: string
                  clusterDNS:
                    description: ClusterDNS is the IP of the guest's DNS Service,
                      inside serviceCIDR. Cannot be changed.
                    maxLength: 32768
                    type: string
                  customCAs:
                    description: CustomCAs names Secrets with certificate authorities
                      for k3s to use.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  expose:
                    description: Expose holds defaults for annotations, and for nodePort
                      or ingress.
                    properties:
                      annotations:
                        additionalProperties:
                          maxLength: 32768
                          type: string
                        description: Annotations go on every load balancer's Service,
                          where the load balancer's own key wins. With nodePort or
                          ingress they go to k3k too, which then needs to be v1.2.
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key must be a name with an optional DNS prefix,
                            such as example.com/key
                          rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                        - message: keys under crossplane.io and its subdomains are
                            reserved; remove them
                          rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                      ingress:
                        description: Ingress has k3k make an Ingress for each DNS
                          name in tlsSANs, which must have one. The first of them
                          is the host of the endpoint named ingress.
                        properties:
                          annotations:
                            additionalProperties:
                              maxLength: 32768
                              type: string
                            description: Annotations of the Ingress.
                            maxProperties: 256
                            type: object
                          ingressClassName:
                            description: IngressClassName of the Ingress.
                            maxLength: 32768
                            type: string
                        type: object
                      nodePort:
                        description: NodePort has k3k open its own Service on the
                          host's nodes.
                        properties:
                          etcdPort:
                            description: EtcdPort is the node port for etcd.
                            format: int32
                            type: integer
                          externalAddress:
                            description: ExternalAddress is the host, or host:port,
                              at which clients reach the node port. It is used in
                              the URL and added to tlsSANs. Without it, there is no
                              URL.
                            maxLength: 270
                            type: string
                          serverPort:
                            description: ServerPort is the node port for the API server,
                              from 30000 to 32767.
                            format: int32
                            type: integer
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: k3k takes nodePort or ingress, not both; remove one
                      rule: '!(has(self.nodePort) && has(self.ingress))'
                  hostUsers:
                    description: HostUsers, when false, gives servers and agents a
                      user namespace of their own. Needs k3k v1.1.
                    type: boolean
                  mirrorHostNodes:
                    description: MirrorHostNodes shows the host's nodes in the guest.
                    type: boolean
                  mode:
                    description: Mode is shared (workloads run on the host's nodes),
                      virtual (on k3s agents in pods) or hcp (on outside workers).
                      k3k defaults to shared. Cannot be changed.
                    enum:
                    - shared
                    - virtual
                    - hcp
                    type: string
                  nodeSelector:
                    additionalProperties:
                      maxLength: 32768
                      type: string
                    description: NodeSelector picks the host nodes for servers and
                      agents, and in shared mode for workloads.
                    maxProperties: 256
                    type: object
                  persistence:
                    description: Persistence says where the cluster's data is kept.
                      Cannot be changed.
                    properties:
                      storageClassName:
                        description: StorageClassName of the volumes.
                        maxLength: 32768
                        type: string
                      storageRequestSize:
                        anyOf:
                        - type: integer
                        - type: string
                        description: StorageRequestSize of each volume. k3k defaults
                          to 2G.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      type:
                        description: Type is dynamic (a volume per server) or ephemeral
                          (lost when the servers restart). k3k defaults to dynamic.
                        enum:
                        - dynamic
                        - ephemeral
                        type: string
                    type: object
                  podSecurityContext:
                    description: PodSecurityContext of the server and agent pods.
                      Needs k3k v1.2.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  priorityClass:
                    description: PriorityClass of servers and agents, and in shared
                      mode of workloads.
                    maxLength: 32768
                    type: string
                  runtimeClassName:
                    description: RuntimeClassName of servers and agents. Needs k3k
                      v1.1.
                    maxLength: 32768
                    type: string
                  secretMounts:
                    description: SecretMounts are Secrets to mount in the server and
                      agent pods.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  securityContext:
                    description: SecurityContext of the server and agent containers.
                      Needs k3k v1.1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serverAffinity:
                    description: ServerAffinity is the affinity of the server pods.
                      Needs k3k v1.1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serverArgs:
                    description: ServerArgs are extra arguments for k3s server. An
                      edit restarts the servers.
                    items:
                      maxLength: 32768
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  serverEnvs:
                    description: ServerEnvs are environment variables for the servers,
                      as in a container. An edit restarts the servers.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  serverLimit:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: ServerLimit holds each server's resource limits.
                    maxProperties: 256
                    type: object
                  serverResources:
                    description: ServerResources holds each server's requests and
                      limits, as in a container. Needs k3k v1.1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  servers:
                    description: Servers is the number of control plane pods. k3k
                      defaults to 1.
                    format: int32
                    minimum: 1
                    type: integer
                  serviceCIDR:
                    description: ServiceCIDR is the guest's Service network. Cannot
                      be changed.
                    maxLength: 32768
                    type: string
                  sync:
                    description: Sync chooses the kinds of object that k3k copies
                      between guest and host.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  tlsSANs:
                    description: TLSSANs are extra names for the API server's certificate.
                      The endpoints' hostnames and addresses are added after them.
                      k3s serves a new name only once it has restarted.
                    items:
                      maxLength: 32768
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  tokenSecretRef:
                    description: TokenSecretRef names a Secret whose key "token" lets
                      nodes join.
                    properties:
                      name:
                        description: Name of the Secret.
                        maxLength: 32768
                        type: string
                      namespace:
                        description: Namespace of the Secret.
                        maxLength: 32768
                        type: string
                    type: object
                  version:
                    description: Version of k3s, such as v1.33.1+k3s1 or v1.33.1-k3s1.
                      k3k defaults to the host's Kubernetes version.
                    maxLength: 32768
                    type: string
                  workerLimit:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: WorkerLimit holds each agent's resource limits.
                    maxProperties: 256
                    type: object
                  workerResources:
                    description: WorkerResources holds each agent's requests and limits,
                      as in a container. Needs k3k v1.1.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              deletionPolicy:
                description: DeletionPolicy applies to a VirtualCluster that sets
                  none. Defaults to Delete.
                enum:
                - Delete
                - Retain
                type: string
              kubeconfig:
                description: Kubeconfig holds labels and annotations for every kubeconfig
                  Secret. {name} and {namespace} expand in their values.
                properties:
                  annotations:
                    additionalProperties:
                      maxLength: 32768
                      type: string
                    description: Annotations of the Secret. One can make another controller
                      copy the credentials.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a name with an optional DNS prefix,
                        such as example.com/key
                      rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                    - message: keys under crossplane.io and its subdomains are reserved;
                        remove them
                      rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                  labels:
                    additionalProperties:
                      description: A LabelValue is the value of a label.
                      maxLength: 63
                      type: string
                    description: Labels of the Secret.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a name with an optional DNS prefix,
                        such as example.com/key
                      rule: self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under crossplane.io and its subdomains are reserved;
                        remove them
                      rule: self.all(k, !k.matches(r'^([^/]*[.])?crossplane[.]io/'))
                type: object
              loadBalancer:
                description: LoadBalancer applies to every load balancer that is asked
                  for. It does not add one. {name} and {namespace} expand in its hostname,
                  its externalAddress, and the values of its annotations and labels.
                properties:
                  additionalPorts:
                    description: AdditionalPorts are more ports that lead to the server
                      pods.
                    items:
                      description: A Port is an additional port of a load balancer.
                      properties:
                        name:
                          description: Name of the port on the Service.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                          x-kubernetes-validations:
                          - message: k3s-server-port and k3s-etcd-port are reserved;
                              choose another name
                            rule: '!(self in [''k3s-server-port'', ''k3s-etcd-port''])'
                        port:
                          description: Port on the load balancer.
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                        protocol:
                          description: Protocol is TCP, UDP or SCTP. Defaults to TCP.
                          enum:
                          - TCP
                          - UDP
                          - SCTP
                          type: string
                        targetPort:
                          description: 'TargetPort on the server pods. Defaults to
                            port. Outside virtual mode, only the control plane listens
                            there: 6443, 2379, 2381, 10257 and 10259.'
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                      required:
                      - name
                      - port
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                    x-kubernetes-validations:
                    - message: each port can be listed once per protocol; remove or
                        renumber the repeat
                      rule: 'self.all(a, self.exists_one(b, a.port == b.port && (has(a.protocol)
                        ? a.protocol : ''TCP'') == (has(b.protocol) ? b.protocol :
                        ''TCP'')))'
                  allocateLoadBalancerNodePorts:
                    description: AllocateLoadBalancerNodePorts, when false, frees
                      the Service's node ports, which bypass loadBalancerSourceRanges.
                      Some implementations need them.
                    type: boolean
                  annotations:
                    additionalProperties:
                      maxLength: 32768
                      type: string
                    description: Annotations of the Service. Changing one that is
                      known to choose the scheme, type, pool or subnet replaces the
                      load balancer.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a name with an optional DNS prefix,
                        such as example.com/key
                      rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                    - message: keys under crossplane.io and its subdomains are reserved;
                        remove them
                      rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                  etcdPort:
                    description: EtcdPort, above 0, publishes etcd on that port. Unlike
                      in k3k, it is off by default.
                    format: int32
                    maximum: 65535
                    type: integer
                  externalAddress:
                    description: ExternalAddress is the host, or host:port, at which
                      clients reach the load balancer through NAT or another balancer.
                      It is used in the URL ahead of hostname and serverPort, and
                      added to tlsSANs. It is not given to external-dns.
                    maxLength: 270
                    type: string
                  externalTrafficPolicy:
                    description: ExternalTrafficPolicy is Cluster or Local, as on
                      a Service.
                    enum:
                    - Cluster
                    - Local
                    type: string
                  hostname:
                    description: Hostname is used in the URL, added to tlsSANs and
                      given to external-dns. It keeps a downloaded kubeconfig working
                      when the address changes.
                    maxLength: 260
                    type: string
                  ipFamilies:
                    description: IPFamilies lists IPv4, IPv6 or both, as on a Service.
                      Changing the first replaces the load balancer.
                    items:
                      description: IPFamily represents the IP Family (IPv4 or IPv6).
                        This type is used to express the family of an IP expressed
                        by a type (e.g. service.spec.ipFamilies).
                      enum:
                      - IPv4
                      - IPv6
                      type: string
                    maxItems: 2
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: a family can be listed once; remove the repeat
                      rule: size(self) < 2 || self[0] != self[1]
                  ipFamilyPolicy:
                    description: IPFamilyPolicy is SingleStack, PreferDualStack or
                      RequireDualStack, as on a Service.
                    enum:
                    - SingleStack
                    - PreferDualStack
                    - RequireDualStack
                    type: string
                  labels:
                    additionalProperties:
                      description: A LabelValue is the value of a label.
                      maxLength: 63
                      type: string
                    description: Labels of the Service.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a name with an optional DNS prefix,
                        such as example.com/key
                      rule: self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under crossplane.io and its subdomains are reserved;
                        remove them
                      rule: self.all(k, !k.matches(r'^([^/]*[.])?crossplane[.]io/'))
                  loadBalancerClass:
                    description: LoadBalancerClass picks one of the host's load balancer
                      implementations. Unset or "", the host's default takes the Service.
                      Changing it replaces the load balancer, as replacement says.
                    maxLength: 320
                    pattern: ^\s*(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?\s*$
                    type: string
                  loadBalancerIP:
                    description: LoadBalancerIP asks for a fixed address, where the
                      implementation reads it. Asking for another replaces the load
                      balancer.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be an IP address, such as 203.0.113.7
                      rule: size(self) == 0 || isIP(self)
                  loadBalancerSourceRanges:
                    description: LoadBalancerSourceRanges are the networks that may
                      connect, as CIDRs. Empty means everyone.
                    items:
                      description: A CIDR is a network, such as 10.0.0.0/8.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: must be a network with no host bits, such as 10.0.0.0/24,
                          or 10.0.0.1/32 for one address
                        rule: isCIDR(self.trim()) && cidr(self.trim()) == cidr(self.trim()).masked()
                    maxItems: 128
                    type: array
                    x-kubernetes-list-type: atomic
                  profile:
                    description: Profile names a set of settings that the platform
                      team has fixed. What the profile sets cannot be set here.
                    maxLength: 32768
                    type: string
                  replacement:
                    description: Replacement says how the load balancer is replaced,
                      when an edit cannot be made in place.
                    properties:
                      drainPeriod:
                        description: DrainPeriod is how long the old Service stays
                          once status and kubeconfig show the new one, such as 90s
                          or 1h30m. Defaults to 15m.
                        maxLength: 32
                        pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                        type: string
                      revision:
                        description: Revision is any short string. Changing it replaces
                          the load balancer, for an edit that its cloud ignores and
                          that we do not know of. Removing it does not.
                        maxLength: 63
                        type: string
                      strategy:
                        description: Strategy Overlap, the default, keeps the old
                          Service until the new one has taken over. Recreate deletes
                          the old one at once, with an outage.
                        enum:
                        - Overlap
                        - Recreate
                        type: string
                      warmupPeriod:
                        description: WarmupPeriod is how long the new Service must
                          have had its address before clients are sent to it. There
                          is no wait if the old one cannot serve. Defaults to 30s.
                        maxLength: 32
                        pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                        type: string
                    type: object
                  serverPort:
                    description: ServerPort is the port on which the load balancer
                      serves the API. Defaults to 443.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: serverPort and etcdPort must differ; change one
                  rule: '!has(self.serverPort) || !has(self.etcdPort) || self.serverPort
                    != self.etcdPort'
                - message: an additional TCP port repeats serverPort or etcdPort;
                    choose another port
                  rule: '!has(self.additionalPorts) || self.additionalPorts.all(p,
                    p.?protocol.orValue(''TCP'') != ''TCP'' || (p.port != self.?serverPort.orValue(0)
                    && p.port != self.?etcdPort.orValue(0)))'
                - message: two ipFamilies need ipFamilyPolicy PreferDualStack or RequireDualStack
                  rule: '!has(self.ipFamilies) || size(self.ipFamilies) < 2 || !has(self.ipFamilyPolicy)
                    || self.ipFamilyPolicy != ''SingleStack'''
            type: object
          extraFields:
            description: ExtraFields are the names of spec fields that the platform
              has added to its own XRD. They are not refused as unknown, not guarded,
              and not sent to k3k.
            items:
              maxLength: 32768
              type: string
            maxItems: 256
            type: array
            x-kubernetes-list-type: atomic
          identityProviders:
            description: IdentityProviders are the OpenID Connect issuers that a VirtualCluster
              can name in spec.access. Only the platform team names an issuer.
            items:
              description: An IdentityProvider is an OpenID Connect issuer whose tokens
                a cluster can accept.
              properties:
                certificateAuthority:
                  description: CertificateAuthority holds the PEM certificates that
                    sign a private issuer's TLS certificate. If it is omitted, the
                    public authorities are trusted.
                  maxLength: 32768
                  type: string
                clientID:
                  description: ClientID is the audience that a token must have, and
                    the public client that kubelogin logs in as. {name} and {namespace}
                    expand in it.
                  maxLength: 32768
                  type: string
                extraScopes:
                  description: ExtraScopes are the scopes that kubelogin asks for
                    beside openid, such as email and groups.
                  items:
                    maxLength: 32768
                    type: string
                  maxItems: 256
                  type: array
                  x-kubernetes-list-type: atomic
                groupsClaim:
                  description: GroupsClaim is the claim that lists the user's groups.
                    Defaults to groups.
                  maxLength: 32768
                  type: string
                issuerURL:
                  description: IssuerURL is the https URL in the iss claim of the
                    provider's tokens. The cluster's servers must be able to reach
                    it.
                  maxLength: 32768
                  type: string
                name:
                  description: Name by which a grant picks the provider. In the cluster,
                    the name and a colon are the prefix of each of the provider's
                    users and groups. It cannot be system.
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
                namespaces:
                  description: Namespaces are patterns for the namespaces whose VirtualClusters
                    may name the provider in a grant. If it is omitted, every namespace
                    may. It does not limit defaults.access.
                  items:
                    maxLength: 32768
                    type: string
                  maxItems: 256
                  type: array
                  x-kubernetes-list-type: atomic
                requiredClaims:
                  additionalProperties:
                    maxLength: 32768
                    type: string
                  description: RequiredClaims are claims that every token must have,
                    with exactly these values.
                  maxProperties: 256
                  type: object
                usernameClaim:
                  description: UsernameClaim is the claim that names the user. Defaults
                    to sub.
                  maxLength: 32768
                  type: string
              required:
              - clientID
              - issuerURL
              - name
              type: object
            maxItems: 64
            type: array
            x-kubernetes-list-map-keys:
            - name
            x-kubernetes-list-type: map
          kind:
            description: 'Kind is a string value representing the REST resource this
              object represents. Servers may infer this from the endpoint the client
              submits requests to. Cannot be updated. In CamelCase. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
            maxLength: 32768
            type: string
          metadata:
            type: object
          policy:
            description: Policy limits what a VirtualCluster may ask for. Any policy,
              even {}, turns on the restrictive defaults of its fields.
            properties:
              allowExistingViolations:
                description: AllowExistingViolations turns a violation into a warning
                  if the cluster already runs with that value. The cluster is then
                  still repaired and renewed, and its other fields can be edited.
                  A new or changed violation is still refused.
                type: boolean
              allowedAnnotations:
                description: AllowedAnnotations are patterns for the keys of Service
                  annotations that a VirtualCluster sets itself. An annotation can
                  undo any other rule. Defaults to none.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedClasses:
                description: AllowedClasses are patterns for loadBalancerClass; ""
                  allows a Service with no class. Omitted, any class is allowed.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedFields:
                description: AllowedFields are patterns for the guarded fields that
                  a VirtualCluster may set, such as serverArgs, expose.ingress or
                  loadBalancerIP. Defaults to none.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedHostnames:
                description: AllowedHostnames are patterns for a hostname that a VirtualCluster
                  sets itself. Defaults to none.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedLabels:
                description: AllowedLabels are patterns for the keys of Service labels
                  that a VirtualCluster sets itself. Defaults to none.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedModes:
                description: AllowedModes are the modes that may be used. Defaults
                  to shared alone.
                items:
                  description: A Mode is a way in which k3k runs a cluster.
                  enum:
                  - shared
                  - virtual
                  - hcp
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedSourceRanges:
                description: AllowedSourceRanges makes source ranges mandatory, for
                  each of a Service's IP families, and inside these networks. Omitted,
                  any or none are allowed.
                items:
                  description: A CIDR is a network, such as 10.0.0.0/8.
                  maxLength: 64
                  type: string
                  x-kubernetes-validations:
                  - message: must be a network with no host bits, such as 10.0.0.0/24,
                      or 10.0.0.1/32 for one address
                    rule: isCIDR(self.trim()) && cidr(self.trim()) == cidr(self.trim()).masked()
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedTargetPorts:
                description: AllowedTargetPorts are the ports of the server pods that
                  may be reached. Defaults to 6443 alone, so an open etcdPort, of
                  a load balancer or of expose.nodePort, needs 2379 here.
                items:
                  format: int32
                  maximum: 65535
                  minimum: 1
                  type: integer
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              allowedVersions:
                description: AllowedVersions are patterns for version, in which +
                  and - are the same. Omitted, any is allowed. No version at all means
                  the host's, and is always allowed.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              enforcement:
                description: Enforcement Deny, the default, refuses the VirtualCluster.
                  Warn only says so in SpecValid.
                enum:
                - Deny
                - Warn
                type: string
              exemptNamespaces:
                description: ExemptNamespaces are patterns for those in which the
                  policy does not apply.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              forbiddenPorts:
                description: ForbiddenPorts are ports that no load balancer may listen
                  on. The built-in 443 counts.
                items:
                  format: int32
                  maximum: 65535
                  minimum: 1
                  type: integer
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              maxAgents:
                description: MaxAgents is the most agents that a cluster may have.
                  Omitted, there is no limit.
                format: int32
                minimum: 0
                type: integer
              maxLoadBalancers:
                description: MaxLoadBalancers is the most that one VirtualCluster
                  may ask for. Omitted, it may have all 8.
                format: int32
                minimum: 0
                type: integer
              maxServers:
                description: MaxServers is the most servers that a cluster may have.
                  Omitted, there is no limit.
                format: int32
                minimum: 1
                type: integer
              requireProfile:
                description: RequireProfile makes every load balancer and gateway
                  use a profile.
                type: boolean
            type: object
          profiles:
            description: Profiles are fixed settings of a cluster and its endpoints,
              which a VirtualCluster picks by name. A profile wins over defaults.
            items:
              description: A Profile is a named set of fixed settings. spec.profile
                applies all of them. expose.loadBalancer.profile and expose.gateway.profile
                apply only that endpoint's settings.
              properties:
                cluster:
                  description: Cluster is a k3k Cluster spec, without expose. A changed
                    profile never alters what k3k cannot change in an existing Cluster.
                    {name} and {namespace} expand in its tlsSANs and serverArgs.
                  properties:
                    addons:
                      description: Addons are Secrets with manifests to apply when
                        the cluster starts.
                      items:
                        description: An Addon is a Secret with manifests to apply
                          when the cluster starts.
                        properties:
                          secretNamespace:
                            description: SecretNamespace is the Secret's namespace.
                            maxLength: 32768
                            type: string
                          secretRef:
                            description: SecretRef is the Secret's name.
                            maxLength: 32768
                            type: string
                        type: object
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    agentAffinity:
                      description: AgentAffinity is the affinity of the agent pods.
                        Needs k3k v1.1.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    agentArgs:
                      description: AgentArgs are extra arguments for k3s agent.
                      items:
                        maxLength: 32768
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    agentEnvs:
                      description: AgentEnvs are environment variables for the agents,
                        as in a container.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    agents:
                      description: Agents is the number of worker pods in virtual
                        mode. k3k defaults to 0.
                      format: int32
                      minimum: 0
                      type: integer
                    clusterCIDR:
                      description: ClusterCIDR is the guest's pod network. Cannot
                        be changed.
                      maxLength: 32768
                      type: string
                    clusterDNS:
                      description: ClusterDNS is the IP of the guest's DNS Service,
                        inside serviceCIDR. Cannot be changed.
                      maxLength: 32768
                      type: string
                    customCAs:
                      description: CustomCAs names Secrets with certificate authorities
                        for k3s to use.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    hostUsers:
                      description: HostUsers, when false, gives servers and agents
                        a user namespace of their own. Needs k3k v1.1.
                      type: boolean
                    mirrorHostNodes:
                      description: MirrorHostNodes shows the host's nodes in the guest.
                      type: boolean
                    mode:
                      description: Mode is shared (workloads run on the host's nodes),
                        virtual (on k3s agents in pods) or hcp (on outside workers).
                        k3k defaults to shared. Cannot be changed.
                      enum:
                      - shared
                      - virtual
                      - hcp
                      type: string
                    nodeSelector:
                      additionalProperties:
                        maxLength: 32768
                        type: string
                      description: NodeSelector picks the host nodes for servers and
                        agents, and in shared mode for workloads.
                      maxProperties: 256
                      type: object
                    persistence:
                      description: Persistence says where the cluster's data is kept.
                        Cannot be changed.
                      properties:
                        storageClassName:
                          description: StorageClassName of the volumes.
                          maxLength: 32768
                          type: string
                        storageRequestSize:
                          anyOf:
                          - type: integer
                          - type: string
                          description: StorageRequestSize of each volume. k3k defaults
                            to 2G.
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type:
                          description: Type is dynamic (a volume per server) or ephemeral
                            (lost when the servers restart). k3k defaults to dynamic.
                          enum:
                          - dynamic
                          - ephemeral
                          type: string
                      type: object
                    podSecurityContext:
                      description: PodSecurityContext of the server and agent pods.
                        Needs k3k v1.2.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    priorityClass:
                      description: PriorityClass of servers and agents, and in shared
                        mode of workloads.
                      maxLength: 32768
                      type: string
                    runtimeClassName:
                      description: RuntimeClassName of servers and agents. Needs k3k
                        v1.1.
                      maxLength: 32768
                      type: string
                    secretMounts:
                      description: SecretMounts are Secrets to mount in the server
                        and agent pods.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    securityContext:
                      description: SecurityContext of the server and agent containers.
                        Needs k3k v1.1.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serverAffinity:
                      description: ServerAffinity is the affinity of the server pods.
                        Needs k3k v1.1.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serverArgs:
                      description: ServerArgs are extra arguments for k3s server.
                        An edit restarts the servers.
                      items:
                        maxLength: 32768
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    serverEnvs:
                      description: ServerEnvs are environment variables for the servers,
                        as in a container. An edit restarts the servers.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    serverLimit:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: ServerLimit holds each server's resource limits.
                      maxProperties: 256
                      type: object
                    serverResources:
                      description: ServerResources holds each server's requests and
                        limits, as in a container. Needs k3k v1.1.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    servers:
                      description: Servers is the number of control plane pods. k3k
                        defaults to 1.
                      format: int32
                      minimum: 1
                      type: integer
                    serviceCIDR:
                      description: ServiceCIDR is the guest's Service network. Cannot
                        be changed.
                      maxLength: 32768
                      type: string
                    sync:
                      description: Sync chooses the kinds of object that k3k copies
                        between guest and host.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    tlsSANs:
                      description: TLSSANs are extra names for the API server's certificate.
                        The endpoints' hostnames and addresses are added after them.
                        k3s serves a new name only once it has restarted.
                      items:
                        maxLength: 32768
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    tokenSecretRef:
                      description: TokenSecretRef names a Secret whose key "token"
                        lets nodes join.
                      properties:
                        name:
                          description: Name of the Secret.
                          maxLength: 32768
                          type: string
                        namespace:
                          description: Namespace of the Secret.
                          maxLength: 32768
                          type: string
                      type: object
                    version:
                      description: Version of k3s, such as v1.33.1+k3s1 or v1.33.1-k3s1.
                        k3k defaults to the host's Kubernetes version.
                      maxLength: 32768
                      type: string
                    workerLimit:
                      additionalProperties:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      description: WorkerLimit holds each agent's resource limits.
                      maxProperties: 256
                      type: object
                    workerResources:
                      description: WorkerResources holds each agent's requests and
                        limits, as in a container. Needs k3k v1.1.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                gateway:
                  description: Gateway holds the settings of expose.gateway. {name}
                    and {namespace} expand in its hostname.
                  properties:
                    hostname:
                      description: Hostname is the DNS name or IP that clients dial.
                        A DNS name is added to tlsSANs and given to external-dns.
                      maxLength: 260
                      type: string
                    parentRef:
                      description: ParentRef names the Gateway. Its listener must
                        have protocol TLS and mode Passthrough, and allow routes from
                        this namespace.
                      properties:
                        name:
                          description: Name of the Gateway.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: Namespace of the Gateway. Defaults to that
                            of the VirtualCluster.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        sectionName:
                          description: SectionName is the name of the listener. Unset,
                            every listener that allows the route takes it.
                          maxLength: 253
                          type: string
                      required:
                      - name
                      type: object
                    port:
                      description: Port is the one that clients dial. Defaults to
                        443.
                      format: int32
                      maximum: 65535
                      minimum: 1
                      type: integer
                    routeBy:
                      description: RouteBy says which TLS server name leads to this
                        cluster. ServiceName, the default, is k3k-NAME-service.NAMESPACE,
                        and needs a listener with no hostname. Hostname is hostname,
                        and needs servers that started with that name.
                      enum:
                      - ServiceName
                      - Hostname
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: routeBy Hostname needs a DNS name; write one in hostname,
                      or route by ServiceName
                    rule: '!has(self.routeBy) || self.routeBy != ''Hostname'' || !has(self.hostname)
                      || !isIP(self.hostname)'
                loadBalancer:
                  description: LoadBalancer holds the settings of expose.loadBalancer.
                    {name} and {namespace} expand as in defaults.loadBalancer. loadBalancerClass
                    "" fixes a Service with no class.
                  properties:
                    additionalPorts:
                      description: AdditionalPorts are more ports that lead to the
                        server pods.
                      items:
                        description: A Port is an additional port of a load balancer.
                        properties:
                          name:
                            description: Name of the port on the Service.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                            x-kubernetes-validations:
                            - message: k3s-server-port and k3s-etcd-port are reserved;
                                choose another name
                              rule: '!(self in [''k3s-server-port'', ''k3s-etcd-port''])'
                          port:
                            description: Port on the load balancer.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          protocol:
                            description: Protocol is TCP, UDP or SCTP. Defaults to
                              TCP.
                            enum:
                            - TCP
                            - UDP
                            - SCTP
                            type: string
                          targetPort:
                            description: 'TargetPort on the server pods. Defaults
                              to port. Outside virtual mode, only the control plane
                              listens there: 6443, 2379, 2381, 10257 and 10259.'
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                        required:
                        - name
                        - port
                        type: object
                      maxItems: 32
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                      x-kubernetes-validations:
                      - message: each port can be listed once per protocol; remove
                          or renumber the repeat
                        rule: 'self.all(a, self.exists_one(b, a.port == b.port &&
                          (has(a.protocol) ? a.protocol : ''TCP'') == (has(b.protocol)
                          ? b.protocol : ''TCP'')))'
                    allocateLoadBalancerNodePorts:
                      description: AllocateLoadBalancerNodePorts, when false, frees
                        the Service's node ports, which bypass loadBalancerSourceRanges.
                        Some implementations need them.
                      type: boolean
                    annotations:
                      additionalProperties:
                        maxLength: 32768
                        type: string
                      description: Annotations of the Service. Changing one that is
                        known to choose the scheme, type, pool or subnet replaces
                        the load balancer.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: each key must be a name with an optional DNS prefix,
                          such as example.com/key
                        rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                      - message: keys under crossplane.io and its subdomains are reserved;
                          remove them
                        rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                    etcdPort:
                      description: EtcdPort, above 0, publishes etcd on that port.
                        Unlike in k3k, it is off by default.
                      format: int32
                      maximum: 65535
                      type: integer
                    externalAddress:
                      description: ExternalAddress is the host, or host:port, at which
                        clients reach the load balancer through NAT or another balancer.
                        It is used in the URL ahead of hostname and serverPort, and
                        added to tlsSANs. It is not given to external-dns.
                      maxLength: 270
                      type: string
                    externalTrafficPolicy:
                      description: ExternalTrafficPolicy is Cluster or Local, as on
                        a Service.
                      enum:
                      - Cluster
                      - Local
                      type: string
                    hostname:
                      description: Hostname is used in the URL, added to tlsSANs and
                        given to external-dns. It keeps a downloaded kubeconfig working
                        when the address changes.
                      maxLength: 260
                      type: string
                    ipFamilies:
                      description: IPFamilies lists IPv4, IPv6 or both, as on a Service.
                        Changing the first replaces the load balancer.
                      items:
                        description: IPFamily represents the IP Family (IPv4 or IPv6).
                          This type is used to express the family of an IP expressed
                          by a type (e.g. service.spec.ipFamilies).
                        enum:
                        - IPv4
                        - IPv6
                        type: string
                      maxItems: 2
                      type: array
                      x-kubernetes-list-type: atomic
                      x-kubernetes-validations:
                      - message: a family can be listed once; remove the repeat
                        rule: size(self) < 2 || self[0] != self[1]
                    ipFamilyPolicy:
                      description: IPFamilyPolicy is SingleStack, PreferDualStack
                        or RequireDualStack, as on a Service.
                      enum:
                      - SingleStack
                      - PreferDualStack
                      - RequireDualStack
                      type: string
                    labels:
                      additionalProperties:
                        description: A LabelValue is the value of a label.
                        maxLength: 63
                        type: string
                      description: Labels of the Service.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                      - message: each key must be a name with an optional DNS prefix,
                          such as example.com/key
                        rule: self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                      - message: keys under crossplane.io and its subdomains are reserved;
                          remove them
                        rule: self.all(k, !k.matches(r'^([^/]*[.])?crossplane[.]io/'))
                    loadBalancerClass:
                      description: LoadBalancerClass picks one of the host's load
                        balancer implementations. Unset or "", the host's default
                        takes the Service. Changing it replaces the load balancer,
                        as replacement says.
                      maxLength: 320
                      pattern: ^\s*(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?\s*$
                      type: string
                    loadBalancerIP:
                      description: LoadBalancerIP asks for a fixed address, where
                        the implementation reads it. Asking for another replaces the
                        load balancer.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                      - message: must be an IP address, such as 203.0.113.7
                        rule: size(self) == 0 || isIP(self)
                    loadBalancerSourceRanges:
                      description: LoadBalancerSourceRanges are the networks that
                        may connect, as CIDRs. Empty means everyone.
                      items:
                        description: A CIDR is a network, such as 10.0.0.0/8.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a network with no host bits, such as 10.0.0.0/24,
                            or 10.0.0.1/32 for one address
                          rule: isCIDR(self.trim()) && cidr(self.trim()) == cidr(self.trim()).masked()
                      maxItems: 128
                      type: array
                      x-kubernetes-list-type: atomic
                    replacement:
                      description: Replacement says how the load balancer is replaced,
                        when an edit cannot be made in place.
                      properties:
                        drainPeriod:
                          description: DrainPeriod is how long the old Service stays
                            once status and kubeconfig show the new one, such as 90s
                            or 1h30m. Defaults to 15m.
                          maxLength: 32
                          pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                        revision:
                          description: Revision is any short string. Changing it replaces
                            the load balancer, for an edit that its cloud ignores
                            and that we do not know of. Removing it does not.
                          maxLength: 63
                          type: string
                        strategy:
                          description: Strategy Overlap, the default, keeps the old
                            Service until the new one has taken over. Recreate deletes
                            the old one at once, with an outage.
                          enum:
                          - Overlap
                          - Recreate
                          type: string
                        warmupPeriod:
                          description: WarmupPeriod is how long the new Service must
                            have had its address before clients are sent to it. There
                            is no wait if the old one cannot serve. Defaults to 30s.
                          maxLength: 32
                          pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                          type: string
                      type: object
                    serverPort:
                      description: ServerPort is the port on which the load balancer
                        serves the API. Defaults to 443.
                      format: int32
                      maximum: 65535
                      minimum: 1
                      type: integer
                  type: object
                  x-kubernetes-validations:
                  - message: serverPort and etcdPort must differ; change one
                    rule: '!has(self.serverPort) || !has(self.etcdPort) || self.serverPort
                      != self.etcdPort'
                  - message: an additional TCP port repeats serverPort or etcdPort;
                      choose another port
                    rule: '!has(self.additionalPorts) || self.additionalPorts.all(p,
                      p.?protocol.orValue(''TCP'') != ''TCP'' || (p.port != self.?serverPort.orValue(0)
                      && p.port != self.?etcdPort.orValue(0)))'
                  - message: two ipFamilies need ipFamilyPolicy PreferDualStack or
                      RequireDualStack
                    rule: '!has(self.ipFamilies) || size(self.ipFamilies) < 2 || !has(self.ipFamilyPolicy)
                      || self.ipFamilyPolicy != ''SingleStack'''
                name:
                  description: Name by which a VirtualCluster picks the profile.
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
                namespaces:
                  description: Namespaces are patterns for the namespaces that may
                    use the profile. If it is omitted, every namespace may. The limit
                    also holds with no policy, and in exempt namespaces.
                  items:
                    maxLength: 32768
                    type: string
                  maxItems: 256
                  type: array
                  x-kubernetes-list-type: atomic
                primary:
                  description: 'Primary is the value of expose.primary: the endpoint
                    that clients are sent to, such as default (the load balancer)
                    or gateway.'
                  maxLength: 32768
                  type: string
              required:
              - name
              type: object
            maxItems: 256
            type: array
            x-kubernetes-list-map-keys:
            - name
            x-kubernetes-list-type: map
        type: object
    served: true
    storage: true
