package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const existingCluster = `
apiVersion: k3k.io/v1beta1
kind: Cluster
metadata: {name: guest, namespace: %s}
spec:
  mode: virtual
  servers: 3
  version: v1.33.1-k3s1
  serverArgs: [--disable=traefik]
  tlsSANs: [old.example.com]
`

func TestExistingClusterIsAdoptedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(existingCluster, vc.Namespace)))
	servers := vc.Servers()
	expect.Eventually(t, func() error {
		if phase := phaseOf(vc.cluster()); phase != "Ready" {
			return fmt.Errorf("the Cluster is %q", phase)
		}
		return nil
	})
	vc.waitK3kRests()
	before := vc.cluster()
	untouched := func() *stack.XR {
		t.Helper()
		vc.Reconcile()
		xr := vc.WaitUntil(func(xr *stack.XR) error {
			if xr.Condition("SpecValid").Status != metav1.ConditionFalse {
				return fmt.Errorf("not refused: %+v", xr.Status)
			}
			return nil
		})
		expect.Equal(t, "Cluster", before, vc.cluster())
		expect.Equal(t, "composed objects", 0, len(composed(t, vc.Namespace)))
		return xr
	}

	const spec = `{mode: virtual, servers: %d, version: v1.33.1+k3s1, serverArgs: [--disable=traefik],
  tlsSANs: [%s], %s}`
	vc.Apply(spec, 1, "", "")
	vc.WaitReason("SpecValid", "NameInUse")
	expect.Mentions(t, untouched().Condition("SpecValid").Message, stack.Group+"/adopt")

	mergePatch(t, vc.object(), `{"metadata": {"annotations": {"`+stack.Group+`/adopt": "true"}}}`)
	expect.Mentions(t, untouched().Condition("SpecValid").Message, "servers", "old.example.com")

	vc.Apply(spec, 3, "old.example.com", "")
	xr := vc.WaitReady()
	adopted := vc.cluster()
	expect.Equal(t, "UID", before.GetUID(), adopted.GetUID())
	expect.Equal(t, "spec", before.Object["spec"], adopted.Object["spec"])
	if !metav1.IsControlledBy(adopted, xr) {
		t.Errorf("the XR does not control the Cluster, whose owners are %v", adopted.GetOwnerReferences())
	}

	vc.Apply(spec, 3, "old.example.com", "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}")
	vc.WaitReady()
	sans, _, _ := unstructured.NestedStringSlice(vc.cluster().Object, "spec", "tlsSANs")
	expect.Equal(t, "tlsSANs", []string{"old.example.com", addressOf(vc.waitAddress(stack.Blue)).String()}, sans)
	expect.Equal(t, "servers", servers, vc.Servers())
}

func TestExistingSecretIsLeftAlone(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: vc.Namespace, Name: "guest-kubeconfig"},
		StringData: map[string]string{"value": "somebody else's"},
	}
	expect.NoError(t, host.Client.Create(t.Context(), secret))

	vc.Apply(`expose: {loadBalancer: {loadBalancerClass: example.com/blue}}`)
	expect.Mentions(t, vc.WaitReason("SpecValid", "NameInUse").Condition("SpecValid").Message, secret.Name)
	expect.Equal(t, "resourceVersion", secret.ResourceVersion, vc.secret(secret.Name).ResourceVersion)

	expect.NoError(t, host.Client.Delete(t.Context(), secret))
	vc.Reconcile()
	vc.WaitReady()
}

func TestDeletionLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	const spec = `
expose:
  loadBalancer: {loadBalancerClass: %s, replacement: {warmupPeriod: 1s}}
  additionalLoadBalancers: [{name: second, loadBalancerClass: example.com/green}]`
	vc.Apply(spec, stack.Blue.Class)
	vc.WaitReady()
	// Mid-replacement is when the XR has the most to lose track of.
	vc.Apply(spec, stack.Green.Class)
	vc.WaitPhase("Draining")
	expect.Equal(t, "composed objects", 5, len(composed(t, vc.Namespace)))

	expect.NoError(t, host.Client.Delete(t.Context(), vc.object()))
	vc.waitGone()
	vc.waitNothingIsLeft()
}
