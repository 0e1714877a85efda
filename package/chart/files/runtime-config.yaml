# Runs the function for production. Crossplane's own default is one replica with
# no probes and no resources.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-virtualcluster
spec:
  deploymentTemplate:
    spec:
      replicas: 2
      selector: {} # Required by the schema. Crossplane fills it in.
      template:
        metadata:
          labels:
            app.kubernetes.io/name: function-virtualcluster
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "8080"
        spec:
          automountServiceAccountToken: false # The function never calls Kubernetes.
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile:
              type: RuntimeDefault
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/name: function-virtualcluster
          containers:
          - name: package-runtime
            resources:
              requests:
                cpu: 50m
                memory: 64Mi
              limits:
                memory: 256Mi
            # The gRPC port demands a client certificate, which the kubelet lacks.
            readinessProbe:
              httpGet:
                path: /readyz
                port: metrics
              periodSeconds: 5
            livenessProbe:
              httpGet:
                path: /healthz
                port: metrics
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities:
                drop: [ALL]
