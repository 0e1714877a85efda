# Refuses an update of our XRD that drops a top-level field of spec, as a rollback would. The API
# server would prune that field from every VirtualCluster. Without deletionPolicy, for example,
# a retained cluster would be deleted with its VirtualCluster again.
{{ include "virtualcluster.policy" "virtualcluster-xrd-fields" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [apiextensions.crossplane.io]
      apiVersions: ["*"]
      resources: [compositeresourcedefinitions]
      resourceNames: [virtualclusters.virtualcluster.fn.crossplane.io]
      operations: [UPDATE]
  matchConditions:
  # Only the live XRD counts, so that no manifest can bring its own permission.
  - name: not-allowed-to-drop
    expression: >-
      !oldObject.metadata.?annotations[?'virtualcluster.fn.crossplane.io/allow-dropping-fields'].hasValue()
  variables:
  - name: fields
    expression: >-
      [dyn(oldObject), dyn(object)].map(xrd, xrd.spec.versions.filter(version, version.referenceable)[0]
      .?schema.?openAPIV3Schema.?properties.?spec.?properties.orValue({}))
  - name: dropped
    expression: variables.fields[0].filter(name, !(name in variables.fields[1]))
  validations:
  - expression: size(variables.dropped) == 0
    reason: Forbidden
    messageExpression: >-
      'this XRD lacks spec.' + variables.dropped.join(', spec.') + ', which every VirtualCluster would lose; ' +
      'keep the newer XRD, or give the live XRD the annotation virtualcluster.fn.crossplane.io/allow-dropping-fields'
---
{{ include "virtualcluster.binding" "virtualcluster-xrd-fields" }}
