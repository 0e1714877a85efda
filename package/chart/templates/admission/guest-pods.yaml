# k3k v1.0.3 and v1.1.0 copy a guest's pod to the host with its serviceAccountName, if the pod mounts no token in the
# guest. The host would then give it the token of its own account of that name, which can be k3k's agent.
{{ include "virtualcluster.policy" "virtualcluster-guest-pods" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
    objectSelector:
      matchExpressions:
      - {key: k3k.io/clusterName, operator: Exists}
  validations:
  - expression: object.spec.?serviceAccountName.orValue('') in ['', 'default']
    reason: Forbidden
    messageExpression: >-
      'spec.serviceAccountName "' + object.spec.serviceAccountName + '" would be an account of the host, which a pod ' +
      'of a virtual cluster may not use; remove it, or set automountServiceAccountToken to true in the guest'
---
{{ include "virtualcluster.binding" "virtualcluster-guest-pods" }}
