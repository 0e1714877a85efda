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
      name: vc-test-cluster-default-22a71c5f90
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
    message: 'Load balancer default: Service vc-test-cluster-default-22a71c5f90 (class
      service.k8s.aws/nlb, port 443) does not exist yet. If this lasts, see the Synced
      condition and the VirtualCluster''s events. This class needs the AWS Load Balancer
      Controller or EKS Auto Mode, and subnets that are tagged for it.'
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
    message: 'Unready resources: virtualcluster/cluster, virtualcluster/service/default/22a71c5f90'
    reason: Creating
    status: "False"
    type: Ready
  deletionPolicy: Delete
  endpoints:
  - loadBalancerClass: service.k8s.aws/nlb
    name: default
    phase: Pending
    port: 443
    serviceName: vc-test-cluster-default-22a71c5f90
    type: LoadBalancer
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/record: '{"namespace":"testing","name":"test-cluster","blueprint":{"Cluster":{},"LoadBalancers":[{"Name":"default","Settings":{"class":"service.k8s.aws/nlb","ports":[{"name":"k3s-server-port","port":443,"targetPort":6443,"protocol":"TCP"}],"annotations":{"service.beta.kubernetes.io/aws-load-balancer-nlb-target-type":"ip","service.beta.kubernetes.io/aws-load-balancer-scheme":"internal"}},"Strategy":"Overlap","WarmupPeriod":30000000000,"DrainPeriod":900000000000}],"DeletionPolicy":"Delete"},"spec":{"expose":{"loadBalancer":{"profile":"internal"}}}}'
    virtualcluster.fn.crossplane.io/record-sha256: 5dad5d775da81b64396bf7e8ddeea67d4801ea33016c68b4253de35f5ff536fb
    virtualcluster.fn.crossplane.io/spec-sha256: babb7e765ddb1b8bc5d259449ccb627a13237f41b47f2146f936899f6cd3cbb6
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
    crossplane.io/composition-resource-name: virtualcluster/service/default/22a71c5f90
    service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
    service.beta.kubernetes.io/aws-load-balancer-scheme: internal
    virtualcluster.fn.crossplane.io/applied: '{"class":"service.k8s.aws/nlb","ports":[{"name":"k3s-server-port","port":443,"targetPort":6443,"protocol":"TCP"}],"annotations":{"service.beta.kubernetes.io/aws-load-balancer-nlb-target-type":"ip","service.beta.kubernetes.io/aws-load-balancer-scheme":"internal"}}'
  labels:
    crossplane.io/composite: test-cluster
    virtualcluster.fn.crossplane.io/endpoint: default
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-default-22a71c5f90
  namespace: testing
  ownerReferences:
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: d92411ad-abd4-5765-ac7a-4f66672dea42
spec:
  loadBalancerClass: service.k8s.aws/nlb
  ports:
  - name: k3s-server-port
    port: 443
    protocol: TCP
    targetPort: 6443
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
