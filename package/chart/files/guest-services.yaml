# In shared mode, k3k copies each Service of a guest to the host, with its type and class, and adds
# the label k3k.io/clusterName. So whoever has a kubeconfig could open any load balancer or node
# port on the host. This limits those copies. The chart fills in allowedClasses.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: virtualcluster-guest-services
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [services]
      operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
      - {key: k3k.io/clusterName, operator: Exists}
  variables:
  - name: allowedClasses
    expression: "[]"
  - name: class
    expression: object.spec.?loadBalancerClass.orValue('')
  # What a Service already has may stay. Otherwise its controller could not even remove a finalizer.
  - name: keepsType
    expression: oldObject != null && oldObject.spec.type == object.spec.type
  - name: hadExternalIPs
    expression: "oldObject == null ? [] : oldObject.spec.?externalIPs.orValue([])"
  validations:
  - expression: object.spec.type != 'LoadBalancer' || variables.keepsType || variables.class in variables.allowedClasses
    reason: Forbidden
    messageExpression: >-
      'spec.loadBalancerClass "' + variables.class + '" is not allowed for a Service of a virtual cluster; ' +
      (size(variables.allowedClasses) == 0 ? 'use the type ClusterIP' :
      'use one of "' + variables.allowedClasses.join('", "') + '"')
  - expression: object.spec.type != 'NodePort' || variables.keepsType
    reason: Forbidden
    message: spec.type NodePort is not allowed for a Service of a virtual cluster; use ClusterIP, or an allowed load balancer
  - expression: object.spec.?externalIPs.orValue([]).all(ip, ip in variables.hadExternalIPs)
    reason: Forbidden
    message: spec.externalIPs is not allowed for a Service of a virtual cluster; remove that field
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: virtualcluster-guest-services
spec:
  policyName: virtualcluster-guest-services
  validationActions: [Deny]
