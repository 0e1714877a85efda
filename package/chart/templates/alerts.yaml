{{- if .Values.alerts.enabled }}
{{- $config := .Files.Get "files/runtime-config.yaml" | fromYaml }}
{{- $metadata := dict "name" "function-virtualcluster" "namespace" .Release.Namespace "labels" .Values.alerts.labels }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  {{- .Files.Get "files/monitoring/rules.yaml" | nindent 2 }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  namespaceSelector:
    matchNames: [{{ quote .Values.alerts.crossplaneNamespace }}]
  selector:
    matchLabels:
      {{- toYaml $config.spec.deploymentTemplate.spec.template.metadata.labels | nindent 6 }}
  podMetricsEndpoints:
  - port: metrics
{{- end }}
