# Orphaning does not keep a cluster. A reconcile that is under way can own the orphans again, and Kubernetes then
# deletes them. A retained cluster has a second owner, and a paused XR has no such reconcile.
{{ include "virtualcluster.policy" "virtualcluster-orphans" }}
  matchConstraints:
    resourceRules:
    - apiGroups: [virtualcluster.fn.crossplane.io]
      apiVersions: ["*"]
      resources: [virtualclusters]
      operations: [CREATE, UPDATE, DELETE]
  variables:
  - name: xr
    expression: "request.operation == 'DELETE' ? oldObject : object"
  - name: hadFinalizer
    expression: oldObject != null && 'orphan' in oldObject.metadata.?finalizers.orValue([])
  # The options of a deletion win over the finalizer.
  - name: orphans
    expression: >-
      request.operation != 'DELETE' ? !variables.hadFinalizer && 'orphan' in object.metadata.?finalizers.orValue([]) :
      has(request.options.propagationPolicy) ? request.options.propagationPolicy == 'Orphan' :
      has(request.options.orphanDependents) ? request.options.orphanDependents == true : variables.hadFinalizer
  validations:
  - expression: >-
      !variables.orphans || variables.xr.?status.?deletionPolicy.orValue('') == 'Retain' ||
      variables.xr.metadata.?annotations[?'crossplane.io/paused'].orValue('') == 'true'
    reason: Forbidden
    message: >-
      orphaning, as with --cascade=orphan or the finalizer orphan, can delete the cluster's data all the same;
      set spec.deletionPolicy to Retain, wait until status.deletionPolicy is Retain, and then delete the VirtualCluster
---
{{ include "virtualcluster.binding" "virtualcluster-orphans" }}
