# Frozen: see docs/stored-format.md. The private key is a placeholder.
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  generation: 2
  name: test-cluster
  namespace: testing
spec:
  deletionPolicy: Retain
  expose:
    nodePort:
      externalAddress: node.example.com
    primary: node-port
  kubeconfig:
    labels:
      team: a
  mode: shared
  restartedAt: "2026-05-02T08:00:00Z"
  tlsSANs:
  - api.example.com
  version: v1.34.1+k3s1
status:
  clusterCreatedAt: "2026-05-01T09:00:00Z"
  deletionPolicy: Retain
  endpoints:
  - name: node-port
    phase: Pending
    type: NodePort
  kubeconfigExpiresAt: "2126-12-01T14:19:19Z"
  kubeconfigSecretRef:
    key: value
    name: test-cluster-kubeconfig
  observedGeneration: 2
  servers:
    desired: 1
    ready: 0
    updated: 1
  version: v1.33.5-k3s1
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/servers-waiting: '{"since":"2026-06-01T12:00:00Z","progress":1,"edited":true,"generation":1}'
    virtualcluster.fn.crossplane.io/spec-sha256: 19f23a246b299613a8c02308556efdd0a5d39545bebe61c9cdad2f0c9384eb0c
    virtualcluster.fn.crossplane.io/unserved-by: '[{"names":["node.example.com"],"revisions":["k3k-test-cluster-server-6d4b7c9f58"]}]'
    virtualcluster.fn.crossplane.io/unserved-names: node.example.com
    virtualcluster.fn.crossplane.io/woken-at: "2026-05-20T10:00:00Z"
  creationTimestamp: "2026-05-01T09:00:00Z"
  generation: 4
  labels:
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: test-cluster
  namespace: testing
  ownerReferences:
  - apiVersion: k3k.io/v1beta1
    kind: Cluster
    name: test-cluster
    uid: virtualcluster/cluster2026-05-01T09:00:00Z
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: null
  uid: virtualcluster/cluster2026-05-01T09:00:00Z
spec:
  expose:
    nodePort: {}
  mode: shared
  serverEnvs:
  - name: VIRTUALCLUSTER_RESTARTED_AT
    value: "2026-05-02T08:00:00Z"
  tlsSANs:
  - api.example.com
  - node.example.com
  version: v1.34.1-k3s1
