{{- $values := .Values.function }}
{{- $config := .Files.Get "files/runtime-config.yaml" | fromYaml }}
{{- $deployment := $config.spec.deploymentTemplate.spec }}
{{- $container := first $deployment.template.spec.containers }}
{{- $_ := mergeOverwrite $container $values.container }}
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
