# The profile gives each cluster a DNS name of its own, under a wildcard listener.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    gateway:
      profile: shared
