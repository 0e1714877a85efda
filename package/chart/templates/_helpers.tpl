{{/*
The manifests under files/ are links to those that work without Helm. The
templates read them, and change only what the values say.
*/}}

{{/* The objects in a file, as a JSON list. Takes the root context and a path under files/. */}}
{{- define "virtualcluster.read" -}}
{{- $root := index . 0 -}}
{{- $path := printf "files/%s" (index . 1) -}}
{{- $missing := printf "%s is missing: this copy of the chart has lost its links; use the one from make package" $path -}}
{{- $objects := list -}}
{{- range splitList "\n---\n" ($root.Files.Get $path | required $missing) -}}
  {{- $object := fromYaml . -}}
  {{- with $object.Error }}{{ fail (printf "%s: %s" $path .) }}{{ end -}}
  {{- $objects = append $objects $object -}}
{{- end -}}
{{- toJson $objects -}}
{{- end -}}

{{/*
Prints an object that stays when the release is uninstalled, or when a value turns the object off.
Argo CD's pruning ignores Helm's annotation, and has an annotation of its own.
*/}}
{{- define "virtualcluster.kept" -}}
{{- $annotations := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" -}}
{{- $_ := merge .metadata (dict "annotations" $annotations) -}}
{{- toYaml . -}}
{{- end -}}

{{/*
By default, the name that Crossplane gives a dependency. The chart can then take over
the Function that the Configuration brought: Crossplane allows only one of a repository.
*/}}
{{- define "virtualcluster.functionName" -}}
{{- $path := splitList "/" .Values.function.repository | rest | join "/" | trunc 63 -}}
{{- .Values.function.name | default ($path | replace "/" "-" | replace "." "-" | replace "_" "" | trimAll "-") -}}
{{- end -}}
