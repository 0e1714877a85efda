{{- /* Kept, since Crossplane watches Clusters for as long as the XRD exists. */}}
{{- range include "virtualcluster.read" (list . "cluster/rbac.yaml") | fromJsonArray }}
---
{{ include "virtualcluster.kept" . }}
{{- end }}
