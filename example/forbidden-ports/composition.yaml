# A site where 80 and 443 are forbidden. The built-in 443 counts, so the default
# must be another port.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtualcluster-site
spec:
  compositeTypeRef:
    apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    kind: VirtualCluster
  mode: Pipeline
  pipeline:
  - step: virtualcluster
    functionRef:
      name: functionvirtualcluster-function-virtualcluster
    input:
      apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
      kind: Input
      defaults:
        loadBalancer:
          serverPort: 8888
      policy:
        forbiddenPorts: [80, 443]
        allowedModes: [shared, virtual]
