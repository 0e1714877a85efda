---
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  crossplane:
    resourceRefs:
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
    message: 'Ingress: The Cluster does not ask k3k for an Ingress with the host test-cluster.example.com
      yet. If this lasts, see the Synced condition and the VirtualCluster''s events.'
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
    message: 'Unready resources: virtualcluster/cluster'
    reason: Creating
    status: "False"
    type: Ready
  deletionPolicy: Delete
  endpoints:
  - name: ingress
    phase: Pending
    port: 443
    type: Ingress
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{"expose":{"ingress":{"annotations":{"nginx.ingress.kubernetes.io/ssl-passthrough":"true"},"ingressClassName":"nginx"}},"tlsSANs":["test-cluster.example.com"]},"LoadBalancers":null,"DeletionPolicy":"Delete","Primary":"ingress"},"spec":{"expose":{"ingress":{"annotations":{"nginx.ingress.kubernetes.io/ssl-passthrough":"true"},"ingressClassName":"nginx"},"primary":"ingress"},"tlsSANs":["test-cluster.example.com"]}}'
    virtualcluster.fn.crossplane.io/record-sha256: fc0eebc71780da72059ded91883393df93db420724924bb58d1a6ce8cffdc00f
    virtualcluster.fn.crossplane.io/spec-sha256: 826199a71e0620426416006c0df0c7254e648b5aec3eba35d6c763d4d95492f1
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
  expose:
    ingress:
      annotations:
        nginx.ingress.kubernetes.io/ssl-passthrough: "true"
      ingressClassName: nginx
  tlsSANs:
  - test-cluster.example.com
