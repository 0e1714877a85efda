# A router forwards 198.51.100.9:6443 to the load balancer. A fixed IP keeps that rule true.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    loadBalancer:
      loadBalancerClass: example.com/blue
      loadBalancerIP: 10.0.8.7
      externalAddress: 198.51.100.9:6443
