# A stand-in for k3k's Cluster CRD, used when K3K_CRDS is not set. It has k3k's
# main defaults, and checks nothing.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.k3k.io
spec:
  group: k3k.io
  names: {kind: Cluster, plural: clusters}
  scope: Namespaced
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            default: {}
            x-kubernetes-preserve-unknown-fields: true
            properties:
              mode: {type: string, default: shared}
              servers: {type: integer, default: 1}
              agents: {type: integer, default: 0}
              persistence:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  type: {type: string, default: dynamic}
                  storageRequestSize: {x-kubernetes-int-or-string: true, default: 2G}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
