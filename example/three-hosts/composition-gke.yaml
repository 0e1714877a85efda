# On GKE, the class alone chooses the scheme.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtualcluster-gke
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
          loadBalancerClass: networking.gke.io/l4-regional-internal-legacy
      - name: public
        loadBalancer:
          loadBalancerClass: networking.gke.io/l4-regional-external-legacy
