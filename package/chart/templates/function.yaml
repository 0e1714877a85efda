{{- $values := .Values.function }}
{{- $config := include "virtualcluster.read" (list . "cluster/runtime-config.yaml") | fromJsonArray | first }}
{{- $deployment := $config.spec.deploymentTemplate.spec }}
{{- $container := first $deployment.template.spec.containers }}
{{- $ourEnv := $container.env }}
{{- $_ := mergeOverwrite $container (omit $values.container "env") }}
{{- /* A merge would replace the list. Our variables follow the user's, unless the user sets the same name. */}}
{{- $env := $values.container.env | default list }}
{{- range $ours := $ourEnv }}
{{- $isSet := false }}
{{- range $env }}{{ if eq .name $ours.name }}{{ $isSet = true }}{{ end }}{{ end }}
{{- if not $isSet }}{{ $env = append $env $ours }}{{ end }}
{{- end }}
{{- $_ := set $container "env" $env }}
{{- $_ := mergeOverwrite $deployment.template.spec $values.pod }}
{{- $_ := mergeOverwrite $deployment $values.deployment }}
{{ toYaml $config }}
---
{{- $version := $values.version | default .Chart.AppVersion }}
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: {{ include "virtualcluster.functionName" . | quote }}
spec:
  package: {{ printf "%s%s%s" $values.repository (contains ":" $version | ternary "@" ":") $version | quote }}
  runtimeConfigRef:
    name: {{ $config.metadata.name }}
  {{- with $values.packagePullSecrets }}
  packagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
  {{- end }}
