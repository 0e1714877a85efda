{{- /* Kept, since every VirtualCluster and its data would go with it. */}}
{{- if .Values.xrd.enabled }}
{{- $xrd := include "virtualcluster.read" (list . "configuration/definition.yaml") | fromJsonArray | first }}
{{ include "virtualcluster.kept" $xrd }}
{{- end }}
