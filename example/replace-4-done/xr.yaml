# The drain period is over, so the old Service is left out, and Crossplane deletes it.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  mode: shared
  tlsSANs:
  - api.example.com
  expose:
    loadBalancer:
      loadBalancerClass: example.com/green
      serverPort: 8888
      loadBalancerSourceRanges:
      - 198.51.100.0/24
status:
  endpoints:
  - addresses:
    - 203.0.113.200
    loadBalancerClass: example.com/green
    name: default
    phase: Draining
    port: 8888
    serviceName: vc-test-cluster-default-59c2ae7059
    type: LoadBalancer
    url: https://203.0.113.200:8888
  kubeconfigExpiresAt: '2126-12-01T14:19:19Z'
  kubeconfigSecretRef:
    key: value
    name: test-cluster-kubeconfig
  url: https://203.0.113.200:8888
