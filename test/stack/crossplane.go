package stack

import (
	"context"
	"errors"
	"net/http"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// CrossplaneNamespace is where Crossplane and its functions are installed.
const CrossplaneNamespace = "crossplane-system"

// FastEdits is a flag for Crossplane, which throttles an XR for 5 minutes once it has
// spent 100 tokens. One edit costs about 20, and tests edit faster than people.
const FastEdits = "--circuit-breaker-burst=1000"

const (
	clientCertificateSecret = "crossplane-tls-client"
	crossplaneMetricsPort   = "8090"
	crossplaneHealthPort    = "8091"
)

func (s *Stack) startCrossplane(ctx context.Context) error {
	if err := s.applyChartRBAC(ctx); err != nil {
		return err
	}
	core, err := s.serviceAccountKubeconfig(ctx, CrossplaneNamespace, "crossplane")
	if err != nil {
		return err
	}
	// This can lose a race with role aggregation or with discovery.
	if err := Eventually(ctx, func() error {
		_, err := output(tool(ctx, core, "crossplane-core", "core", "init",
			"--enable-webhooks=false",
			"--cr-ds-path", checkout.Path(".tools", "share", "crossplane-crds"),
			"--tlsca-secret-name", "crossplane-root-ca",
			"--tls-client-secret-name", clientCertificateSecret,
		))
		return err
	}); err != nil {
		return err
	}
	return errors.Join(s.startRBACManager(ctx), s.startCore(ctx, core))
}

// applyChartRBAC gives Crossplane what its Helm chart does, and nothing more.
func (s *Stack) applyChartRBAC(ctx context.Context) error {
	chart, err := output(tool(ctx, s.Kubeconfig, "helm", "template", "crossplane",
		checkout.Path(".tools", "share", "crossplane-chart"), "--namespace", CrossplaneNamespace))
	if err != nil {
		return err
	}
	objects, err := checkout.ParseObjects(chart)
	if err != nil {
		return err
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: CrossplaneNamespace}}
	if err := s.Client.Create(ctx, namespace); err != nil {
		return err
	}
	for _, object := range objects {
		switch object.GetKind() {
		case "ServiceAccount", "ClusterRole", "ClusterRoleBinding":
			if err := s.Client.Create(ctx, object); err != nil {
				return err
			}
		}
	}
	return nil
}

// xrRoles stand in for two that the RBAC manager makes once it sees our XRD: Crossplane's, and an editor's.
const xrRoles = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: virtualclusters
  labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}
rules:
- apiGroups: [` + Group + `]
  resources: [virtualclusters, virtualclusters/status, virtualclusters/finalizers]
  verbs: ["*"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crossplane:composite:virtualclusters.` + Group + `:aggregate-to-edit
rules:
- apiGroups: [` + Group + `]
  resources: [virtualclusters, virtualclusters/status]
  verbs: ["*"]
`

func (s *Stack) startRBACManager(ctx context.Context) error {
	if s.k3kController != "" {
		// Both programs insist on port 8080.
		return s.Apply(ctx, xrRoles)
	}
	kubeconfig, err := s.serviceAccountKubeconfig(ctx, CrossplaneNamespace, "rbac-manager")
	if err != nil {
		return err
	}
	return s.daemon("crossplane-rbac", tool(ctx, kubeconfig, "crossplane-core", "rbac", "start",
		"--provider-clusterrole", "crossplane:allowed-provider-permissions"))
}

func (s *Stack) startCore(ctx context.Context, kubeconfig string) error {
	certificates, err := s.mountSecret(ctx, clientCertificateSecret)
	if err != nil {
		return err
	}
	cache, err := s.writeState("xpkg-cache", nil)
	if err != nil {
		return err
	}
	args := append([]string{
		"core", "start",
		"--enable-webhooks=false",
		"--tls-client-certs-dir", certificates,
		"--tls-client-secret-name", clientCertificateSecret,
		"--xpkg-cache-dir", cache,
		"--metrics-port", crossplaneMetricsPort,
		"--health-probe-port", crossplaneHealthPort,
	}, s.crossplaneFlags...)
	if err := s.daemon("crossplane", tool(ctx, kubeconfig, "crossplane-core", args...)); err != nil {
		return err
	}
	return waitForURL(ctx, http.DefaultClient, "http://127.0.0.1:"+crossplaneHealthPort+"/readyz")
}

func (s *Stack) serviceAccountKubeconfig(ctx context.Context, namespace, name string) (string, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))},
	}
	if err := s.Client.SubResource("token").Create(ctx, account, request); err != nil {
		return "", err
	}
	return s.writeKubeconfig(name, request.Status.Token)
}

// mountSecret waits for one of Crossplane's TLS Secrets, and returns a folder of its keys.
func (s *Stack) mountSecret(ctx context.Context, name string) (string, error) {
	var secret corev1.Secret
	if err := Eventually(ctx, func() error {
		if err := s.Client.Get(ctx, client.ObjectKey{Namespace: CrossplaneNamespace, Name: name}, &secret); err != nil {
			return err
		}
		if len(secret.Data[corev1.TLSCertKey]) == 0 {
			return errors.New("no certificate yet in Secret " + name)
		}
		return nil
	}); err != nil {
		return "", err
	}
	return s.writeState(name, secret.Data)
}
