package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

func TestKubectlReachesTheGuest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	// The server starts first, so its certificate has no load balancer's address.
	vc.apply(`{}`)
	vc.waitReady()
	vc.apply(`
expose:
  loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8001}
  additionalLoadBalancers:
  - {name: second, loadBalancerClass: example.com/green, serverPort: 8002}`)
	xr := vc.waitReadyAt(urlOf(vc.waitAddress(stack.Blue), 8001))

	ref := xr.Status.KubeconfigSecretRef
	kubeconfig := vc.secret(ref.Name).Data[ref.Key]
	kubectl := func(kubeconfig []byte, args ...string) (string, error) {
		file := filepath.Join(t.TempDir(), "kubeconfig")
		must(t, os.WriteFile(file, kubeconfig, 0o600))
		out, err := host.Kubectl(t.Context(), nil, append(args, "--kubeconfig", file, "get", "--raw", "/version")...)
		return string(out), err
	}

	config, err := clientcmd.Load(kubeconfig)
	must(t, err)
	for context, url := range map[string]string{"": xr.Status.URL, "guest-second": xr.Status.Endpoints[1].URL} {
		cluster := config.Contexts[cmp.Or(context, config.CurrentContext)].Cluster
		equal(t, "server of context "+context, url, config.Clusters[cluster].Server)
		var answer standin.Answer
		eventually(t, func() error {
			out, err := kubectl(kubeconfig, "--context="+context)
			if err != nil {
				return err
			}
			return json.Unmarshal([]byte(out), &answer)
		})
		equal(t, "answer at "+url, vc.adminAt(6443), answer)
	}

	// These show that both sides checked a certificate above.
	_, err = kubectl(kubeconfig, "--tls-server-name", "elsewhere")
	if err == nil {
		t.Fatal("kubectl accepted a certificate for another name")
	}
	mentions(t, err.Error(), "certificate is valid for kubernetes")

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
		// Each time, since a late reconcile of k3k's would write it again.
		must(t, client.IgnoreNotFound(host.Client.Delete(t.Context(), source)))
		if c := xr.Condition("KubeconfigReady"); !strings.Contains(c.Message, source.Name) {
			return fmt.Errorf("the missing Secret is not reported: %+v", c)
		}
		return xr.AllIsWell()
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
		must(t, host.ReconcileK3k(t.Context(), vc.ObjectKey))
		vc.reconcile()
		vc.waitReady()
		must(t, host.Function.Restart(t.Context()))
		vc.reconcile()
		vc.waitReady()
	}
	equal(t, "composed objects", before, composed(t, vc.Namespace))
}
