apiVersion: v2
name: virtualcluster
description: The VirtualCluster API for Crossplane, a k3k cluster behind load balancers of any class and port.
type: application
# hack/package.sh puts in the version being built.
version: 0.0.0-dev
appVersion: v0.0.0-dev
kubeVersion: ">=1.30.0-0" # For ValidatingAdmissionPolicy.
sources:
- https://github.com/functionvirtualcluster/function-virtualcluster
annotations:
  licenses: Apache-2.0
