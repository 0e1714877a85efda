apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtualcluster
spec:
  compositeTypeRef:
    apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    kind: VirtualCluster
  mode: Pipeline
  pipeline:
  - step: virtualcluster
    functionRef:
      # The chart puts in the name that it gives the Function.
      name: functionvirtualcluster-function-virtualcluster
