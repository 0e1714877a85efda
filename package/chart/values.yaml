# The function's Input: defaults, profiles and policy. See docs/platform.md.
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
  # These three are merged over the Deployment in files/runtime-config.yaml:
  # its spec, such as replicas; its pod's spec, such as tolerations; its container, such as resources.
  deployment: {}
  pod: {}
  container: {}

# Turn these off to keep your own XRD, or your own Composition named virtualcluster.
xrd:
  enabled: true
composition:
  enabled: true

tenantRoles:
  # Whether Kubernetes' edit and admin roles may write VirtualClusters. Those roles can act as k3k's
  # agent, so bind function-virtualcluster:owner instead. See docs/security.md.
  aggregate: false

admission:
  # Whether no namespace's users may pick a Composition, pin a revision or stop reconciles. With
  # false, that holds only in those labelled virtualcluster.fn.crossplane.io/tenant=true.
  allNamespaces: true
  # The name under which Crossplane calls the API server.
  crossplaneUser: system:serviceaccount:crossplane-system:crossplane
  # Limits the Services that k3k copies from a shared guest to the host. See docs/tenants.md.
  # With allowedClasses set, such a Service may be a LoadBalancer only with a class in that list,
  # where "" is the host's default class, and it may not be a NodePort.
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
