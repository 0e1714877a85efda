# In shared mode, k3k makes a guest's pods on the host as they are. Only Pod Security keeps them unprivileged.
{{ include "virtualcluster.policy" "virtualcluster-pod-security" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [CREATE, UPDATE]
  variables:
  - name: level
    expression: namespaceObject.metadata.?labels[?'pod-security.kubernetes.io/enforce'].orValue('')
  - name: asksForVirtual
    expression: >-
      object.?spec.?mode.orValue('') == 'virtual' && (oldObject == null || oldObject.?spec.?mode.orValue('') != 'virtual')
  - name: needed
    expression: "variables.asksForVirtual ? 'privileged' : 'baseline'"
  - name: fix
    expression: >-
      'ask the platform team to run "kubectl label --dry-run=server --overwrite namespace ' + request.namespace +
      ' pod-security.kubernetes.io/enforce=' + variables.needed + '", which lists the pods that break that level, ' +
      'and then the same command without --dry-run. If a k3k VirtualClusterPolicy covers the namespace, ' +
      'set its podSecurityAdmissionLevel instead, because k3k rewrites the label'
  validations:
  - expression: "!variables.asksForVirtual || variables.level == 'privileged'"
    reason: Forbidden
    messageExpression: >-
      'spec.mode "virtual" runs privileged pods, which can take over a node, and namespace ' + request.namespace +
      ' does not have the Pod Security level privileged; use the mode shared, or ' + variables.fix
  - expression: oldObject != null || variables.level != ''
    reason: Forbidden
    messageExpression: >-
      'namespace ' + request.namespace + ' has no label pod-security.kubernetes.io/enforce, so the pods of a guest ' +
      'could be privileged on the host; ' + variables.fix
  - expression: oldObject != null || variables.level != 'restricted'
    reason: Forbidden
    messageExpression: >-
      'namespace ' + request.namespace + ' has the Pod Security level "restricted", under which no k3k server starts; ' +
      'use another namespace, or ' + variables.fix
---
{{ include "virtualcluster.binding" "virtualcluster-pod-security" }}
