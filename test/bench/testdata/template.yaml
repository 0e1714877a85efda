# The peer gets this. It makes the Cluster, the Service and the URL, and leaves
# out the validation, replacement and kubeconfig that ours also does.
apiVersion: gotemplating.fn.crossplane.io/v1beta1
kind: GoTemplate
source: Inline
inline:
  template: |
    {{- $xr := .observed.composite.resource }}
    {{- $lb := $xr.spec.expose.loadBalancer }}
    {{- $port := $lb.serverPort | default 443 | int }}
    {{- $key := "virtualcluster/service/default/9e2f7dd6c0" }}
    {{- $ingress := dig "resources" $key "resource" "status" "loadBalancer" "ingress" (list) .observed }}
    {{- $phase := dig "resources" "virtualcluster/cluster" "resource" "status" "phase" "" .observed }}
    apiVersion: k3k.io/v1beta1
    kind: Cluster
    metadata:
      name: {{ $xr.metadata.name }}
      annotations:
        gotemplating.fn.crossplane.io/composition-resource-name: virtualcluster/cluster
        gotemplating.fn.crossplane.io/ready: "{{ ternary "True" "False" (eq $phase "Ready") }}"
    spec:
      mode: {{ $xr.spec.mode }}
      tlsSANs: [{{ range $ingress }}{{ .ip }},{{ end }}]
    ---
    apiVersion: v1
    kind: Service
    metadata:
      annotations:
        gotemplating.fn.crossplane.io/composition-resource-name: {{ $key }}
        gotemplating.fn.crossplane.io/ready: "{{ ternary "False" "True" (empty $ingress) }}"
    spec:
      type: LoadBalancer
      loadBalancerClass: {{ $lb.loadBalancerClass }}
      selector: {cluster: {{ $xr.metadata.name }}, role: server}
      ports:
      - {name: k3s-server-port, port: {{ $port }}, targetPort: 6443}
    {{- if $ingress }}
    ---
    apiVersion: {{ $xr.apiVersion }}
    kind: {{ $xr.kind }}
    status:
      url: https://{{ (first $ingress).ip }}:{{ $port }}
    {{- end }}
