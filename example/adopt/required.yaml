# A Cluster that someone made by hand, with k3k's own load balancer.
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  name: legacy
  namespace: testing
spec:
  mode: shared
  servers: 3
  tlsSANs:
  - legacy.example.com
  expose:
    loadBalancer: {}
status:
  phase: Ready
