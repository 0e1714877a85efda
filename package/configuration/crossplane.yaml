apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-virtualcluster
  annotations:
    meta.crossplane.io/maintainer: The function-virtualcluster maintainers
    meta.crossplane.io/source: github.com/functionvirtualcluster/function-virtualcluster
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: The VirtualCluster API, a k3k virtual cluster behind load balancers of any class and port.
    meta.crossplane.io/readme: |
      Defines VirtualCluster and its default Composition, and installs
      function-virtualcluster. The host needs k3k. A package cannot carry RBAC, so
      also apply package/cluster/rbac.yaml from the source repository.
spec:
  crossplane:
    version: ">=v2.0.0-0"
  # hack/package.sh puts in the registry and the version being built.
  dependsOn:
  - apiVersion: pkg.crossplane.io/v1
    kind: Function
    package: ghcr.io/functionvirtualcluster/function-virtualcluster
    version: ">=v0.0.0-dev"
