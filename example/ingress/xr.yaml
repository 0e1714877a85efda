# k3k makes the Ingress. Its controller must pass TLS through, as this annotation asks.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  tlsSANs:
  - test-cluster.example.com
  expose:
    primary: ingress
    ingress:
      ingressClassName: nginx
      annotations:
        nginx.ingress.kubernetes.io/ssl-passthrough: "true"
