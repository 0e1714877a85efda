package e2e

import (
	"fmt"
	"net/netip"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// waitConnects waits until the composed kubeconfig reaches the guest. kube-proxy lags behind an XR's status.
func (v virtualCluster) waitConnects() stack.Call {
	v.T.Helper()
	return v.waitConnectsWith(v.kubeconfig(), netip.Addr{})
}

// waitConnectsWith is waitConnects with any kubeconfig, and from a source address unless that is zero.
func (v virtualCluster) waitConnectsWith(kubeconfig []byte, source netip.Addr) stack.Call {
	v.T.Helper()
	var call stack.Call
	expect.Eventually(v.T, func() (err error) {
		call, err = stack.ConnectFrom(v.T.Context(), kubeconfig, source)
		return err
	})
	return call
}

// waitUnreachable waits until a kubeconfig no longer reaches the guest, and returns why.
func (v virtualCluster) waitUnreachable(kubeconfig []byte) error {
	v.T.Helper()
	var failure error
	expect.Eventually(v.T, func() error {
		var call stack.Call
		if call, failure = stack.Connect(v.T.Context(), kubeconfig); failure == nil {
			return fmt.Errorf("%s still answers", call.URL)
		}
		return nil
	})
	return failure
}

// follow starts a client that follows the composed Secret, once that works. The returned function stops it.
func (v virtualCluster) follow() func() stack.Traffic {
	v.T.Helper()
	v.waitConnects()
	stop := host.Follow(v.T.Context(), client.ObjectKey{Namespace: v.Namespace, Name: v.Name + "-kubeconfig"})
	v.T.Cleanup(func() { stop() })
	return stop
}

// waitK3kRests waits for k3k's last write to a Cluster that is Ready. It does not wait for any other.
func (v virtualCluster) waitK3kRests() {
	v.T.Helper()
	expect.Eventually(v.T, func() error {
		cluster := stack.Object(standin.ClusterKind, v.ObjectKey)
		if err := host.Client.Get(v.T.Context(), v.ObjectKey, cluster); err != nil {
			return client.IgnoreNotFound(err)
		}
		if phaseOf(cluster) == "Ready" && cluster.GetLabels()[standin.ProviderLabel] == "" {
			return fmt.Errorf("k3k has not labelled Cluster %s", v.ObjectKey)
		}
		return nil
	})
}

func phaseOf(cluster *unstructured.Unstructured) string {
	phase, _, _ := unstructured.NestedString(cluster.Object, "status", "phase")
	return phase
}

func (v virtualCluster) volumeClaims() map[string]types.UID {
	v.T.Helper()
	claims, err := host.VolumeClaims(v.T.Context(), v.ObjectKey)
	expect.NoError(v.T, err)
	return claims
}

// adminAt is what the cluster's first server answers to its administrator on a port.
func (v virtualCluster) adminAt(port uint16) standin.Answer {
	return standin.Answer{User: "system:admin", Pod: standin.ChildKey(v.ObjectKey, "server-0"), Port: port}
}

// editCluster returns a kubeconfig with a change to its current context's cluster.
func editCluster(t *testing.T, kubeconfig []byte, edit func(*clientcmdapi.Cluster)) []byte {
	t.Helper()
	config, err := clientcmd.Load(kubeconfig)
	expect.NoError(t, err)
	edit(config.Clusters[config.Contexts[config.CurrentContext].Cluster])
	edited, err := clientcmd.Write(*config)
	expect.NoError(t, err)
	return edited
}
