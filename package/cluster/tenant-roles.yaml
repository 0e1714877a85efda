# Adds VirtualClusters to Kubernetes' own view, edit and admin roles. Each verb is
# listed, since a wildcard would also grant verbs that admission policies ask for.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-virtualcluster:view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups: [virtualcluster.fn.crossplane.io]
  resources: [virtualclusters]
  verbs: [get, list, watch]
# These two tell why a cluster fails. Whoever could write them would be past any policy.
- apiGroups: [k3k.io]
  resources: [clusters]
  verbs: [get, list, watch]
- apiGroups: [gateway.networking.k8s.io]
  resources: [tlsroutes]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-virtualcluster:edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups: [virtualcluster.fn.crossplane.io]
  resources: [virtualclusters]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
