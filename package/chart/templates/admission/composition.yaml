# A policy lives in a Composition, so it binds only those who cannot pick another, and who cannot stop the
# reconciles that apply it. This leaves both to Crossplane, and to those whom a ClusterRoleBinding gives the verb
# choose-composition on virtualclusters, which cluster-admin has.
{{ include "virtualcluster.policy" "virtualcluster-composition" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: not-crossplane
    expression: request.userInfo.username != {{ toJson .Values.admission.crossplaneUser }}
  # With no namespace in the check, no RoleBinding counts. One with the verb * would pass
  # it, or could grant the verb by name. A role's resourceNames may list namespaces.
  - name: not-the-platform-team
    expression: >-
      !authorizer.group('virtualcluster.fn.crossplane.io').resource('virtualclusters')
      .name(request.namespace).check('choose-composition').allowed()
  variables:
  - name: asked
    expression: object.?spec.?crossplane.orValue({})
  - name: had
    expression: "oldObject == null ? {} : oldObject.?spec.?crossplane.orValue({})"
  # resourceRefs would hand Crossplane objects that the function never composed.
  - name: chosen
    expression: >-
      ['compositionRef', 'compositionSelector', 'compositionRevisionRef', 'compositionRevisionSelector', 'resourceRefs']
      .filter(field, variables.asked[?field] != variables.had[?field])
  - name: newFinalizers
    expression: >-
      object.metadata.?finalizers.orValue([])
      .filter(name, oldObject == null || !(name in oldObject.metadata.?finalizers.orValue([])))
  validations:
  - expression: size(variables.chosen) == 0
    reason: Forbidden
    messageExpression: >-
      'spec.crossplane.' + variables.chosen[0] + ' is for the platform team to set; leave it as it is'
  - expression: >-
      variables.asked.?compositionUpdatePolicy.orValue('') != 'Manual' ||
      variables.had.?compositionUpdatePolicy.orValue('') == 'Manual'
    reason: Forbidden
    message: spec.crossplane.compositionUpdatePolicy Manual would pin an old revision; remove it
  # Crossplane composes nothing for an XR that is paused or being deleted, so a removed grant would go on working.
  - expression: >-
      object.metadata.?annotations[?'crossplane.io/paused'].orValue('') != 'true' ||
      (oldObject != null && oldObject.metadata.?annotations[?'crossplane.io/paused'].orValue('') == 'true')
    reason: Forbidden
    message: >-
      the annotation crossplane.io/paused "true" would keep a revoked grant working; remove it,
      or ask the platform team to pause the VirtualCluster
  - expression: size(variables.newFinalizers) == 0
    reason: Forbidden
    messageExpression: >-
      'metadata.finalizers "' + variables.newFinalizers[0] + '" would keep a deleted VirtualCluster running with ' +
      'no reconciles; remove it, and to keep the cluster, set spec.deletionPolicy to Retain'
---
{{ include "virtualcluster.binding" "virtualcluster-composition" }}
  matchResources:
    {{- if .Values.admission.allNamespaces }}
    namespaceSelector: {}
    {{- else }}
    namespaceSelector:
      matchLabels:
        virtualcluster.fn.crossplane.io/tenant: "true"
    {{- end }}
---
# A RoleBinding can also grant the right to edit its own Namespace, as one to
# crossplane-admin does. That must not be enough to take the label off.
{{ include "virtualcluster.policy" "virtualcluster-tenant-label" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces, namespaces/status, namespaces/finalize]
      operations: [UPDATE]
    objectSelector: # Matches the old object too.
      matchLabels:
        virtualcluster.fn.crossplane.io/tenant: "true"
  validations:
  - expression: >-
      object.metadata.?labels[?'virtualcluster.fn.crossplane.io/tenant'].orValue('') == 'true' ||
      ['update', 'patch'].exists(verb,
      authorizer.group('').resource('namespaces').name(request.name).check(verb).allowed())
    reason: Forbidden
    message: the label virtualcluster.fn.crossplane.io/tenant is for the platform team to remove; leave it as it is
---
{{ include "virtualcluster.binding" "virtualcluster-tenant-label" }}
