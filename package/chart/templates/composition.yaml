{{- /* Kept, since its revisions would go with it, and a VirtualCluster may be pinned to one. */}}
{{- if .Values.composition.enabled }}
{{- $composition := .Files.Get "files/composition.yaml" | fromYaml }}
{{- $step := first $composition.spec.pipeline }}
{{- $_ := set $step.functionRef "name" (include "virtualcluster.functionName" .) }}
{{- with .Values.input }}
  {{- $input := deepCopy . }}
  {{- $_ := set $input "apiVersion" $composition.spec.compositeTypeRef.apiVersion }}
  {{- $_ := set $input "kind" "Input" }}
  {{- $_ := set $step "input" $input }}
{{- end }}
{{ include "virtualcluster.kept" $composition }}
{{- else if .Values.input }}
{{- fail "input has no effect while composition.enabled is false; move it to your own Composition" }}
{{- end }}
