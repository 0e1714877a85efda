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
    additionalLoadBalancers:
    - name: second
    gateway:
      hostname: new.example.com
      parentRef:
        name: shared
        namespace: gateways
        sectionName: kube
      routeBy: Hostname
    loadBalancer:
      loadBalancerClass: example.com/blue
      loadBalancerSourceRanges:
      - 198.51.100.0/24
      serverPort: 8888
    primary: gateway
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
  - name: gateway
    phase: Replacing
    port: 443
    type: Gateway
    url: https://k8s.example.com:443
  - addresses:
    - 203.0.113.7
    loadBalancerClass: example.com/blue
    name: default
    phase: Ready
    port: 8888
    serviceName: vc-test-cluster-default-9e2f7dd6c0
    type: LoadBalancer
    url: https://203.0.113.7:8888
  - addresses:
    - 203.0.113.8
    name: second
    phase: Ready
    port: 443
    serviceName: vc-test-cluster-second-a72d509e11
    type: LoadBalancer
    url: https://203.0.113.8:443
  kubeconfigExpiresAt: "2126-12-01T14:19:19Z"
  kubeconfigSecretRef:
    key: value
    name: test-cluster-kubeconfig
  observedGeneration: 2
  url: https://k8s.example.com:443
---
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/cluster
    virtualcluster.fn.crossplane.io/has-route: "true"
    virtualcluster.fn.crossplane.io/load-balancers: "2"
    virtualcluster.fn.crossplane.io/spec-sha256: 06030a90b8f538ae45740a0e4641b42255e337f375dc2c83079ae4c0e0404d18
    virtualcluster.fn.crossplane.io/unserved-by: '[{"names":["new.example.com"],"revisions":["k3k-test-cluster-server-6d4b7c9f58"]}]'
    virtualcluster.fn.crossplane.io/unserved-names: new.example.com
  creationTimestamp: "2026-05-01T09:00:00Z"
  generation: 3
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
  mode: shared
  serverEnvs:
  - name: VIRTUALCLUSTER_RESTARTED_AT
    value: "2026-05-02T08:00:00Z"
  tlsSANs:
  - api.example.com
  - 203.0.113.7
  - 203.0.113.8
  - k8s.example.com
  - new.example.com
  version: v1.34.1-k3s1
status:
  phase: Ready
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/gateway
    external-dns.alpha.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.alpha.kubernetes.io/hostname: k8s.example.com,new.example.com
    external-dns.kubernetes.io/gateway-hostname-source: annotation-only
    external-dns.kubernetes.io/hostname: k8s.example.com,new.example.com
    virtualcluster.fn.crossplane.io/attachments: '[{"parentRef":{"namespace":"gateways","name":"shared","sectionName":"kube"},"host":"k8s.example.com","serverName":"k3k-test-cluster-service.testing"},{"parentRef":{"namespace":"gateways","name":"shared","sectionName":"kube"},"host":"new.example.com","serverName":"new.example.com"}]'
  creationTimestamp: "2026-06-01T12:00:00Z"
  generation: 2
  labels:
    virtualcluster.fn.crossplane.io/endpoint: gateway
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-gateway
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
  uid: virtualcluster/gateway2026-06-01T12:00:00Z
spec:
  hostnames:
  - k3k-test-cluster-service.testing
  - new.example.com
  parentRefs:
  - name: shared
    namespace: gateways
    sectionName: kube
  rules:
  - backendRefs:
    - name: k3k-test-cluster-service
      port: 443
status:
  parents:
  - conditions:
    - observedGeneration: 2
      reason: Accepted
      status: "True"
      type: Accepted
    - observedGeneration: 2
      reason: ResolvedRefs
      status: "True"
      type: ResolvedRefs
    parentRef:
      name: shared
      namespace: gateways
      sectionName: kube
