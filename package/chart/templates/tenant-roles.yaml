{{- range include "virtualcluster.read" (list . "cluster/tenant-roles.yaml") | fromJsonArray }}
{{- if not $.Values.tenantRoles.aggregate }}
  {{- $_ := unset .metadata "labels" }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
