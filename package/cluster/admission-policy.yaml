# A policy lives in a Composition, so it binds only those who cannot pick another.
# In namespaces labelled virtualcluster.fn.crossplane.io/tenant=true, this leaves
# that choice to Crossplane and to those with the RBAC verb choose-composition on
# virtualclusters, which cluster-admin has.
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
  - name: not-the-platform-team
    expression: >-
      !authorizer.group('virtualcluster.fn.crossplane.io').resource('virtualclusters')
      .namespace(request.namespace).check('choose-composition').allowed()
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