status:
  phase: Provisioning
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJRRENCODZBREFnRUNBaFJ2NElHRVhJaTFjL2xhU3dVVXFOMzUvVVNOenpBRkJnTXJaWEF3RlRFVE1CRUcKQTFVRUF3d0taWGhoYlhCc1pTMWpZVEFnRncweU5qRXlNalV4TkRFNU1UaGFHQTh5TVRJMk1USXdNVEUwTVRreApPRm93RlRFVE1CRUdBMVVFQXd3S1pYaGhiWEJzWlMxallUQXFNQVVHQXl0bGNBTWhBRXJ6ZlRDQkxiV01rdVJVCkZkeDRHTWpHL2FrZ2x6a1luZXlQajJUbFd0YitvMU13VVRBZEJnTlZIUTRFRmdRVXNGVXNPQlIzdk9UYldKZ1YKTGhLRkZHbWIva1F3SHdZRFZSMGpCQmd3Rm9BVXNGVXNPQlIzdk9UYldKZ1ZMaEtGRkdtYi9rUXdEd1lEVlIwVApBUUgvQkFVd0F3RUIvekFGQmdNclpYQURRUURsNFF6M3BtS3lnM1NkOGJSL2NKMEdPQ2hheDdLYVNTQVJQbU9nClRPbzRRbFM1djZCaEJubjFnTnZwNXRodWZPVVFXOWhpYTdYVXo4bWkycU9OMjN3UAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  in-cluster: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly9rM2stdGVzdC1jbHVzdGVyLXNlcnZpY2UudGVzdGluZy5zdmM6NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXIiCiAgdXNlcjoKICAgIGNsaWVudC1jZXJ0aWZpY2F0ZS1kYXRhOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU0hCTlNVZGpRV2hTU1hZMFVrbG1lbmgxU1RnM1QwMUthMkpyUTJKSVUzcERkekZFUVVaQ1owMXlXbGhCZDBaVVJWUk5Ra1ZIUVRGVlJVRjNkMHNLV2xob2FHSllRbk5hVXpGcVdWUkJaMFozTUhsT2FrVjVUV3BWZUU1RVJUVk5WR3hoUjBFNGVVMVVTVEpOVkVsM1RWUkZNRTFVYTNoUFZtOTNSMFJGVndwTlFsRkhRVEZWUlVGM2QwNWFXR2hvWWxoQ2MxcFRNV2hhUnpGd1ltcEJjVTFCVlVkQmVYUnNZMEZOYUVGUFowY3JjMkZFVm1KUVMzWldUVll3VTBJMENpdEJSbEYwUjFBemVGTllWa2h6VURFck1WVmhVV1ZMUWsxQlZVZEJlWFJzWTBGT1FrRk9URUZvYW1GUU1EaEtZVGRuUzJSNVYwUlFiRTVsT0VreVdHd0tMMmRSTjAxQmVHdGtRME16Y0dSbUwwWlFVVGxIVFhGVmQzRjJZbEF2VjFBclJFOU9WbFI2TTBjMVJWZDRlSEZ0TWxsR1dVY3lPRWxLUVc4OUNpMHRMUzB0UlU1RUlFTkZVbFJKUmtsRFFWUkZMUzB0TFMwSwogICAgY2xpZW50LWtleS1kYXRhOiBjR3hoWTJWb2IyeGtaWElzSUc1dmRDQmhJR3RsZVFvPQpjb250ZXh0czoKLSBuYW1lOiAidGVzdC1jbHVzdGVyLWluLWNsdXN0ZXIiCiAgY29udGV4dDoKICAgIGNsdXN0ZXI6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICAgIHVzZXI6ICJ0ZXN0LWNsdXN0ZXIiCmN1cnJlbnQtY29udGV4dDogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgo=
  server: aHR0cHM6Ly9rM2stdGVzdC1jbHVzdGVyLXNlcnZpY2UudGVzdGluZy5zdmM6NDQz
  tls-server-name: a3ViZXJuZXRlcw==
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSHBNSUdjQWhSSXY0Uklmenh1STg3T01Ka2JrQ2JIU3pDdzFEQUZCZ01yWlhBd0ZURVRNQkVHQTFVRUF3d0sKWlhoaGJYQnNaUzFqWVRBZ0Z3MHlOakV5TWpVeE5ERTVNVGxhR0E4eU1USTJNVEl3TVRFME1Ua3hPVm93R0RFVwpNQlFHQTFVRUF3d05aWGhoYlhCc1pTMWhaRzFwYmpBcU1BVUdBeXRsY0FNaEFPZ0crc2FEVmJQS3ZWTVYwU0I0CitBRlF0R1AzeFNYVkhzUDErMVVhUWVLQk1BVUdBeXRsY0FOQkFOTEFoamFQMDhKYTdnS2R5V0RQbE5lOEkyWGwKL2dRN01BeGtkQ0MzcGRmL0ZQUTlHTXFVd3F2YlAvV1ArRE9OVlR6M0c1RVd4eHFtMllGWUcyOElKQW89Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: cGxhY2Vob2xkZXIsIG5vdCBhIGtleQo=
  value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly9rM2stdGVzdC1jbHVzdGVyLXNlcnZpY2UudGVzdGluZy5zdmM6NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09CnVzZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXIiCiAgdXNlcjoKICAgIGNsaWVudC1jZXJ0aWZpY2F0ZS1kYXRhOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU0hCTlNVZGpRV2hTU1hZMFVrbG1lbmgxU1RnM1QwMUthMkpyUTJKSVUzcERkekZFUVVaQ1owMXlXbGhCZDBaVVJWUk5Ra1ZIUVRGVlJVRjNkMHNLV2xob2FHSllRbk5hVXpGcVdWUkJaMFozTUhsT2FrVjVUV3BWZUU1RVJUVk5WR3hoUjBFNGVVMVVTVEpOVkVsM1RWUkZNRTFVYTNoUFZtOTNSMFJGVndwTlFsRkhRVEZWUlVGM2QwNWFXR2hvWWxoQ2MxcFRNV2hhUnpGd1ltcEJjVTFCVlVkQmVYUnNZMEZOYUVGUFowY3JjMkZFVm1KUVMzWldUVll3VTBJMENpdEJSbEYwUjFBemVGTllWa2h6VURFck1WVmhVV1ZMUWsxQlZVZEJlWFJzWTBGT1FrRk9URUZvYW1GUU1EaEtZVGRuUzJSNVYwUlFiRTVsT0VreVdHd0tMMmRSTjAxQmVHdGtRME16Y0dSbUwwWlFVVGxIVFhGVmQzRjJZbEF2VjFBclJFOU9WbFI2TTBjMVJWZDRlSEZ0TWxsR1dVY3lPRWxLUVc4OUNpMHRMUzB0UlU1RUlFTkZVbFJKUmtsRFFWUkZMUzB0TFMwSwogICAgY2xpZW50LWtleS1kYXRhOiBjR3hoWTJWb2IyeGtaWElzSUc1dmRDQmhJR3RsZVFvPQpjb250ZXh0czoKLSBuYW1lOiAidGVzdC1jbHVzdGVyLWluLWNsdXN0ZXIiCiAgY29udGV4dDoKICAgIGNsdXN0ZXI6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICAgIHVzZXI6ICJ0ZXN0LWNsdXN0ZXIiCmN1cnJlbnQtY29udGV4dDogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgo=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/kubeconfig
    virtualcluster.fn.crossplane.io/credentials-sha256: fbf9558549d86bf348f147496c32caec52be51ddeaeeb61500b55cd94a2b1261
    virtualcluster.fn.crossplane.io/displaced: "true"
    virtualcluster.fn.crossplane.io/waiting: '{"node-port":{"cause":"NotMade","edit":"19f23a246b29","since":"2026-06-01T12:00:00Z"}}'
  creationTimestamp: "2026-06-01T12:00:00Z"
  labels:
    team: a
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: test-cluster-kubeconfig
  namespace: testing
  ownerReferences:
  - apiVersion: k3k.io/v1beta1
    kind: Cluster
    name: test-cluster
    uid: virtualcluster/cluster2026-05-01T09:00:00Z
  - apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
    controller: true
    kind: VirtualCluster
    name: test-cluster
    uid: null
  uid: virtualcluster/kubeconfig2026-06-01T12:00:00Z
type: Opaque
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  generation: 2
  name: k3k-test-cluster-server
  namespace: testing
spec:
  replicas: 1
  template:
    spec:
      containers:
      - env:
        - name: VIRTUALCLUSTER_RESTARTED_AT
          value: "2026-05-02T08:00:00Z"
        image: rancher/k3s:v1.34.1-k3s1
        name: k3k-test-cluster-server
status:
  currentRevision: k3k-test-cluster-server-6d4b7c9f58
  observedGeneration: 2
  replicas: 1
  updateRevision: k3k-test-cluster-server-7f5c8d6b49
  updatedReplicas: 1
