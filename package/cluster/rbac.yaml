# Lets Crossplane compose k3k Clusters. It may already compose Services and Secrets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-virtualcluster:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
- apiGroups: [k3k.io]
  resources: [clusters]
  verbs: [get, list, watch, create, update, patch, delete]
