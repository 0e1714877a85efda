# A policy lives in a Composition, so it binds only those who cannot pick another.
# In namespaces labelled virtualcluster.fn.crossplane.io/tenant=true, this leaves
# that choice to Crossplane and to those whom a ClusterRoleBinding gives the verb
# choose-composition on virtualclusters, which cluster-admin has.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: virtualcluster-composition
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: not-crossplane # Edit this if Crossplane runs under another name.
    expression: request.userInfo.username != 'system:serviceaccount:crossplane-system:crossplane'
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: virtualcluster-composition
spec:
  policyName: virtualcluster-composition
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels:
        virtualcluster.fn.crossplane.io/tenant: "true"
---
# A RoleBinding can also grant the right to edit its own Namespace, as one to
# crossplane-admin does. That must not be enough to take the label off.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: virtualcluster-tenant-label
spec:
  failurePolicy: Fail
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: virtualcluster-tenant-label
spec:
  policyName: virtualcluster-tenant-label
  validationActions: [Deny]
