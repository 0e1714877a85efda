# Ours gets this. It resolves to the load balancer in request.json.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: Input
defaults:
  loadBalancer:
    profile: internal
profiles:
- name: internal
  loadBalancer:
    replacement: {strategy: Overlap, drainPeriod: 30m}
- name: public
  loadBalancer:
    loadBalancerClass: example.com/green
    hostname: "{name}.{namespace}.k8s.example.com"
    loadBalancerSourceRanges: [198.51.100.0/24]
policy:
  requireProfile: true
  allowedClasses: [example.com/*]
  forbiddenPorts: [80, 443]
  maxLoadBalancers: 2
