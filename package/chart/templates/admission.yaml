{{- /* Kept, since the clusters that they guard stay. */}}
{{- range $file := list "cluster/admission-policy.yaml" "cluster/deletion-guard.yaml" "cluster/xrd-guard.yaml" }}
{{- range include "virtualcluster.read" (list $ $file) | fromJsonArray }}
{{- if and $.Values.admission.allNamespaces (eq (.spec.policyName | default "") "virtualcluster-composition") }}
  {{- $_ := set .spec.matchResources "namespaceSelector" dict }}
{{- end }}
---
{{ include "virtualcluster.kept" . }}
{{- end }}
{{- end }}
