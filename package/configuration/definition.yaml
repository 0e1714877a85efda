# Generated from input/v1alpha1 by make generate. DO NOT EDIT.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: virtualclusters.virtualcluster.fn.crossplane.io
spec:
  defaultCompositionRef:
    name: virtualcluster
  group: virtualcluster.fn.crossplane.io
  names:
    kind: VirtualCluster
    listKind: VirtualClusterList
    plural: virtualclusters
    shortNames:
    - vc
    singular: virtualcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.url
      name: URL
      type: string
    - jsonPath: .status.endpoints[0].loadBalancerClass
      name: CLASS
      type: string
    - jsonPath: .status.endpoints[0].port
      name: PORT
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Stalled")].reason
      name: STATUS
      type: string
    - jsonPath: .status.version
      name: VERSION
      type: string
    - jsonPath: .status.servers.ready
      name: SERVERS
      type: integer
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A VirtualCluster is a k3k cluster, the endpoints to its API server,
          and a kubeconfig that works through them. Deleting it deletes the cluster's
          data, unless deletionPolicy is Retain.
        properties:
          apiVersion:
            description: 'APIVersion defines the versioned schema of this representation
              of an object. Servers should convert recognized schemas to the latest
              internal value, and may reject unrecognized values. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources'
            type: string
          kind:
            description: 'Kind is a string value representing the REST resource this
              object represents. Servers may infer this from the endpoint the client
              submits requests to. Cannot be updated. In CamelCase. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
            type: string
          metadata:
            properties:
              name:
                maxLength: 41
                type: string
            type: object
          spec:
            description: Spec is the spec of a k3k Cluster, with a richer expose.
            properties:
              access:
                description: Access lets people and CI jobs log in through the platform's
                  identity providers, with the kubeconfig in the ConfigMap NAME-login.
                  It needs k3s v1.33.1 or later. Adding it to a running cluster restarts
                  the servers once.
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
              addons:
                description: Addons are Secrets with manifests to apply when the cluster
                  starts.
                items:
                  description: An Addon is a Secret with manifests to apply when the
                    cluster starts.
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
                description: AgentAffinity is the affinity of the agent pods. Needs
                  k3k v1.1.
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
                description: AgentEnvs are environment variables for the agents, as
                  in a container.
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
                description: ClusterCIDR is the guest's pod network. Cannot be changed.
                maxLength: 32768
                type: string
              clusterDNS:
                description: ClusterDNS is the IP of the guest's DNS Service, inside
                  serviceCIDR. Cannot be changed.
                maxLength: 32768
                type: string
              customCAs:
                description: CustomCAs names Secrets with certificate authorities
                  for k3s to use.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              deletionPolicy:
                description: DeletionPolicy says what deleting the VirtualCluster
                  does. Delete, the default, deletes the cluster and its data. Retain
                  leaves the cluster, its endpoints and its kubeconfig working, once
                  status.deletionPolicy says so too.
                enum:
                - Delete
                - Retain
                type: string
              expose:
                description: Expose says how the API server is reached from outside
                  the host cluster.
                properties:
                  additionalLoadBalancers:
                    description: AdditionalLoadBalancers are more load balancers for
                      the same API server. Their order means nothing.
                    items:
                      description: A NamedLoadBalancer is one of additionalLoadBalancers.
                      properties:
                        additionalPorts:
                          description: AdditionalPorts are more ports that lead to
                            the server pods.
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
                                description: Protocol is TCP, UDP or SCTP. Defaults
                                  to TCP.
                                enum:
                                - TCP
                                - UDP
                                - SCTP
                                type: string
                              targetPort:
                                description: 'TargetPort on the server pods. Defaults
                                  to port. Outside virtual mode, only the control
                                  plane listens there: 6443, 2379, 2381, 10257 and
                                  10259.'
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                            required:
                            - name
                            - port
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          maxItems: 32
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                          x-kubernetes-validations:
                          - message: each port can be listed once per protocol; remove
                              or renumber the repeat
                            rule: 'self.all(a, self.exists_one(b, a.port == b.port
                              && (has(a.protocol) ? a.protocol : ''TCP'') == (has(b.protocol)
                              ? b.protocol : ''TCP'')))'
                        allocateLoadBalancerNodePorts:
                          description: AllocateLoadBalancerNodePorts, when false,
                            frees the Service's node ports, which bypass loadBalancerSourceRanges.
                            Some implementations need them.
                          type: boolean
                        annotations:
                          additionalProperties:
                            maxLength: 32768
                            type: string
                          description: Annotations of the Service. Changing one that
                            is known to choose the scheme, type, pool or subnet replaces
                            the load balancer.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                          - message: each key must be a name with an optional DNS
                              prefix, such as example.com/key
                            rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                          - message: keys under crossplane.io and its subdomains are
                              reserved; remove them
                            rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                        etcdPort:
                          description: EtcdPort, above 0, publishes etcd on that port.
                            Unlike in k3k, it is off by default.
                          format: int32
                          maximum: 65535
                          type: integer
                        externalAddress:
                          description: ExternalAddress is the host, or host:port,
                            at which clients reach the load balancer through NAT or
                            another balancer. It is used in the URL ahead of hostname
                            and serverPort, and added to tlsSANs. It is not given
                            to external-dns.
                          maxLength: 270
                          pattern: ^\s*[-A-Za-z0-9.:\[\]]*\s*$
                          type: string
                        externalTrafficPolicy:
                          description: ExternalTrafficPolicy is Cluster or Local,
                            as on a Service.
                          enum:
                          - Cluster
                          - Local
                          type: string
                        hostname:
                          description: Hostname is used in the URL, added to tlsSANs
                            and given to external-dns. It keeps a downloaded kubeconfig
                            working when the address changes.
                          maxLength: 260
                          pattern: ^\s*(([A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.)*[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.?)?\s*$
                          type: string
                        ipFamilies:
                          description: IPFamilies lists IPv4, IPv6 or both, as on
                            a Service. Changing the first replaces the load balancer.
                          items:
                            description: IPFamily represents the IP Family (IPv4 or
                              IPv6). This type is used to express the family of an
                              IP expressed by a type (e.g. service.spec.ipFamilies).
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
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          description: Labels of the Service.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                          - message: each key must be a name with an optional DNS
                              prefix, such as example.com/key
                            rule: self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          - message: keys under crossplane.io and its subdomains are
                              reserved; remove them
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
                            the implementation reads it. Asking for another replaces
                            the load balancer.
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
                            - message: must be a network with no host bits, such as
                                10.0.0.0/24, or 10.0.0.1/32 for one address
                              rule: isCIDR(self.trim()) && cidr(self.trim()) == cidr(self.trim()).masked()
                          maxItems: 128
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          description: Name of the load balancer, in status and in
                            the kubeconfig's contexts. A new name is a new load balancer,
                            and the old one goes at once.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                          x-kubernetes-validations:
                          - message: default and in-cluster are reserved; choose another
                              name
                            rule: '!(self in [''default'', ''in-cluster''])'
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
                              description: DrainPeriod is how long the old Service
                                stays once status and kubeconfig show the new one,
                                such as 90s or 1h30m. Defaults to 15m.
                              maxLength: 32
                              pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                              type: string
                            revision:
                              description: Revision is any short string. Changing
                                it replaces the load balancer, for an edit that its
                                cloud ignores and that we do not know of. Removing
                                it does not.
                              maxLength: 63
                              type: string
                            strategy:
                              description: Strategy Overlap, the default, keeps the
                                old Service until the new one has taken over. Recreate
                                deletes the old one at once, with an outage.
                              enum:
                              - Overlap
                              - Recreate
                              type: string
                            warmupPeriod:
                              description: WarmupPeriod is how long the new Service
                                must have had its address before clients are sent
                                to it. There is no wait if the old one cannot serve.
                                Defaults to 30s.
                              maxLength: 32
                              pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        serverPort:
                          description: ServerPort is the port on which the load balancer
                            serves the API. Defaults to 443.
                          format: int32
                          maximum: 65535
                          minimum: 1
                          type: integer
                      required:
                      - name
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                      - message: serverPort and etcdPort must differ; change one
                        rule: '!has(self.serverPort) || !has(self.etcdPort) || self.serverPort
                          != self.etcdPort'
                      - message: an additional TCP port repeats serverPort or etcdPort;
                          choose another port
                        rule: '!has(self.additionalPorts) || self.additionalPorts.all(p,
                          p.?protocol.orValue(''TCP'') != ''TCP'' || (p.port != self.?serverPort.orValue(0)
                          && p.port != self.?etcdPort.orValue(0)))'
                      - message: two ipFamilies need ipFamilyPolicy PreferDualStack
                          or RequireDualStack
                        rule: '!has(self.ipFamilies) || size(self.ipFamilies) < 2
                          || !has(self.ipFamilyPolicy) || self.ipFamilyPolicy != ''SingleStack'''
                    maxItems: 7
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  annotations:
                    additionalProperties:
                      maxLength: 32768
                      type: string
                    description: Annotations go on every load balancer's Service,
                      where the load balancer's own key wins. With nodePort or ingress
                      they go to k3k too, which then needs to be v1.2.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a name with an optional DNS prefix,
                        such as example.com/key
                      rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                    - message: keys under crossplane.io and its subdomains are reserved;
                        remove them
                      rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                  gateway:
                    description: Gateway routes to the API server from a Gateway that
                      many clusters share. The host needs Gateway API 1.5 or later.
                    properties:
                      hostname:
                        description: Hostname is the DNS name or IP that clients dial.
                          A DNS name is added to tlsSANs and given to external-dns.
                        maxLength: 260
                        pattern: ^\s*[-A-Za-z0-9.:]*\s*$
                        type: string
                      parentRef:
                        description: ParentRef names the Gateway. Its listener must
                          have protocol TLS and mode Passthrough, and allow routes
                          from this namespace.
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
                            description: SectionName is the name of the listener.
                              Unset, every listener that allows the route takes it.
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      port:
                        description: Port is the one that clients dial. Defaults to
                          443.
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                      profile:
                        description: Profile names a set of settings that the platform
                          team has fixed. What the profile sets cannot be set here.
                        maxLength: 32768
                        type: string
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
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: parentRef and hostname are required; set both, or pick
                        a profile
                      rule: has(self.profile) || (has(self.parentRef) && has(self.hostname))
                    - message: routeBy Hostname needs a DNS name; write one in hostname,
                        or route by ServiceName
                      rule: '!has(self.routeBy) || self.routeBy != ''Hostname'' ||
                        !has(self.hostname) || !isIP(self.hostname)'
                  ingress:
                    description: Ingress has k3k make an Ingress for each DNS name
                      in tlsSANs, which must have one. The first of them is the host
                      of the endpoint named ingress.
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
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancer:
                    description: LoadBalancer is the load balancer named default.
                      {} is valid. Without it, none is made.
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
                              description: Protocol is TCP, UDP or SCTP. Defaults
                                to TCP.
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
                          x-kubernetes-preserve-unknown-fields: true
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
                        description: Annotations of the Service. Changing one that
                          is known to choose the scheme, type, pool or subnet replaces
                          the load balancer.
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key must be a name with an optional DNS prefix,
                            such as example.com/key
                          rule: self.all(k, k.matches(r'(?i)^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$'))
                        - message: keys under crossplane.io and its subdomains are
                            reserved; remove them
                          rule: self.all(k, !k.matches(r'(?i)^([^/]*[.])?crossplane[.]io/'))
                      etcdPort:
                        description: EtcdPort, above 0, publishes etcd on that port.
                          Unlike in k3k, it is off by default.
                        format: int32
                        maximum: 65535
                        type: integer
                      externalAddress:
                        description: ExternalAddress is the host, or host:port, at
                          which clients reach the load balancer through NAT or another
                          balancer. It is used in the URL ahead of hostname and serverPort,
                          and added to tlsSANs. It is not given to external-dns.
                        maxLength: 270
                        pattern: ^\s*[-A-Za-z0-9.:\[\]]*\s*$
                        type: string
                      externalTrafficPolicy:
                        description: ExternalTrafficPolicy is Cluster or Local, as
                          on a Service.
                        enum:
                        - Cluster
                        - Local
                        type: string
                      hostname:
                        description: Hostname is used in the URL, added to tlsSANs
                          and given to external-dns. It keeps a downloaded kubeconfig
                          working when the address changes.
                        maxLength: 260
                        pattern: ^\s*(([A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.)*[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?\.?)?\s*$
                        type: string
                      ipFamilies:
                        description: IPFamilies lists IPv4, IPv6 or both, as on a
                          Service. Changing the first replaces the load balancer.
                        items:
                          description: IPFamily represents the IP Family (IPv4 or
                            IPv6). This type is used to express the family of an IP
                            expressed by a type (e.g. service.spec.ipFamilies).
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
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                          type: string
                        description: Labels of the Service.
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key must be a name with an optional DNS prefix,
                            such as example.com/key
                          rule: self.all(k, k.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                        - message: keys under crossplane.io and its subdomains are
                            reserved; remove them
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
                          the implementation reads it. Asking for another replaces
                          the load balancer.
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
                          - message: must be a network with no host bits, such as
                              10.0.0.0/24, or 10.0.0.1/32 for one address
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
                              once status and kubeconfig show the new one, such as
                              90s or 1h30m. Defaults to 15m.
                            maxLength: 32
                            pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                            type: string
                          revision:
                            description: Revision is any short string. Changing it
                              replaces the load balancer, for an edit that its cloud
                              ignores and that we do not know of. Removing it does
                              not.
                            maxLength: 63
                            type: string
                          strategy:
                            description: Strategy Overlap, the default, keeps the
                              old Service until the new one has taken over. Recreate
                              deletes the old one at once, with an outage.
                            enum:
                            - Overlap
                            - Recreate
                            type: string
                          warmupPeriod:
                            description: WarmupPeriod is how long the new Service
                              must have had its address before clients are sent to
                              it. There is no wait if the old one cannot serve. Defaults
                              to 30s.
                            maxLength: 32
                            pattern: ^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      serverPort:
                        description: ServerPort is the port on which the load balancer
                          serves the API. Defaults to 443.
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: serverPort and etcdPort must differ; change one
                      rule: '!has(self.serverPort) || !has(self.etcdPort) || self.serverPort
                        != self.etcdPort'
                    - message: an additional TCP port repeats serverPort or etcdPort;
                        choose another port
                      rule: '!has(self.additionalPorts) || self.additionalPorts.all(p,
                        p.?protocol.orValue(''TCP'') != ''TCP'' || (p.port != self.?serverPort.orValue(0)
                        && p.port != self.?etcdPort.orValue(0)))'
                    - message: two ipFamilies need ipFamilyPolicy PreferDualStack
                        or RequireDualStack
                      rule: '!has(self.ipFamilies) || size(self.ipFamilies) < 2 ||
                        !has(self.ipFamilyPolicy) || self.ipFamilyPolicy != ''SingleStack'''
                  nodePort:
                    description: NodePort has k3k open its own Service on the host's
                      nodes.
                    properties:
                      etcdPort:
                        description: EtcdPort is the node port for etcd.
                        format: int32
                        type: integer
                      externalAddress:
                        description: ExternalAddress is the host, or host:port, at
                          which clients reach the node port. It is used in the URL
                          and added to tlsSANs. Without it, there is no URL.
                        maxLength: 270
                        pattern: ^\s*[-A-Za-z0-9.:\[\]]*\s*$
                        type: string
                      serverPort:
                        description: ServerPort is the node port for the API server,
                          from 30000 to 32767.
                        format: int32
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  primary:
                    description: 'Primary names the endpoint that is status.url and
                      the kubeconfig''s current context: a load balancer, gateway,
                      node-port, ingress or in-cluster. Unset, it is the first load
                      balancer, else gateway, else node-port with an externalAddress,
                      else in-cluster. status.url keeps its current value until the
                      new endpoint works.'
                    maxLength: 63
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations:
                - message: k3k takes nodePort or ingress, not both; remove one
                  rule: '!(has(self.nodePort) && has(self.ingress))'
              hostUsers:
                description: HostUsers, when false, gives servers and agents a user
                  namespace of their own. Needs k3k v1.1.
                type: boolean
              kubeconfig:
                description: Kubeconfig holds settings of the kubeconfig Secret.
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
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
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
              mirrorHostNodes:
                description: MirrorHostNodes shows the host's nodes in the guest.
                type: boolean
              mode:
                description: Mode is shared (workloads run on the host's nodes), virtual
                  (on k3s agents in pods) or hcp (on outside workers). k3k defaults
                  to shared. Cannot be changed.
                enum:
                - shared
                - virtual
                - hcp
                type: string
              nodeSelector:
                additionalProperties:
                  maxLength: 32768
                  type: string
                description: NodeSelector picks the host nodes for servers and agents,
                  and in shared mode for workloads.
                maxProperties: 256
                type: object
              persistence:
                description: Persistence says where the cluster's data is kept. Cannot
                  be changed.
                properties:
                  storageClassName:
                    description: StorageClassName of the volumes.
                    maxLength: 32768
                    type: string
                  storageRequestSize:
                    anyOf:
                    - type: integer
                    - type: string
                    description: StorageRequestSize of each volume. k3k defaults to
                      2G.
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
                description: PodSecurityContext of the server and agent pods. Needs
                  k3k v1.2.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priorityClass:
                description: PriorityClass of servers and agents, and in shared mode
                  of workloads.
                maxLength: 32768
                type: string
              profile:
                description: Profile names a set of cluster settings and endpoints
                  that the platform team offers. A field that the profile sets cannot
                  be set here too.
                maxLength: 63
                type: string
              restartedAt:
                description: RestartedAt is any short string, such as the time. Changing
                  it restarts the servers, which adds new names to their certificate.
                  Removing it restarts nothing. It is refused on a running ephemeral
                  cluster, whose data a restart would wipe.
                maxLength: 63
                type: string
              runtimeClassName:
                description: RuntimeClassName of servers and agents. Needs k3k v1.1.
                maxLength: 32768
                type: string
              secretMounts:
                description: SecretMounts are Secrets to mount in the server and agent
                  pods.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              securityContext:
                description: SecurityContext of the server and agent containers. Needs
                  k3k v1.1.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              serverAffinity:
                description: ServerAffinity is the affinity of the server pods. Needs
                  k3k v1.1.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              serverArgs:
                description: ServerArgs are extra arguments for k3s server. An edit
                  restarts the servers.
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
                description: ServerResources holds each server's requests and limits,
                  as in a container. Needs k3k v1.1.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              servers:
                description: Servers is the number of control plane pods. k3k defaults
                  to 1.
                format: int32
                minimum: 1
                type: integer
              serviceCIDR:
                description: ServiceCIDR is the guest's Service network. Cannot be
                  changed.
                maxLength: 32768
                type: string
              sync:
                description: Sync chooses the kinds of object that k3k copies between
                  guest and host.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              tlsSANs:
                description: TLSSANs are extra names for the API server's certificate.
                  The endpoints' hostnames and addresses are added after them. k3s
                  serves a new name only once it has restarted.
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
            x-kubernetes-validations:
            - message: mode hcp with a load balancer or gateway needs expose.nodePort
                or expose.ingress too, because k3k points outside workers at its own
                Service; with nodePort, set its externalAddress
              rule: '!has(self.mode) || self.mode != ''hcp'' || !has(self.expose)
                || has(self.expose.nodePort) || has(self.expose.ingress) || !(has(self.expose.loadBalancer)
                || has(self.expose.gateway) || size(self.expose.?additionalLoadBalancers.orValue([]))
                > 0)'
            - fieldPath: .expose.loadBalancer
              message: outside virtual mode, additionalPorts can only target 6443,
                2379, 2381, 10257 or 10259; give an application its own LoadBalancer
                Service in the guest, which can share this address
              rule: self.?mode.orValue('virtual') == 'virtual' || !has(self.expose)
                || !has(self.expose.loadBalancer) || !has(self.expose.loadBalancer.additionalPorts)
                || self.expose.loadBalancer.additionalPorts.all(p, p.?targetPort.orValue(p.port)
                in [6443, 2379, 2381, 10257, 10259])
            - fieldPath: .expose.additionalLoadBalancers
              message: outside virtual mode, additionalPorts can only target 6443,
                2379, 2381, 10257 or 10259; give an application its own LoadBalancer
                Service in the guest, which can share this address
              rule: self.?mode.orValue('virtual') == 'virtual' || !has(self.expose)
                || !has(self.expose.additionalLoadBalancers) || self.expose.additionalLoadBalancers.all(l,
                !has(l.additionalPorts) || l.additionalPorts.all(p, p.?targetPort.orValue(p.port)
                in [6443, 2379, 2381, 10257, 10259]))
          status:
            description: Status tells where the cluster can be reached.
            properties:
              clusterCreatedAt:
                description: ClusterCreatedAt is when the k3k Cluster was made. It
                  changes only if the Cluster is deleted and made again, or is restored
                  from a backup.
                format: date-time
                type: string
              deletionPolicy:
                default: Delete
                description: DeletionPolicy is Retain once every composed object is
                  seen to be kept when the VirtualCluster is deleted. Otherwise it
                  is Delete.
                enum:
                - Delete
                - Retain
                type: string
              endpoints:
                description: 'Endpoints has an entry per endpoint: the one that expose.primary
                  names, the load balancer default, the other load balancers by name,
                  and then the rest.'
                items:
                  description: An Endpoint describes an endpoint. For a load balancer,
                    it tells of the Service that serves now.
                  properties:
                    addresses:
                      description: Addresses are that Service's IP addresses and DNS
                        names, sorted.
                      items:
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    loadBalancerClass:
                      description: LoadBalancerClass is that Service's class, whoever
                        wrote it.
                      type: string
                    name:
                      description: Name of the load balancer, or gateway, ingress
                        or node-port.
                      type: string
                    phase:
                      description: Phase is Pending until it can serve, Replacing
                        until a new Service or target has taken over, Draining while
                        the old one is kept for its last clients, and otherwise Ready.
                      enum:
                      - Pending
                      - Ready
                      - Replacing
                      - Draining
                      type: string
                    port:
                      description: Port is that Service's port for the API server,
                        or the gateway's, the Ingress's or the node port.
                      format: int32
                      type: integer
                    serviceName:
                      description: ServiceName is the name of the Service that serves
                        now.
                      type: string
                    type:
                      description: 'Type of the endpoint: LoadBalancer, Gateway, Ingress
                        or NodePort.'
                      type: string
                    url:
                      description: URL of the API server through this endpoint.
                      type: string
                  required:
                  - name
                  - phase
                  - type
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              kubeconfigExpiresAt:
                description: KubeconfigExpiresAt is when the kubeconfig's client certificate
                  expires. The Secret is renewed well before; a downloaded copy is
                  not.
                format: date-time
                type: string
              kubeconfigSecretRef:
                description: KubeconfigSecretRef names the Secret and key that hold
                  the admin kubeconfig, in the VirtualCluster's namespace.
                properties:
                  key:
                    description: Key within the Secret.
                    type: string
                  name:
                    description: Name of the Secret.
                    type: string
                required:
                - key
                - name
                type: object
              observedGeneration:
                default: 0
                description: ObservedGeneration is the latest generation that is seen
                  to have applied to the Cluster. It lags after a refusal, so tools
                  that wait for it time out.
                format: int64
                type: integer
              servers:
                default: {}
                description: Servers counts the server pods. This field is empty,
                  and version is absent, unless the function observes the servers.
                properties:
                  desired:
                    description: Desired is how many servers there should be.
                    format: int32
                    type: integer
                  ready:
                    description: Ready is how many servers pass their readiness probe.
                    format: int32
                    type: integer
                  updated:
                    description: Updated is how many servers have the latest pod template,
                      ready or not.
                    format: int32
                    type: integer
                type: object
              url:
                description: URL of the API server, through the endpoint that expose.primary
                  chooses. While that endpoint does not work, it is the URL of another
                  endpoint that clients can use, or it is absent.
                type: string
              version:
                description: Version is the last version that all servers ran, as
                  the tag of their image. It changes when an upgrade has finished.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name cannot contain a dot; use a hyphen
          rule: '!self.metadata.name.contains(''.'')'
        - message: metadata.name cannot start with k3k-, which k3k uses for its own
            objects; drop the prefix
          rule: '!self.metadata.name.startsWith(''k3k-'')'
        - message: metadata.name cannot be system, which k3k reserves; choose another
            name
          rule: self.metadata.name != 'system'
        - fieldPath: .spec.mode
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?mode.hasValue() ? oldSelf.spec.?mode.hasValue() && self.spec.mode
            == oldSelf.spec.mode : !oldSelf.spec.?mode.hasValue()) || (has(oldSelf.status)
            && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.clusterCIDR
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?clusterCIDR.hasValue() ? oldSelf.spec.?clusterCIDR.hasValue()
            && self.spec.clusterCIDR == oldSelf.spec.clusterCIDR : !oldSelf.spec.?clusterCIDR.hasValue())
            || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.serviceCIDR
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?serviceCIDR.hasValue() ? oldSelf.spec.?serviceCIDR.hasValue()
            && self.spec.serviceCIDR == oldSelf.spec.serviceCIDR : !oldSelf.spec.?serviceCIDR.hasValue())
            || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.clusterDNS
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?clusterDNS.hasValue() ? oldSelf.spec.?clusterDNS.hasValue()
            && self.spec.clusterDNS == oldSelf.spec.clusterDNS : !oldSelf.spec.?clusterDNS.hasValue())
            || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.persistence.type
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?persistence.?type.hasValue() ? oldSelf.spec.?persistence.?type.hasValue()
            && self.spec.persistence.type == oldSelf.spec.persistence.type : !oldSelf.spec.?persistence.?type.hasValue())
            || (has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.persistence.storageClassName
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?persistence.?storageClassName.hasValue() ? oldSelf.spec.?persistence.?storageClassName.hasValue()
            && self.spec.persistence.storageClassName == oldSelf.spec.persistence.storageClassName
            : !oldSelf.spec.?persistence.?storageClassName.hasValue()) || (has(oldSelf.status)
            && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
        - fieldPath: .spec.persistence.storageRequestSize
          message: k3k cannot change this, so it cannot be edited, added or removed;
            put it back, or make a new VirtualCluster
          rule: '(self.spec.?persistence.?storageRequestSize.hasValue() ? oldSelf.spec.?persistence.?storageRequestSize.hasValue()
            && self.spec.persistence.storageRequestSize == oldSelf.spec.persistence.storageRequestSize
            : !oldSelf.spec.?persistence.?storageRequestSize.hasValue()) || (has(oldSelf.status)
            && has(oldSelf.status.conditions) && oldSelf.status.conditions.exists(c,
            c.type == ''SpecValid'' && c.status == ''False''))'
    served: true
