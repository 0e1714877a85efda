# The same XR runs on every host whose Composition defines its profile.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    loadBalancer:
      profile: internal
