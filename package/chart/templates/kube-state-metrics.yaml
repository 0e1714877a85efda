{{- with .Values.alerts.kubeStateMetrics }}
{{- if or .namespace .serviceAccount }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: virtualcluster-metrics
  namespace: {{ required "set alerts.kubeStateMetrics.namespace too" .namespace | quote }}
data:
  config.yaml: |
    {{- $.Files.Get "files/monitoring/kube-state-metrics.yaml" | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-virtualcluster:metrics
rules:
- apiGroups: [virtualcluster.fn.crossplane.io]
  resources: [virtualclusters]
  verbs: [list, watch]
# kube-state-metrics finds the kinds in its configuration among the CRDs.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: function-virtualcluster:metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: function-virtualcluster:metrics
subjects:
- kind: ServiceAccount
  name: {{ required "set alerts.kubeStateMetrics.serviceAccount too" .serviceAccount | quote }}
  namespace: {{ quote .namespace }}
{{- end }}
{{- end }}
