# The user names no port, and gets the site's 8888. Asking for 80 or 443 is refused.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    loadBalancer: {}
