# On AWS there is one class, and an annotation chooses the scheme.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtualcluster-aws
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
          loadBalancerClass: service.k8s.aws/nlb
          annotations:
            service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip
      profiles:
      - name: internal
        loadBalancer:
          annotations:
            service.beta.kubernetes.io/aws-load-balancer-scheme: internal
      - name: public
        loadBalancer:
          annotations:
            service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing
