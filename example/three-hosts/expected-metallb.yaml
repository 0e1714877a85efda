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
    - apiVersion: v1
      kind: Service
      name: vc-test-cluster-default-9e2f7dd6c0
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
    message: 'Load balancer default: Service vc-test-cluster-default-9e2f7dd6c0 (class
      example.com/blue, port 443) does not exist yet. If this lasts, see the Synced
      condition and the VirtualCluster''s events.'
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
    message: 'Unready resources: virtualcluster/cluster, virtualcluster/service/default/9e2f7dd6c0'
    reason: Creating
    status: "False"
    type: Ready
  deletionPolicy: Delete
  endpoints:
  - loadBalancerClass: example.com/blue
    name: default
    phase: Pending
    port: 443
    serviceName: vc-test-cluster-default-9e2f7dd6c0
    type: LoadBalancer
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{},"LoadBalancers":[{"Name":"default","Settings":{"class":"example.com/blue","ports":[{"name":"k3s-server-port","port":443,"targetPort":6443,"protocol":"TCP"}]},"Strategy":"Overlap","WarmupPeriod":30000000000,"DrainPeriod":900000000000}],"DeletionPolicy":"Delete"},"spec":{"expose":{"loadBalancer":{"profile":"internal"}}}}'
    virtualcluster.fn.crossplane.io/record-sha256: 184e0d6d6c6e01a79fe711b68f02890a5e5243aee8bbf81144403b867bc808d1
    virtualcluster.fn.crossplane.io/spec-sha256: 0e9f3c220bbd13d60076a5d060189b1a6e52b1f5d1a7efd31a071d93620abbd2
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
spec: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/service/default/9e2f7dd6c0
    virtualcluster.fn.crossplane.io/applied: '{"class":"example.com/blue","ports":[{"name":"k3s-server-port","port":443,"targetPort":6443,"protocol":"TCP"}]}'
  labels:
    crossplane.io/composite: test-cluster
    virtualcluster.fn.crossplane.io/endpoint: default
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-default-9e2f7dd6c0
  namespace: testing
  ownerReferences:
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: d92411ad-abd4-5765-ac7a-4f66672dea42
spec:
  loadBalancerClass: example.com/blue
  ports:
  - name: k3s-server-port
    port: 443
    protocol: TCP
    targetPort: 6443
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
