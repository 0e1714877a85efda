# GKE's legacy internal and external classes, side by side. status.url is the
# internal one, and the kubeconfig has a context for each.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    loadBalancer:
      loadBalancerClass: networking.gke.io/l4-regional-internal-legacy
    additionalLoadBalancers:
    - name: public
      loadBalancerClass: networking.gke.io/l4-regional-external-legacy
      serverPort: 8888
      loadBalancerSourceRanges:
      - 198.51.100.0/24
      allocateLoadBalancerNodePorts: false
