# Takes over the k3k Cluster in required.yaml. The spec repeats its values.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: legacy
  namespace: testing
  annotations:
    virtualcluster.fn.crossplane.io/adopt: "true"
spec:
  mode: shared
  servers: 3
  tlsSANs:
  - legacy.example.com
  expose:
    loadBalancer:
      loadBalancerClass: example.com/blue
