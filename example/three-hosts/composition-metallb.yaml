# On bare metal, each of two MetalLBs has the class that its --lb-class names.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtualcluster-metallb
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
      - name: internal
        loadBalancer:
          loadBalancerClass: example.com/blue
      - name: public
        loadBalancer:
          loadBalancerClass: example.com/green
