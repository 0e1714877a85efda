# In shared mode, k3k copies each Service of a guest to the host with its whole spec, and adds the label
# k3k.io/clusterName. An external IP would take that address's traffic from every pod and node of the host.
# What a Service already has may stay. Otherwise its controller could not even remove a finalizer.
{{- define "virtualcluster.guestServices" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [services]
      operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
      - {key: k3k.io/clusterName, operator: Exists}
{{- end }}
{{ include "virtualcluster.policy" "virtualcluster-guest-external-ips" }}
  {{- include "virtualcluster.guestServices" . }}
  variables:
  - name: added
    expression: >-
      object.spec.?externalIPs.orValue([])
      .filter(ip, oldObject == null || !(ip in oldObject.spec.?externalIPs.orValue([])))
  validations:
  - expression: size(variables.added) == 0
    reason: Forbidden
    messageExpression: >-
      'spec.externalIPs "' + variables.added[0] + '" is not allowed for a Service of a virtual cluster; remove it'
---
{{ include "virtualcluster.binding" "virtualcluster-guest-external-ips" }}
{{- /* An empty list allows no class, so only the key tells whether there is a limit. */}}
{{- if hasKey .Values.admission.guestServices "allowedClasses" }}
---
# Whoever has a guest's kubeconfig could otherwise open any load balancer or node port on the host.
{{ include "virtualcluster.policy" "virtualcluster-guest-services" }}
  {{- include "virtualcluster.guestServices" . }}
  variables:
  # JSON's list of strings is CEL's too. The call gives an empty list its type.
  - name: allowedClasses
    expression: >-
      {{ toJson .Values.admission.guestServices.allowedClasses }}.map(class, string(class))
  - name: class
    expression: object.spec.?loadBalancerClass.orValue('')
  - name: keepsType
    expression: oldObject != null && oldObject.spec.type == object.spec.type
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
---
{{ include "virtualcluster.binding" "virtualcluster-guest-services" }}
{{- end }}
