# In shared mode no application listens on the server pods, so an additional port
# cannot reach one. Its own Service, in guest-service.yaml, shares this address.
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
      annotations:
        metallb.io/allow-shared-ip: testing-test-cluster
