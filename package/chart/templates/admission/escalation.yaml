{{- /*
k3k binds each cluster's agent, the ServiceAccount k3k-NAME-kubelet, to two ClusterRoles. Whoever makes a cluster
and can then act as its agent gains those rights.

Each way to act as the agent is a verb and a resource. A right can be limited by name, so $objects has the ending
of the name of k3k's own object, where that object is enough.

One policy has the budget for 28 authorization checks, so the ways are spread over several policies.
*/}}
{{- $objects := dict "serviceaccounts" "kubelet" "serviceaccounts/token" "kubelet" "daemonsets.apps" "kubelet"
  "statefulsets.apps" "server" "secrets" "kubeconfig"
}}
{{- $ways := list
  (list "create" "pods") (list "update" "pods") (list "patch" "pods")
  (list "create" "pods/exec") (list "get" "pods/exec")
  (list "update" "pods/ephemeralcontainers") (list "patch" "pods/ephemeralcontainers")
  (list "create" "serviceaccounts/token") (list "impersonate" "serviceaccounts")
}}
{{- /* A Secret can ask for a ServiceAccount's token, and k3k's controller loads a kubeconfig from a Secret. */}}
{{- range $resource := list "secrets" "clusters.k3k.io" "replicationcontrollers" "jobs.batch" "cronjobs.batch"
  "daemonsets.apps" "deployments.apps" "replicasets.apps" "statefulsets.apps" }}
{{- range list "create" "update" "patch" }}{{ $ways = append $ways (list . $resource) }}{{ end }}
{{- end }}

{{- range $part, $waysOfPart := chunk 18 $ways }}
{{- $name := printf "virtualcluster-escalation-%d" (add1 $part) }}
---
{{ include "virtualcluster.policy" $name }}
  paramKind: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [CREATE]
  matchConditions:
  - name: not-crossplane
    expression: request.userInfo.username != {{ toJson $.Values.admission.crossplaneUser }}
  # The parameter is one of k3k's ClusterRoles, so nothing is rejected once those rights are removed from it.
  - name: would-gain-a-right
    expression: >-
      has(params.rules) && params.rules != null && (
      (params.rules.exists(rule,
        rule.?apiGroups.orValue([]).exists(group, group in ['', '*']) &&
        rule.?resources.orValue([]).exists(resource, resource in ['nodes/proxy', '*/proxy', '*'])) &&
      !authorizer.group('').resource('nodes').subresource('proxy').check('get').allowed()) ||
      (params.rules.exists(rule,
        rule.?apiGroups.orValue([]).exists(group, group in ['scheduling.k8s.io', '*']) &&
        rule.?resources.orValue([]).exists(resource, resource in ['priorityclasses', '*']) &&
        rule.verbs.exists(verb, !(verb in ['get', 'list', 'watch']))) &&
      !authorizer.group('scheduling.k8s.io').resource('priorityclasses').check('create').allowed()))
  variables:
  - name: prefix
    expression: "'k3k-' + object.metadata.name + '-'"
  - name: consequence
    expression: >-
      ' in namespace ' + request.namespace + ', and so could act as the ServiceAccount ' + variables.prefix +
      'kubelet. k3k gives that account nodes/proxy, which reaches every pod on the host, or the right to write ' +
      'PriorityClasses. Make the cluster as someone who has only the role function-virtualcluster:owner there, or ask ' +
      'the platform team to remove those rights from the ClusterRoles k3k-kubelet-node and k3k-priorityclass'
  validations:
  {{- range $waysOfPart }}
  {{- $verb := first . }}
  {{- $path := splitn "/" 2 (index . 1) }}
  {{- $type := splitn "." 2 $path._0 }}
  - expression: >-
      !authorizer.group('{{ $type._1 }}').resource('{{ $type._0 }}'){{ with $path._1 }}.subresource('{{ . }}'){{ end }}
      .namespace(request.namespace){{ with get $objects (last .) }}.name(variables.prefix + '{{ . }}'){{ end }}
      .check('{{ $verb }}').allowed()
    reason: Forbidden
    messageExpression: "'you may {{ $verb }} {{ index . 1 }}' + variables.consequence"
  {{- end }}
{{- range $role := list "k3k-kubelet-node" "k3k-priorityclass" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-{{ $role }}
  annotations:
    {{- include "virtualcluster.keep" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  paramRef: {name: {{ $role }}, parameterNotFoundAction: Allow}
{{- end }}
{{- end }}
