{{/*
The annotations of an object that stays when the release is uninstalled, or when a value turns the object off.
Argo CD's pruning ignores Helm's annotation, and has an annotation of its own.
*/}}
{{- define "virtualcluster.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end -}}

{{/* Prints an object with the annotations that keep it. */}}
{{- define "virtualcluster.kept" -}}
{{- $_ := set .metadata "annotations" (include "virtualcluster.keep" . | fromYaml) -}}
{{- toYaml . -}}
{{- end -}}

{{/* The start of an admission policy, given its name. Policies are kept, because the clusters that they guard stay. */}}
{{- define "virtualcluster.policy" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ . }}
  annotations:
    {{- include "virtualcluster.keep" . | nindent 4 }}
spec:
  failurePolicy: Fail
{{- end -}}

{{/* The binding that turns an admission policy on, given the policy's name. */}}
{{- define "virtualcluster.binding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ . }}
  annotations:
    {{- include "virtualcluster.keep" . | nindent 4 }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end -}}

{{/* By default, the name that Crossplane gives a dependency, because Crossplane allows one Function of a repository. */}}
{{- define "virtualcluster.functionName" -}}
{{- $path := splitList "/" .Values.function.repository | rest | join "/" | trunc 63 -}}
{{- .Values.function.name | default ($path | replace "/" "-" | replace "." "-" | replace "_" "" | trimAll "-") -}}
{{- end -}}
