# A locked-down platform. Its name makes it the XRD's default, in place of the
# chart's Composition: see docs/platform.md.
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
      defaults:
        cluster:
          servers: 3
          persistence:
            storageClassName: standard
        loadBalancer:
          profile: internal
          serverPort: 8888
          loadBalancerSourceRanges: [10.0.0.0/8] # A tenant may narrow these.
      profiles:
      - name: internal
        loadBalancer:
          loadBalancerClass: example.com/blue
          hostname: "{name}.{namespace}.k8s.example.com"
          allocateLoadBalancerNodePorts: false # Node ports bypass source ranges.
      policy:
        requireProfile: true
        allowedClasses: [example.com/*]
        forbiddenPorts: [80, 443]
        allowedSourceRanges: [10.0.0.0/8]
        maxLoadBalancers: 1
        allowedLabels: [example.com/cost-centre]
