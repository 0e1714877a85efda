{{- /* Kept, since the guests that it limits stay. An empty list allows no class, so only the key tells. */}}
{{- $values := .Values.admission.guestServices | default dict }}
{{- if hasKey $values "allowedClasses" }}
{{- range include "virtualcluster.read" (list . "guest-services.yaml") | fromJsonArray }}
{{- with .spec.variables }}
  {{- /* JSON's list of strings is CEL's too. The call gives an empty list its type. */}}
  {{- $_ := set (first .) "expression" (printf "%s.map(class, string(class))" (toJson $values.allowedClasses)) }}
{{- end }}
---
{{ include "virtualcluster.kept" . }}
{{- end }}
{{- end }}
