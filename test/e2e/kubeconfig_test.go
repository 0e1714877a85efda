package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestKubectlReachesTheGuest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.apply(`
expose:
  loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8001}
  additionalLoadBalancers:
  - {name: second, loadBalancerClass: example.com/green, serverPort: 8002}`)
	xr := vc.waitReady()
	server, err := host.K3k.APIServer(t.Context(), vc.ObjectKey)
	must(t, err)
	defer server.Close()
	must(t, server.Sync(t.Context()))

	ref := xr.Status.KubeconfigSecretRef
	kubeconfig := vc.secret(ref.Name).Data[ref.Key]
	kubectl := func(kubeconfig []byte, args ...string) (string, error) {
		file := filepath.Join(t.TempDir(), "kubeconfig")
		must(t, os.WriteFile(file, kubeconfig, 0o600))
		out, err := host.Kubectl(t.Context(), nil, append(args, "--kubeconfig", file, "get", "--raw", "/version")...)
		return string(out), err
	}

	answer, err := kubectl(kubeconfig)
	must(t, err)
	equal(t, "answer", "system:admin at "+urlOf(vc.waitAddress(stack.Blue), 8001), answer)
	answer, err = kubectl(kubeconfig, "--context", "guest-second")
	must(t, err)
	equal(t, "answer through the second load balancer", "system:admin at "+xr.Status.Endpoints[1].URL, answer)

	// These show that both sides checked a certificate above.
	_, err = kubectl(kubeconfig, "--tls-server-name", "elsewhere")
	if err == nil {
		t.Fatal("kubectl accepted a certificate for another name")
	}
	mentions(t, err.Error(), "certificate is valid for kubernetes")

	config, err := clientcmd.Load(kubeconfig)
	must(t, err)
	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: "no-certificate"}
	anonymous, err := clientcmd.Write(*config)
	must(t, err)
	if answer, err := kubectl(anonymous); err == nil {
		t.Errorf("a client with no certificate got the answer %q", answer)
	}
}

func TestKubeconfigOutlivesItsSource(t *testing.T) {
	t.Parallel()
	vc, _ := startOnBlue(t)
	before := settled(t, vc)
	equal(t, "composed objects", 3, len(before))

	source := vc.secret("k3k-guest-kubeconfig")
	vc.waitUntil(func(xr *stack.XR) error {
		// Each time, since a late reconcile of the stand-in's would write it again.
		must(t, client.IgnoreNotFound(host.Client.Delete(t.Context(), source)))
		if c := xr.Condition("KubeconfigReady"); !strings.Contains(c.Message, source.Name) {
			return fmt.Errorf("the missing Secret is not reported: %+v", c)
		}
		return allIsWell(xr)
	})
	equal(t, "composed objects", before, composed(t, vc.Namespace))
}

func TestNothingChangesAtRest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.apply(`
tlsSANs: [b.example.com, a.example.com]
expose:
  annotations: {team: a, cost-centre: b}
  loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888, hostname: guest.example.com}
  additionalLoadBalancers:
  - {name: second, loadBalancerClass: example.com/green, allocateLoadBalancerNodePorts: false}`)
	vc.waitReady()
	before := settled(t, vc)
	equal(t, "composed objects", 4, len(before))

	for range 3 {
		issued := vc.secret("k3k-guest-kubeconfig").Data["kubeconfig.yaml"]
		must(t, host.K3k.Reissue(t.Context(), vc.ObjectKey))
		if bytes.Equal(issued, vc.secret("k3k-guest-kubeconfig").Data["kubeconfig.yaml"]) {
			t.Fatal("the stand-in reissued nothing")
		}
		vc.reconcile()
		vc.waitReady()
		must(t, host.Function.Restart(t.Context()))
		vc.reconcile()
		vc.waitReady()
	}
	equal(t, "composed objects", before, composed(t, vc.Namespace))
}