---
apiVersion: v1
data:
  ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJRRENCODZBREFnRUNBaFJ2NElHRVhJaTFjL2xhU3dVVXFOMzUvVVNOenpBRkJnTXJaWEF3RlRFVE1CRUcKQTFVRUF3d0taWGhoYlhCc1pTMWpZVEFnRncweU5qRXlNalV4TkRFNU1UaGFHQTh5TVRJMk1USXdNVEUwTVRreApPRm93RlRFVE1CRUdBMVVFQXd3S1pYaGhiWEJzWlMxallUQXFNQVVHQXl0bGNBTWhBRXJ6ZlRDQkxiV01rdVJVCkZkeDRHTWpHL2FrZ2x6a1luZXlQajJUbFd0YitvMU13VVRBZEJnTlZIUTRFRmdRVXNGVXNPQlIzdk9UYldKZ1YKTGhLRkZHbWIva1F3SHdZRFZSMGpCQmd3Rm9BVXNGVXNPQlIzdk9UYldKZ1ZMaEtGRkdtYi9rUXdEd1lEVlIwVApBUUgvQkFVd0F3RUIvekFGQmdNclpYQURRUURsNFF6M3BtS3lnM1NkOGJSL2NKMEdPQ2hheDdLYVNTQVJQbU9nClRPbzRRbFM1djZCaEJubjFnTnZwNXRodWZPVVFXOWhpYTdYVXo4bWkycU9OMjN3UAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
  in-cluster: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItZ2F0ZXdheSIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly9rOHMuZXhhbXBsZS5jb206NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiAiazNrLXRlc3QtY2x1c3Rlci1zZXJ2aWNlLnRlc3RpbmciCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3RlciIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly8yMDMuMC4xMTMuNzo4ODg4IgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3Rlci1zZWNvbmQiCiAgY2x1c3RlcjoKICAgIHNlcnZlcjogImh0dHBzOi8vMjAzLjAuMTEzLjg6NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgogIGNsdXN0ZXI6CiAgICBzZXJ2ZXI6ICJodHRwczovL2szay10ZXN0LWNsdXN0ZXItc2VydmljZS50ZXN0aW5nLnN2Yzo0NDMiCiAgICB0bHMtc2VydmVyLW5hbWU6IGt1YmVybmV0ZXMKICAgIGNlcnRpZmljYXRlLWF1dGhvcml0eS1kYXRhOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VKUlJFTkNPRFpCUkVGblJVTkJhRkoyTkVsSFJWaEphVEZqTDJ4aFUzZFZWWEZPTXpVdlZWTk9lbnBCUmtKblRYSmFXRUYzUmxSRlZFMUNSVWNLUVRGVlJVRjNkMHRhV0dob1lsaENjMXBUTVdwWlZFRm5SbmN3ZVU1cVJYbE5hbFY0VGtSRk5VMVVhR0ZIUVRoNVRWUkpNazFVU1hkTlZFVXdUVlJyZUFwUFJtOTNSbFJGVkUxQ1JVZEJNVlZGUVhkM1MxcFlhR2hpV0VKeldsTXhhbGxVUVhGTlFWVkhRWGwwYkdOQlRXaEJSWEo2WmxSRFFreGlWMDFyZFZKVkNrWmtlRFJIVFdwSEwyRnJaMng2YTFsdVpYbFFhakpVYkZkMFlpdHZNVTEzVlZSQlpFSm5UbFpJVVRSRlJtZFJWWE5HVlhOUFFsSXpkazlVWWxkS1oxWUtUR2hMUmtaSGJXSXZhMUYzU0hkWlJGWlNNR3BDUW1kM1JtOUJWWE5HVlhOUFFsSXpkazlVWWxkS1oxWk1hRXRHUmtkdFlpOXJVWGRFZDFsRVZsSXdWQXBCVVVndlFrRlZkMEYzUlVJdmVrRkdRbWROY2xwWVFVUlJVVVJzTkZGNk0zQnRTM2xuTTFOa09HSlNMMk5LTUVkUFEyaGhlRGRMWVZOVFFWSlFiVTluQ2xSUGJ6UlJiRk0xZGpaQ2FFSnViakZuVG5ad05YUm9kV1pQVlZGWE9XaHBZVGRZVlhvNGJXa3ljVTlPTWpOM1VBb3RMUzB0TFVWT1JDQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENnPT0KdXNlcnM6Ci0gbmFtZTogInRlc3QtY2x1c3RlciIKICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTSEJOU1VkalFXaFNTWFkwVWtsbWVuaDFTVGczVDAxS2EySnJRMkpJVTNwRGR6RkVRVVpDWjAxeVdsaEJkMFpVUlZSTlFrVkhRVEZWUlVGM2Qwc0tXbGhvYUdKWVFuTmFVekZxV1ZSQlowWjNNSGxPYWtWNVRXcFZlRTVFUlRWTlZHeGhSMEU0ZVUxVVNUSk5WRWwzVFZSRk1FMVVhM2hQVm05M1IwUkZWd3BOUWxGSFFURlZSVUYzZDA1YVdHaG9ZbGhDYzFwVE1XaGFSekZ3WW1wQmNVMUJWVWRCZVhSc1kwRk5hRUZQWjBjcmMyRkVWbUpRUzNaV1RWWXdVMEkwQ2l0QlJsRjBSMUF6ZUZOWVZraHpVREVyTVZWaFVXVkxRazFCVlVkQmVYUnNZMEZPUWtGT1RFRm9hbUZRTURoS1lUZG5TMlI1VjBSUWJFNWxPRWt5V0d3S0wyZFJOMDFCZUd0a1EwTXpjR1JtTDBaUVVUbEhUWEZWZDNGMllsQXZWMUFyUkU5T1ZsUjZNMGMxUlZkNGVIRnRNbGxHV1VjeU9FbEtRVzg5Q2kwdExTMHRSVTVFSUVORlVsUkpSa2xEUVZSRkxTMHRMUzBLCiAgICBjbGllbnQta2V5LWRhdGE6IGNHeGhZMlZvYjJ4a1pYSXNJRzV2ZENCaElHdGxlUW89CmNvbnRleHRzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItZ2F0ZXdheSIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1nYXRld2F5IgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKLSBuYW1lOiAidGVzdC1jbHVzdGVyIgogIGNvbnRleHQ6CiAgICBjbHVzdGVyOiAidGVzdC1jbHVzdGVyIgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKLSBuYW1lOiAidGVzdC1jbHVzdGVyLXNlY29uZCIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1zZWNvbmQiCiAgICB1c2VyOiAidGVzdC1jbHVzdGVyIgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKY3VycmVudC1jb250ZXh0OiAidGVzdC1jbHVzdGVyLWluLWNsdXN0ZXIiCg==
  server: aHR0cHM6Ly9rOHMuZXhhbXBsZS5jb206NDQz
  tls-server-name: azNrLXRlc3QtY2x1c3Rlci1zZXJ2aWNlLnRlc3Rpbmc=
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSHBNSUdjQWhSSXY0Uklmenh1STg3T01Ka2JrQ2JIU3pDdzFEQUZCZ01yWlhBd0ZURVRNQkVHQTFVRUF3d0sKWlhoaGJYQnNaUzFqWVRBZ0Z3MHlOakV5TWpVeE5ERTVNVGxhR0E4eU1USTJNVEl3TVRFME1Ua3hPVm93R0RFVwpNQlFHQTFVRUF3d05aWGhoYlhCc1pTMWhaRzFwYmpBcU1BVUdBeXRsY0FNaEFPZ0crc2FEVmJQS3ZWTVYwU0I0CitBRlF0R1AzeFNYVkhzUDErMVVhUWVLQk1BVUdBeXRsY0FOQkFOTEFoamFQMDhKYTdnS2R5V0RQbE5lOEkyWGwKL2dRN01BeGtkQ0MzcGRmL0ZQUTlHTXFVd3F2YlAvV1ArRE9OVlR6M0c1RVd4eHFtMllGWUcyOElKQW89Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: cGxhY2Vob2xkZXIsIG5vdCBhIGtleQo=
  value: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmNsdXN0ZXJzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItZ2F0ZXdheSIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly9rOHMuZXhhbXBsZS5jb206NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiAiazNrLXRlc3QtY2x1c3Rlci1zZXJ2aWNlLnRlc3RpbmciCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3RlciIKICBjbHVzdGVyOgogICAgc2VydmVyOiAiaHR0cHM6Ly8yMDMuMC4xMTMuNzo4ODg4IgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3Rlci1zZWNvbmQiCiAgY2x1c3RlcjoKICAgIHNlcnZlcjogImh0dHBzOi8vMjAzLjAuMTEzLjg6NDQzIgogICAgdGxzLXNlcnZlci1uYW1lOiBrdWJlcm5ldGVzCiAgICBjZXJ0aWZpY2F0ZS1hdXRob3JpdHktZGF0YTogTFMwdExTMUNSVWRKVGlCRFJWSlVTVVpKUTBGVVJTMHRMUzB0Q2sxSlNVSlJSRU5DT0RaQlJFRm5SVU5CYUZKMk5FbEhSVmhKYVRGakwyeGhVM2RWVlhGT016VXZWVk5PZW5wQlJrSm5UWEphV0VGM1JsUkZWRTFDUlVjS1FURlZSVUYzZDB0YVdHaG9ZbGhDYzFwVE1XcFpWRUZuUm5jd2VVNXFSWGxOYWxWNFRrUkZOVTFVYUdGSFFUaDVUVlJKTWsxVVNYZE5WRVV3VFZScmVBcFBSbTkzUmxSRlZFMUNSVWRCTVZWRlFYZDNTMXBZYUdoaVdFSnpXbE14YWxsVVFYRk5RVlZIUVhsMGJHTkJUV2hCUlhKNlpsUkRRa3hpVjAxcmRWSlZDa1prZURSSFRXcEhMMkZyWjJ4NmExbHVaWGxRYWpKVWJGZDBZaXR2TVUxM1ZWUkJaRUpuVGxaSVVUUkZSbWRSVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVlLVEdoTFJrWkhiV0l2YTFGM1NIZFpSRlpTTUdwQ1FtZDNSbTlCVlhOR1ZYTlBRbEl6ZGs5VVlsZEtaMVpNYUV0R1JrZHRZaTlyVVhkRWQxbEVWbEl3VkFwQlVVZ3ZRa0ZWZDBGM1JVSXZla0ZHUW1kTmNscFlRVVJSVVVSc05GRjZNM0J0UzNsbk0xTmtPR0pTTDJOS01FZFBRMmhoZURkTFlWTlRRVkpRYlU5bkNsUlBielJSYkZNMWRqWkNhRUp1YmpGblRuWndOWFJvZFdaUFZWRlhPV2hwWVRkWVZYbzRiV2t5Y1U5T01qTjNVQW90TFMwdExVVk9SQ0JEUlZKVVNVWkpRMEZVUlMwdExTMHRDZz09Ci0gbmFtZTogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgogIGNsdXN0ZXI6CiAgICBzZXJ2ZXI6ICJodHRwczovL2szay10ZXN0LWNsdXN0ZXItc2VydmljZS50ZXN0aW5nLnN2Yzo0NDMiCiAgICB0bHMtc2VydmVyLW5hbWU6IGt1YmVybmV0ZXMKICAgIGNlcnRpZmljYXRlLWF1dGhvcml0eS1kYXRhOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VKUlJFTkNPRFpCUkVGblJVTkJhRkoyTkVsSFJWaEphVEZqTDJ4aFUzZFZWWEZPTXpVdlZWTk9lbnBCUmtKblRYSmFXRUYzUmxSRlZFMUNSVWNLUVRGVlJVRjNkMHRhV0dob1lsaENjMXBUTVdwWlZFRm5SbmN3ZVU1cVJYbE5hbFY0VGtSRk5VMVVhR0ZIUVRoNVRWUkpNazFVU1hkTlZFVXdUVlJyZUFwUFJtOTNSbFJGVkUxQ1JVZEJNVlZGUVhkM1MxcFlhR2hpV0VKeldsTXhhbGxVUVhGTlFWVkhRWGwwYkdOQlRXaEJSWEo2WmxSRFFreGlWMDFyZFZKVkNrWmtlRFJIVFdwSEwyRnJaMng2YTFsdVpYbFFhakpVYkZkMFlpdHZNVTEzVlZSQlpFSm5UbFpJVVRSRlJtZFJWWE5HVlhOUFFsSXpkazlVWWxkS1oxWUtUR2hMUmtaSGJXSXZhMUYzU0hkWlJGWlNNR3BDUW1kM1JtOUJWWE5HVlhOUFFsSXpkazlVWWxkS1oxWk1hRXRHUmtkdFlpOXJVWGRFZDFsRVZsSXdWQXBCVVVndlFrRlZkMEYzUlVJdmVrRkdRbWROY2xwWVFVUlJVVVJzTkZGNk0zQnRTM2xuTTFOa09HSlNMMk5LTUVkUFEyaGhlRGRMWVZOVFFWSlFiVTluQ2xSUGJ6UlJiRk0xZGpaQ2FFSnViakZuVG5ad05YUm9kV1pQVlZGWE9XaHBZVGRZVlhvNGJXa3ljVTlPTWpOM1VBb3RMUzB0TFVWT1JDQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENnPT0KdXNlcnM6Ci0gbmFtZTogInRlc3QtY2x1c3RlciIKICB1c2VyOgogICAgY2xpZW50LWNlcnRpZmljYXRlLWRhdGE6IExTMHRMUzFDUlVkSlRpQkRSVkpVU1VaSlEwRlVSUzB0TFMwdENrMUpTSEJOU1VkalFXaFNTWFkwVWtsbWVuaDFTVGczVDAxS2EySnJRMkpJVTNwRGR6RkVRVVpDWjAxeVdsaEJkMFpVUlZSTlFrVkhRVEZWUlVGM2Qwc0tXbGhvYUdKWVFuTmFVekZxV1ZSQlowWjNNSGxPYWtWNVRXcFZlRTVFUlRWTlZHeGhSMEU0ZVUxVVNUSk5WRWwzVFZSRk1FMVVhM2hQVm05M1IwUkZWd3BOUWxGSFFURlZSVUYzZDA1YVdHaG9ZbGhDYzFwVE1XaGFSekZ3WW1wQmNVMUJWVWRCZVhSc1kwRk5hRUZQWjBjcmMyRkVWbUpRUzNaV1RWWXdVMEkwQ2l0QlJsRjBSMUF6ZUZOWVZraHpVREVyTVZWaFVXVkxRazFCVlVkQmVYUnNZMEZPUWtGT1RFRm9hbUZRTURoS1lUZG5TMlI1VjBSUWJFNWxPRWt5V0d3S0wyZFJOMDFCZUd0a1EwTXpjR1JtTDBaUVVUbEhUWEZWZDNGMllsQXZWMUFyUkU5T1ZsUjZNMGMxUlZkNGVIRnRNbGxHV1VjeU9FbEtRVzg5Q2kwdExTMHRSVTVFSUVORlVsUkpSa2xEUVZSRkxTMHRMUzBLCiAgICBjbGllbnQta2V5LWRhdGE6IGNHeGhZMlZvYjJ4a1pYSXNJRzV2ZENCaElHdGxlUW89CmNvbnRleHRzOgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItZ2F0ZXdheSIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1nYXRld2F5IgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKLSBuYW1lOiAidGVzdC1jbHVzdGVyIgogIGNvbnRleHQ6CiAgICBjbHVzdGVyOiAidGVzdC1jbHVzdGVyIgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKLSBuYW1lOiAidGVzdC1jbHVzdGVyLXNlY29uZCIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1zZWNvbmQiCiAgICB1c2VyOiAidGVzdC1jbHVzdGVyIgotIG5hbWU6ICJ0ZXN0LWNsdXN0ZXItaW4tY2x1c3RlciIKICBjb250ZXh0OgogICAgY2x1c3RlcjogInRlc3QtY2x1c3Rlci1pbi1jbHVzdGVyIgogICAgdXNlcjogInRlc3QtY2x1c3RlciIKY3VycmVudC1jb250ZXh0OiAidGVzdC1jbHVzdGVyLWdhdGV3YXkiCg==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/kubeconfig
    virtualcluster.fn.crossplane.io/credentials-sha256: fbf9558549d86bf348f147496c32caec52be51ddeaeeb61500b55cd94a2b1261
    virtualcluster.fn.crossplane.io/warming: '[{"endpoint":"second","url":"https://203.0.113.8:443","serverName":"kubernetes","via":"vc-test-cluster-second-a72d509e11","since":"2026-06-01T12:00:00Z"}]'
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
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/service/default/9e2f7dd6c0
    virtualcluster.fn.crossplane.io/applied: '{"class":"example.com/blue","ports":[{"name":"k3s-server-port","port":8888,"targetPort":6443,"protocol":"TCP"}],"sourceRanges":["198.51.100.0/24"]}'
    virtualcluster.fn.crossplane.io/served: "1"
  creationTimestamp: "2026-06-01T12:00:00Z"
  labels:
    virtualcluster.fn.crossplane.io/endpoint: default
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-default-9e2f7dd6c0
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
  uid: virtualcluster/service/default/9e2f7dd6c02026-06-01T12:00:00Z
