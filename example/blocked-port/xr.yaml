# The network blocks 443, so the API is on 8888. In virtual mode, an extra port can
# lead to one of the guest's node ports.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  mode: virtual
  version: v1.33.1+k3s1
  expose:
    loadBalancer:
      serverPort: 8888
      additionalPorts:
      - name: web
        port: 8080
        targetPort: 30080
