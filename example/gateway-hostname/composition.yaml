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
      name: functionvirtualcluster-function-virtualcluster
    input:
      apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
      kind: Input
      profiles:
      - name: shared
        gateway:
          parentRef: {namespace: gateways, name: shared, sectionName: wildcard}
          hostname: "{name}.{namespace}.k8s.example.com"
          routeBy: Hostname
      policy:
        requireProfile: true
