# Clients dial a node. The URL gets the node port that Kubernetes gives k3k's Service.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    nodePort:
      externalAddress: node1.example.com
