package e2e

import (
	"net/netip"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// These are specs that k3k brings to work only as we send them.

func TestASizeThatK3kRespellsIsProvisioned(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(port8888Spec, "persistence: {storageRequestSize: 1.5Gi},", "")
	vc.WaitReady()
	vc.waitConnects()
	expect.Equal(t, "volume claims", 1, len(vc.volumeClaims()))
}

func TestAnIngressBesideALoadBalancerGetsNoAddressAsAName(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`{tlsSANs: [guest.example.com],
  expose: {ingress: {}, loadBalancer: {loadBalancerClass: example.com/blue}}}`)
	// An IP in the Ingress would stop k3k before the kubeconfig. The Cluster is never Ready
	// here, since k3k's controller then calls it through the Ingress, which nothing serves.
	vc.waitAddress(stack.Blue)
	vc.WaitReason("KubeconfigReady", "Available")
	vc.waitConnects()
	names, _, err := unstructured.NestedStringSlice(vc.cluster().Object, "spec", "tlsSANs")
	expect.NoError(t, err)
	expect.Equal(t, "tlsSANs", []string{"guest.example.com"}, names)
}

func TestAFixedIPIsInTheFirstCertificate(t *testing.T) {
	t.Parallel()
	vc, _ := startOnPort8888(t, "loadBalancerIP: "+newAddress("127.10.200"))
	byAddress := editCluster(t, vc.kubeconfig(), func(c *clientcmdapi.Cluster) { c.TLSServerName = "" })
	vc.waitConnectsWith(byAddress, netip.Addr{})
}

func TestAClusterWithPersistenceNoneIsAdopted(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	servers := vc.applyCluster("persistence: {type: none}")
	vc.Apply(port8888Spec, "", "")
	mergePatch(t, vc.object(), `{"metadata": {"annotations": {"virtualcluster.fn.crossplane.io/adopt": "true"}}}`)
	vc.WaitReady()
	vc.waitConnects()
	expect.Equal(t, "servers", servers, vc.Servers())
}
