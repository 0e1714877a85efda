apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-virtualcluster
  annotations:
    meta.crossplane.io/maintainer: The function-virtualcluster maintainers
    meta.crossplane.io/source: github.com/functionvirtualcluster/function-virtualcluster
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Composes a k3k virtual cluster behind load balancers of any class and port.
    meta.crossplane.io/readme: |
      Reads a VirtualCluster and composes a k3k Cluster, the LoadBalancer Services
      in front of it, and a kubeconfig that works through them. Install it with
      its Helm chart, which also has the XRD, the Composition and the admission policies.
spec:
  capabilities:
  - composition
  crossplane:
    version: ">=v2.0.0-0"
