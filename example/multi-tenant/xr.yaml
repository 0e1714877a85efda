# All that a tenant needs to write. The Composition decides the rest.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: ci
  namespace: team-a
spec:
  expose:
    loadBalancer:
      labels:
        example.com/cost-centre: payments
