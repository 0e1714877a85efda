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
      name: vc-test-cluster-default-6b5d0cc5fc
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
    message: 'Load balancer default: Service vc-test-cluster-default-6b5d0cc5fc (no
      class, port 8888) does not exist yet. If this lasts, see the Synced condition
      and the VirtualCluster''s events. With no class it needs the host''s default
      controller. On k3s, each port must also be free on a node, and Traefik holds
      443.'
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
    message: 'Unready resources: virtualcluster/cluster, virtualcluster/service/default/6b5d0cc5fc'
    reason: Creating
    status: "False"
    type: Ready
  deletionPolicy: Delete
  endpoints:
  - name: default
    phase: Pending
    port: 8888
    serviceName: vc-test-cluster-default-6b5d0cc5fc
    type: LoadBalancer
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{"mode":"virtual","version":"v1.33.1+k3s1"},"LoadBalancers":[{"Name":"default","Settings":{"ports":[{"name":"k3s-server-port","port":8888,"targetPort":6443,"protocol":"TCP"},{"name":"web","port":8080,"targetPort":30080,"protocol":"TCP"}]},"Strategy":"Overlap","WarmupPeriod":30000000000,"DrainPeriod":900000000000}],"DeletionPolicy":"Delete"},"spec":{"expose":{"loadBalancer":{"additionalPorts":[{"name":"web","port":8080,"targetPort":30080}],"serverPort":8888}},"mode":"virtual","version":"v1.33.1+k3s1"}}'
    virtualcluster.fn.crossplane.io/record-sha256: 0198c438396cb49fa8bc37e54696dc0cb5c1eca4894ed7c08dbf071c71acc4a1
    virtualcluster.fn.crossplane.io/spec-sha256: 6223ef36cb7e3ffaa79d622c54fbcac1d0fc0dd4985b489515947fd4176c201c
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
  mode: virtual
  version: v1.33.1-k3s1
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/service/default/6b5d0cc5fc
    virtualcluster.fn.crossplane.io/applied: '{"ports":[{"name":"k3s-server-port","port":8888,"targetPort":6443,"protocol":"TCP"},{"name":"web","port":8080,"targetPort":30080,"protocol":"TCP"}]}'
  labels:
    crossplane.io/composite: test-cluster
    virtualcluster.fn.crossplane.io/endpoint: default
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-default-6b5d0cc5fc
  namespace: testing
  ownerReferences:
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: d92411ad-abd4-5765-ac7a-4f66672dea42
spec:
  ports:
  - name: k3s-server-port
    port: 8888
    protocol: TCP
    targetPort: 6443
  - name: web
    port: 8080
    protocol: TCP
    targetPort: 30080
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
