# The host runs two load balancer implementations. The class picks one of them.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  mode: shared
  expose:
    loadBalancer:
      loadBalancerClass: example.com/blue
      serverPort: 8888