spec:
  loadBalancerClass: example.com/blue
  loadBalancerSourceRanges:
  - 198.51.100.0/24
  ports:
  - name: k3s-server-port
    port: 8888
    protocol: TCP
    targetPort: 6443
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
status:
  loadBalancer:
    ingress:
    - ip: 203.0.113.7
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtualcluster/service/second/a72d509e11
    virtualcluster.fn.crossplane.io/applied: '{"ports":[{"name":"k3s-server-port","port":443,"targetPort":6443,"protocol":"TCP"}]}'
    virtualcluster.fn.crossplane.io/served: "1"
  creationTimestamp: "2026-06-01T12:00:00Z"
  generation: 1
  labels:
    virtualcluster.fn.crossplane.io/endpoint: second
    virtualcluster.fn.crossplane.io/owner: test-cluster
  name: vc-test-cluster-second-a72d509e11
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
  uid: 2026-06-01T12:00:00Z-1
spec:
  ports:
  - name: k3s-server-port
    port: 443
    protocol: TCP
    targetPort: 6443
  selector:
    cluster: test-cluster
    role: server
  type: LoadBalancer
status:
  loadBalancer:
    ingress:
    - ip: 203.0.113.8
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
  readyReplicas: 1
  replicas: 1
  updateRevision: k3k-test-cluster-server-6d4b7c9f58
  updatedReplicas: 1
