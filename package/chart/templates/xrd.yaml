{{- /* Kept, since every VirtualCluster and its data would go with it. */}}
{{- if .Values.xrd.enabled }}
{{- $xrd := .Files.Get "files/definition.yaml" | fromYaml }}
{{ include "virtualcluster.kept" $xrd }}
{{- end }}
