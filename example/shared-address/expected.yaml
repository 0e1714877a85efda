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
      example.com/blue, port 8888) does not exist yet. If this lasts, see the Synced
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
    port: 8888
    serviceName: vc-test-cluster-default-9e2f7dd6c0
    type: LoadBalancer
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{"mode":"shared"},"LoadBalancers":[{"Name":"default","Settings":{"class":"example.com/blue","ports":[{"name":"k3s-server-port","port":8888,"targetPort":6443,"protocol":"TCP"}],"annotations":{"metallb.io/allow-shared-ip":"testing-test-cluster"}},"Strategy":"Overlap","WarmupPeriod":30000000000,"DrainPeriod":900000000000}],"DeletionPolicy":"Delete"},"spec":{"expose":{"loadBalancer":{"annotations":{"metallb.io/allow-shared-ip":"testing-test-cluster"},"loadBalancerClass":"example.com/blue","serverPort":8888}},"mode":"shared"}}'
    virtualcluster.fn.crossplane.io/record-sha256: 9c784e1ab6b1d4a8a4e640a24aefd13a0637f66409b1de8e0b2ed7b065c94fde
    virtualcluster.fn.crossplane.io/spec-sha256: d0b4ddf159b1586f6bcda51ad0045ac5c04976c3a3c17a3916226ae8c5cb3c69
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
  mode: shared
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/service/default/9e2f7dd6c0
    metallb.io/allow-shared-ip: testing-test-cluster
    virtualcluster.fn.crossplane.io/applied: '{"class":"example.com/blue","ports":[{"name":"k3s-server-port","port":8888,"targetPort":6443,"protocol":"TCP"}],"annotations":{"metallb.io/allow-shared-ip":"testing-test-cluster"}}'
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
    port: 8888
    protocol: TCP
    targetPort: 6443
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
