package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

func TestKubectlReachesTheGuest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	// The server starts first, so its certificate has no load balancer's address.
	vc.Apply(`{}`)
	vc.WaitReady()
	vc.Apply(`
expose:
  loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8001}
  additionalLoadBalancers:
  - {name: second, loadBalancerClass: example.com/green, serverPort: 8002}`)
	xr := vc.waitReadyAt(urlOf(vc.waitAddress(stack.Blue), 8001))

	ref := xr.Status.KubeconfigSecretRef
	kubeconfig := vc.secret(ref.Name).Data[ref.Key]
	kubectl := func(kubeconfig []byte, args ...string) (string, error) {
		file := filepath.Join(t.TempDir(), "kubeconfig")
		expect.NoError(t, os.WriteFile(file, kubeconfig, 0o600))
		out, err := host.Kubectl(t.Context(), nil, append(args, "--kubeconfig", file, "get", "--raw", "/version")...)
		return string(out), err
	}

	config, err := clientcmd.Load(kubeconfig)
	expect.NoError(t, err)
	for context, url := range map[string]string{"": xr.Status.URL, "guest-second": xr.Status.Endpoints[1].URL} {
		cluster := config.Contexts[cmp.Or(context, config.CurrentContext)].Cluster
		expect.Equal(t, "server of context "+context, url, config.Clusters[cluster].Server)
		var answer standin.Answer
		expect.Eventually(t, func() error {
			out, err := kubectl(kubeconfig, "--context="+context)
			if err != nil {
				return err
			}
			return json.Unmarshal([]byte(out), &answer)
		})
		expect.Equal(t, "answer at "+url, vc.adminAt(6443), answer)
	}

	// These show that both sides checked a certificate above.
	_, err = kubectl(kubeconfig, "--tls-server-name", "elsewhere")
	if err == nil {
		t.Fatal("kubectl accepted a certificate for another name")
	}
	expect.Mentions(t, err.Error(), "certificate is valid for kubernetes")

	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: "no-certificate"}
	anonymous, err := clientcmd.Write(*config)
	expect.NoError(t, err)
	if answer, err := kubectl(anonymous); err == nil {
		t.Errorf("a client with no certificate got the answer %q", answer)
	}
}

func TestTheFunctionWakesK3kWhenItsSecretIsDeleted(t *testing.T) {
	t.Parallel()
	vc, _ := startOnBlue(t)
	ours := settled(t, vc)["Secret/guest-kubeconfig"]
	source := vc.secret("k3k-guest-kubeconfig")
	wokenAt := func() string { return vc.cluster().GetAnnotations()[stack.Group+"/woken-at"] }
	exists := func() error { return host.Client.Get(t.Context(), client.ObjectKeyFromObject(source), source) }

	expect.Eventually(t, func() error {
		if wokenAt() != "" {
			return exists()
		}
		// Each time, since a late reconcile of k3k's would write the Secret again unasked.
		expect.NoError(t, client.IgnoreNotFound(host.Client.Delete(t.Context(), source)))
		vc.Reconcile()
		return errors.New("k3k has not been woken")
	})
	vc.waitConnectsWith(vc.adminKubeconfig(), netip.Addr{})

	// The next wake-up is 10 minutes away, and our Secret outlives its source meanwhile.
	first := wokenAt()
	vc.WaitUntil(func(xr *stack.XR) error {
		expect.NoError(t, client.IgnoreNotFound(host.Client.Delete(t.Context(), source)))
		if c := xr.Condition("KubeconfigReady"); !strings.Contains(c.Message, source.Name) {
			return fmt.Errorf("the missing Secret is not reported: %+v", c)
		}
		return xr.AllIsWell()
	})
	vc.Reconcile()
	expect.Equal(t, "the last wake-up", first, wokenAt())
	expect.Equal(t, "our Secret", ours, composed(t, vc.Namespace)["Secret/guest-kubeconfig"])
}

// A wait is shorter than the TTL at rest, so this relies on Crossplane's watch of what we require.
func TestANewAuthorityReachesTheSecret(t *testing.T) {
	t.Parallel()
	vc, _ := startOnBlue(t)
	settled(t, vc)
	before := vc.secret("guest-kubeconfig").Data["ca.crt"]

	source := vc.secret("k3k-guest-kubeconfig")
	reissued, _, err := standin.AdminKubeconfigs()
	expect.NoError(t, err)
	source.Data["kubeconfig.yaml"] = reissued
	expect.NoError(t, host.Client.Update(t.Context(), source))
	expect.Eventually(t, func() error {
		if bytes.Equal(before, vc.secret("guest-kubeconfig").Data["ca.crt"]) {
			return errors.New("the Secret has the old authority")
		}
		return nil
	})
}

func TestNothingChangesAtRest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`
tlsSANs: [b.example.com, a.example.com]
expose:
  annotations: {team: a, cost-centre: b}
  loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888, hostname: guest.example.com}
  additionalLoadBalancers:
  - {name: second, loadBalancerClass: example.com/green, allocateLoadBalancerNodePorts: false}`)
	vc.WaitReady()
	before := settled(t, vc)
	expect.Equal(t, "composed objects", 4, len(before))

	for range 3 {
		expect.NoError(t, host.ReconcileK3k(t.Context(), vc.ObjectKey))
		vc.Reconcile()
		vc.WaitReady()
		expect.NoError(t, host.Function.Restart(t.Context()))
		vc.Reconcile()
		vc.WaitReady()
	}
	expect.Equal(t, "composed objects", before, composed(t, vc.Namespace))
}
