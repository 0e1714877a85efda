# Refuses to delete a VirtualCluster that has the label
# virtualcluster.fn.crossplane.io/protected=true, since its data would go with it.
{{ include "virtualcluster.policy" "virtualcluster-deletion" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [DELETE]
    objectSelector:
      matchLabels:
        virtualcluster.fn.crossplane.io/protected: "true"
  validations:
  - expression: "false"
    reason: Forbidden
    message: deleting it deletes the cluster's data; to go ahead, remove the label virtualcluster.fn.crossplane.io/protected
---
{{ include "virtualcluster.binding" "virtualcluster-deletion" }}
---
# The same label on a namespace guards every VirtualCluster in it, and the
# Namespace itself, whose deletion no cluster survives.
{{ include "virtualcluster.policy" "virtualcluster-namespace-deletion" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [DELETE]
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces]
      operations: [DELETE]
    namespaceSelector:
      matchLabels:
        virtualcluster.fn.crossplane.io/protected: "true"
  validations:
  - expression: "false"
    reason: Forbidden
    message: >-
      deleting it can delete a cluster's data; to go ahead, remove the namespace's label
      virtualcluster.fn.crossplane.io/protected
---
{{ include "virtualcluster.binding" "virtualcluster-namespace-deletion" }}
