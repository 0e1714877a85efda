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
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{},"LoadBalancers":null,"DeletionPolicy":"Delete","Gateway":{"Parent":{"namespace":"gateways","name":"shared","sectionName":"kube"},"Host":"k8s.example.com","Port":443,"RouteBy":"ServiceName"}},"spec":{"expose":{"gateway":{"hostname":"k8s.example.com","parentRef":{"name":"shared","namespace":"gateways","sectionName":"kube"}}}}}'
    virtualcluster.fn.crossplane.io/record-sha256: df71e40d40793d00ba43d950ea6d75aca16a107a503677b559e0d6ac0f652504
    virtualcluster.fn.crossplane.io/spec-sha256: c4055f239c69c2a25b1e50f9dcda12d3bbd9dca4f490560a68c5fe273bc24448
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
  - k8s.example.com
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/gateway
    external-dns.alpha.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.alpha.kubernetes.io/hostname: k8s.example.com
    external-dns.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.kubernetes.io/hostname: k8s.example.com
    virtualcluster.fn.crossplane.io/attachments: '[{"parentRef":{"namespace":"gateways","name":"shared","sectionName":"kube"},"host":"k8s.example.com","serverName":"k3k-test-cluster-service.testing"}]'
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
  - k3k-test-cluster-service.testing
  parentRefs:
  - name: shared
    namespace: gateways
    sectionName: kube
  rules:
  - backendRefs:
    - name: k3k-test-cluster-service
      port: 443
