# Has kube-state-metrics report each VirtualCluster. The alerts in rules.yaml read these
# series, and so go on working while the function is down.
kind: CustomResourceStateMetrics
spec:
  resources:
  - groupVersionKind:
      group: virtualcluster.fn.crossplane.io
      version: v1alpha1
      kind: VirtualCluster
    metricNamePrefix: virtualcluster
    errorLogV: 4 # A new XR has no status, which is no error.
    labelsFromPath:
      namespace: [metadata, namespace]
      name: [metadata, name]
    metrics:
    # The one series that an XR with no status has.
    - name: created_timestamp_seconds
      help: When the VirtualCluster was made.
      each:
        type: Gauge
        gauge:
          path: [metadata, creationTimestamp]
    - name: status_condition
      help: 1 if the condition is True, and 0 if it is False or Unknown.
      each:
        type: Gauge
        gauge:
          path: [status, conditions]
          valueFrom: [status]
          labelsFromPath:
            type: [type]
            reason: [reason]
    - name: kubeconfig_expiry_timestamp_seconds
      help: When the client certificate in the kubeconfig Secret expires.
      each:
        type: Gauge
        gauge:
          path: [status, kubeconfigExpiresAt]
    - name: version_info
      help: The last version that all servers ran, as a label.
      each:
        type: Info
        info:
          labelsFromPath:
            version: [status, version]
    - name: servers_desired
      help: How many servers there should be.
      each:
        type: Gauge
        gauge:
          path: [status, servers, desired]
    - name: servers_ready
      help: How many servers are ready.
      each:
        type: Gauge
        gauge:
          path: [status, servers, ready]
    - name: servers_updated
      help: How many servers run the present spec.
      each:
        type: Gauge
        gauge:
          path: [status, servers, updated]
