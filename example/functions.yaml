# For crossplane render, which calls the function that you serve with --insecure.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: functionvirtualcluster-function-virtualcluster
  annotations:
    render.crossplane.io/runtime: Development
spec:
  package: ghcr.io/functionvirtualcluster/function-virtualcluster:v0.1.0
