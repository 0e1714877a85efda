# Many clusters share this address and port. None needs a DNS name of its own.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: test-cluster
  namespace: testing
spec:
  expose:
    gateway:
      parentRef: {namespace: gateways, name: shared, sectionName: kube}
      hostname: k8s.example.com
