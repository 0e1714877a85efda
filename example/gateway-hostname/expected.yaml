---
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  crossplane:
    resourceRefs:
    - apiVersion: gateway.networking.k8s.io/v1
      kind: TLSRoute
      name: vc-test-cluster-gateway
    - apiVersion: k3k.io/v1beta1
      kind: Cluster
      name: test-cluster
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Valid
    status: "True"
    type: SpecValid
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: The k3k Cluster does not exist yet. If this lasts, see the Synced condition
      and the VirtualCluster's events.
    reason: Provisioning
    status: "False"
    type: ClusterReady
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Gateway: TLSRoute vc-test-cluster-gateway does not exist yet. If this
      lasts, see the Synced condition and the VirtualCluster''s events.'
    reason: Pending
    status: "False"
    type: EndpointsReady
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Waiting for k3k to write Secret k3k-test-cluster-kubeconfig, which it
      does once the servers are up.
    reason: Pending
    status: "False"
    type: KubeconfigReady
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: The edit has not applied to the Cluster yet. If this lasts, see the Synced
      condition and the VirtualCluster's events.
    reason: Progressing
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Progressing
    status: "False"
    type: Stalled
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Unready resources: virtualcluster/cluster, virtualcluster/gateway'
    reason: Creating
    status: "False"
    type: Ready
  deletionPolicy: Delete
  endpoints:
  - name: gateway
    phase: Pending
    port: 443
    type: Gateway
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/has-route: "true"
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{},"LoadBalancers":null,"DeletionPolicy":"Delete","Gateway":{"Parent":{"namespace":"gateways","name":"shared","sectionName":"wildcard"},"Host":"test-cluster.testing.k8s.example.com","Port":443,"RouteBy":"Hostname"}},"spec":{"expose":{"gateway":{"profile":"shared"}}}}'
    virtualcluster.fn.crossplane.io/record-sha256: e6ca9f336700a1753546f4484c72beb3463669c3ee3160885b44687fc4a39fb5
    virtualcluster.fn.crossplane.io/spec-sha256: 8c2fc476d36d4a87759d4de60146d083deda64c78dc7fa4e37902b8988efb0e3
  labels:
    crossplane.io/composite: test-cluster
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: test-cluster
  namespace: testing
  ownerReferences:
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: d92411ad-abd4-5765-ac7a-4f66672dea42
spec:
  tlsSANs:
  - test-cluster.testing.k8s.example.com
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/gateway
    external-dns.alpha.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.alpha.kubernetes.io/hostname: test-cluster.testing.k8s.example.com
    external-dns.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.kubernetes.io/hostname: test-cluster.testing.k8s.example.com
    virtualcluster.fn.crossplane.io/attachments: '[{"parentRef":{"namespace":"gateways","name":"shared","sectionName":"wildcard"},"host":"test-cluster.testing.k8s.example.com","serverName":"test-cluster.testing.k8s.example.com"}]'
  labels:
    crossplane.io/composite: test-cluster
    virtualcluster.fn.crossplane.io/endpoint: gateway
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-gateway
  namespace: testing
  ownerReferences:
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: d92411ad-abd4-5765-ac7a-4f66672dea42
spec:
  hostnames:
  - test-cluster.testing.k8s.example.com
  parentRefs:
  - name: shared
    namespace: gateways
    sectionName: wildcard
  rules:
  - backendRefs:
    - name: k3k-test-cluster-service
      port: 443
