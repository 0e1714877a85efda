package e2e

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// These tests have no XR. They state what other tests rely on in k3k, so that a
// run against its real controller shows where the stand-in is wrong.

// applyCluster applies a k3k Cluster with some fields, and returns its servers once they run.
func (v virtualCluster) applyCluster(fields string) map[string]types.UID {
	v.T.Helper()
	const cluster = `{apiVersion: k3k.io/v1beta1, kind: Cluster, metadata: {namespace: %s, name: %s}, spec: {%s}}`
	expect.NoError(v.T, host.Apply(v.T.Context(), "---\n"+fmt.Sprintf(cluster, v.Namespace, v.Name, fields)))
	return v.Servers()
}

func (v virtualCluster) adminKubeconfig() []byte {
	v.T.Helper()
	return v.secret(standin.ChildKey(v.ObjectKey, "kubeconfig").Name).Data["kubeconfig.yaml"]
}

func TestK3kRewritesTheClusterWhenItAddsItsFinalizer(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.applyCluster(`serverResources: {limits: {memory: 1.5Gi}}, serverArgs: []`)
	cluster := vc.cluster()
	spec, _, err := unstructured.NestedMap(cluster.Object, "spec")
	expect.NoError(t, err)
	expect.Equal(t, "finalizers", []string{"cluster.k3k.io/finalizer"}, cluster.GetFinalizers())
	respelled := map[string]any{"limits": map[string]any{"memory": "1536Mi"}}
	expect.Equal[any](t, "serverResources", respelled, spec["serverResources"])
	defaults := map[string]any{"type": "dynamic", "storageRequestSize": "2G"}
	expect.Equal[any](t, "persistence", defaults, spec["persistence"])
	expect.Equal(t, "serverArgs", nil, spec["serverArgs"])
}

func TestK3kRestartsServersOnlyForSomeEdits(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	const first = "k3k-guest-server-0"
	servers := vc.applyCluster("")
	var fields []string
	for _, edit := range []struct {
		field    string
		restarts bool
	}{
		{"tlsSANs: [guest.example.com], agentArgs: [--debug]", false},
		{"podSecurityContext: {}, serverArgs: []", false},
		{"securityContext: {}", true},
		{"serverAffinity: {}", true},
		{"serverEnvs: [{name: GOGC, value: low}]", true},
		{"servers: 2", true},
	} {
		before := servers
		fields = append(fields, edit.field)
		servers = vc.applyCluster(strings.Join(fields, ", "))
		expect.Equal(t, "restart after "+edit.field, edit.restarts, before[first] != servers[first])
	}
}

func TestK3kServesANewNameOnlyAfterARestart(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.applyCluster("")
	claims := vc.volumeClaims()
	expect.Equal(t, "volume claims", 1, len(claims))
	for name := range claims {
		var claim corev1.PersistentVolumeClaim
		expect.NoError(t, host.Client.Get(t.Context(), client.ObjectKey{Namespace: vc.Namespace, Name: name}, &claim))
		expect.Equal(t, "the Cluster controls its claim", true, metav1.IsControlledBy(&claim, vc.cluster()))
	}
	vc.waitConnectsWith(vc.adminKubeconfig(), netip.Addr{})
	askForNewName := func(c *clientcmdapi.Cluster) { c.TLSServerName = "new.example.com" }
	byName := editCluster(t, vc.adminKubeconfig(), askForNewName)

	vc.applyCluster("tlsSANs: [new.example.com]")
	expect.Mentions(t, vc.waitUnreachable(byName).Error(), "not new.example.com")

	// The kubeconfig is from before the restart, so the volume has kept the cluster's identity.
	vc.applyCluster("tlsSANs: [new.example.com], serverArgs: [--debug]")
	vc.waitConnectsWith(byName, netip.Addr{})
	expect.Equal(t, "volume claims", claims, vc.volumeClaims())
}

func TestK3kLosesAnEphemeralClusterInARestart(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.applyCluster("persistence: {type: ephemeral}")
	expect.Equal(t, "volume claims", 0, len(vc.volumeClaims()))
	old := vc.adminKubeconfig()
	vc.waitConnectsWith(old, netip.Addr{})

	vc.applyCluster("persistence: {type: ephemeral}, serverArgs: [--debug]")
	expect.NoError(t, host.ReconcileK3k(t.Context(), vc.ObjectKey))
	vc.waitConnectsWith(vc.adminKubeconfig(), netip.Addr{})
	expect.Mentions(t, vc.waitUnreachable(old).Error(), "unknown authority")
}
