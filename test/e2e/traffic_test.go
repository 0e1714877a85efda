package e2e

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestEachPortLeadsToItsOwnCluster(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	// Two in one namespace, so that a selector that is too wide reaches the other.
	vcs := []virtualCluster{newVirtualCluster(t, namespace, "first"), newVirtualCluster(t, namespace, "second")}
	for _, vc := range vcs {
		vc.Apply(port8888Spec, "", "etcdPort: 12379, additionalPorts: [{name: alt, port: 9999, targetPort: 6443}]")
	}
	for _, vc := range vcs {
		vc.WaitReady()
	}
	for _, vc := range vcs {
		service := vc.waitAddress(stack.Blue)
		for port, target := range map[int]uint16{8888: 6443, 9999: 6443, 12379: 2379} {
			url := urlOf(service, port)
			kubeconfig := editCluster(t, vc.kubeconfig(), func(c *clientcmdapi.Cluster) { c.Server = url })
			vc.waitConnectsWith(kubeconfig, netip.Addr{})
			// kube-proxy picks a pod at random.
			for range 10 {
				call, err := stack.Connect(t.Context(), kubeconfig)
				expect.NoError(t, err)
				expect.Equal(t, "answer at "+url, vc.adminAt(target), call.Answer)
			}
		}
	}
}

func TestKubeconfigWorksWithNoLoadBalancer(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`{}`)
	url := vc.WaitReady().Status.URL
	expect.Equal(t, "call", stack.Call{URL: url, Answer: vc.adminAt(6443)}, vc.waitConnects())
}

func TestSourceRangesKeepOthersOut(t *testing.T) {
	t.Parallel()
	const spec = `
expose:
  loadBalancer:
    loadBalancerClass: %s
    loadBalancerSourceRanges: [%s]
    replacement: {warmupPeriod: 1s, drainPeriod: %s}`
	const narrow, wide = "127.1.0.0/24", "127.1.0.0/16"
	insider, outsider := netip.MustParseAddr("127.1.0.1"), netip.MustParseAddr("127.1.1.1")
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	onlyInsiderGetsIn := func(service string, kubeconfig []byte) {
		t.Helper()
		vc.waitConnectsWith(kubeconfig, insider)
		if _, err := stack.ConnectFrom(t.Context(), kubeconfig, outsider); !errors.Is(err, stack.ErrDropped) {
			t.Errorf("%s did not drop a client outside its ranges: the call's error is %v", service, err)
		}
	}

	vc.Apply(spec, stack.Blue.Class, narrow, time.Hour)
	vc.WaitReady()
	old := vc.kubeconfig()
	onlyInsiderGetsIn("the Service", old)

	vc.Apply(spec, stack.Green.Class, narrow, time.Hour)
	vc.WaitPhase("Draining")
	expect.Equal(t, "URL", urlOf(vc.waitAddress(stack.Green), 443), vc.waitConnectsWith(vc.kubeconfig(), insider).URL)
	onlyInsiderGetsIn("the new Service", vc.kubeconfig())
	onlyInsiderGetsIn("the old Service", old)

	// That the outsider now gets in shows that only the ranges kept it out.
	vc.Apply(spec, stack.Green.Class, wide, time.Hour)
	vc.waitConnectsWith(vc.kubeconfig(), outsider)
	settled(t, vc)
	onlyInsiderGetsIn("the old Service, once the new one is wider,", old)
}
