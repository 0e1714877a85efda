package stack

import (
	"context"
	"encoding/json"
	"os"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// KubectlGuest runs kubectl with an XR's composed kubeconfig, and returns who answered.
func (s *Stack) KubectlGuest(ctx context.Context, xr client.ObjectKey, flags ...string) (standin.Answer, error) {
	var answer standin.Answer
	var secret corev1.Secret
	if err := s.Client.Get(ctx, KubeconfigKey(xr), &secret); err != nil {
		return answer, err
	}
	file := s.path("state", xr.Namespace+"."+xr.Name+".kubeconfig")
	if err := os.WriteFile(file, secret.Data["value"], 0o600); err != nil {
		return answer, err
	}
	text, err := s.Kubectl(ctx, nil, append([]string{"get", "--raw", "/version", "--kubeconfig", file}, flags...)...)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(text, &answer)
	return answer, err
}

// KubeconfigKey names an XR's composed Secret.
func KubeconfigKey(xr client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: xr.Namespace, Name: xr.Name + "-kubeconfig"}
}
