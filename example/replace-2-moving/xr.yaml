# The new Service has had an address for the warm-up period, so the URL and the
# kubeconfig move to it.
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
    - 203.0.113.7
    loadBalancerClass: example.com/blue
    name: default
    phase: Replacing
    port: 8888
    serviceName: vc-test-cluster-default-9e2f7dd6c0
    type: LoadBalancer
    url: https://203.0.113.7:8888
  kubeconfigExpiresAt: '2126-12-01T14:19:19Z'
  kubeconfigSecretRef:
    key: value
    name: test-cluster-kubeconfig
  url: https://203.0.113.7:8888
