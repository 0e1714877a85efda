# The function's Input: defaults, profiles and policy. See docs/platform.md.
# With no policy, whoever may make a VirtualCluster can do all that a k3k Cluster can.
input: {}

function:
  # hack/package.sh puts in the registry being built for.
  repository: ghcr.io/functionvirtualcluster/function-virtualcluster
  # A tag or a digest. Empty, it is the chart's appVersion.
  version: ""
  # Empty, it is the name that Crossplane gives this repository as a dependency.
  name: ""
  # Names of Secrets in Crossplane's namespace.
  packagePullSecrets: []
  # These three are merged over the Deployment in package/cluster/runtime-config.yaml:
  # its spec, such as replicas; its pod's spec, such as tolerations; its container, such as resources.
  deployment: {}
  pod: {}
  container: {}

# Turn these off to keep your own XRD, or your own Composition named virtualcluster.
xrd:
  enabled: true
composition:
  enabled: true

# Adds VirtualClusters to Kubernetes' view, edit and admin roles. With aggregate
# false, the roles grant nothing until you bind them.
tenantRoles:
  aggregate: true

admission:
  # Whether no namespace's users may pick a Composition or pin a revision. With false,
  # that holds only in those labelled virtualcluster.fn.crossplane.io/tenant=true.
  allNamespaces: true
  # Limits the Services that k3k copies from a shared guest to the host. See docs/tenants.md.
  # With allowedClasses set, such a Service may be a LoadBalancer only with a class in that list,
  # where "" is the host's default class. It may not be a NodePort, or have externalIPs.
  guestServices: {}

# See docs/alerts.md.
alerts:
  # A PrometheusRule and a PodMonitor, which need the Prometheus Operator's CRDs.
  enabled: false
  # Labels by which your Prometheus selects them.
  labels: {}
  # Where the function's pods run.
  crossplaneNamespace: crossplane-system
  # With both set, the chart makes a ConfigMap for kube-state-metrics, and lets it read VirtualClusters.
  kubeStateMetrics:
    namespace: ""
    serviceAccount: ""
