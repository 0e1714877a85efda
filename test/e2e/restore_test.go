package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// restoreWithoutOwner pauses an XR, and makes its Service anew as a backup tool does.
func restoreWithoutOwner(vc virtualCluster, service *corev1.Service) *corev1.Service {
	t := vc.T
	t.Helper()
	pause(vc)
	expect.NoError(t, host.Client.Delete(t.Context(), service))

	restored := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   service.Namespace,
			Name:        service.Name,
			Labels:      service.Labels,
			Annotations: service.Annotations,
		},
		Spec: *service.Spec.DeepCopy(),
	}
	restored.Spec.ClusterIP, restored.Spec.ClusterIPs, restored.Spec.Ports[0].NodePort = "", nil, 0
	expect.Eventually(t, func() error {
		return host.Client.Create(t.Context(), restored, client.FieldOwner("restore"))
	})
	return vc.waitAddress(stack.Blue)
}

func pause(vc virtualCluster) {
	vc.T.Helper()
	mergePatch(vc.T, vc.object(), `{"metadata": {"annotations": {"crossplane.io/paused": "true"}}}`)
	vc.WaitReason("Synced", "ReconcilePaused")
}

func resume(vc virtualCluster) {
	vc.T.Helper()
	mergePatch(vc.T, vc.object(), `{"metadata": {"annotations": {"crossplane.io/paused": null}}}`)
}

func TestRestoredServiceIsOwnedAgain(t *testing.T) {
	t.Parallel()
	vc, original := startOnBlue(t)
	restored := restoreWithoutOwner(vc, original)

	resume(vc)
	settled(t, vc)
	xr := vc.WaitReady()
	stillLive(t, restored)
	expect.Equal(t, "URL", urlOf(restored, 443), xr.Status.URL)
	if service := vc.waitOnlyService(stack.Blue.Class); !metav1.IsControlledBy(service, xr) {
		t.Errorf("the XR does not control the Service, whose owners are %v", service.OwnerReferences)
	}
}

// Crossplane forgets an ownerless resource that a function drops, and does not delete it.
func TestRestoredServiceDoesNotLeakWhenReplaced(t *testing.T) {
	t.Parallel()
	for _, strategy := range []string{"Overlap", "Recreate"} {
		t.Run(strategy, func(t *testing.T) {
			t.Parallel()
			vc, original := startOnBlue(t)
			restoreWithoutOwner(vc, original)

			vc.Apply(`
expose:
  loadBalancer:
    loadBalancerClass: example.com/green
    replacement: {strategy: %s, warmupPeriod: 1s, drainPeriod: %s}`, strategy, shortDrain)
			resume(vc)
			vc.waitOnlyService(stack.Green.Class)
			vc.waitReadyAt(urlOf(vc.waitAddress(stack.Green), 443))
		})
	}
}

func TestNewXRTakesBackWhatItsNamesakeLeft(t *testing.T) {
	t.Parallel()
	vc, service := startOnBlue(t)
	before := settled(t, vc)
	expect.Equal(t, "composed objects", 3, len(before))

	// Unless paused, a reconcile under way can own an orphan again, and so doom it.
	pause(vc)
	orphan := client.PropagationPolicy(metav1.DeletePropagationOrphan)
	expect.NoError(t, host.Client.Delete(t.Context(), vc.object(), orphan))
	resume(vc)
	vc.waitGone()
	expect.Equal(t, "objects with an owner", 0, len(composed(t, vc.Namespace)))

	vc.Apply(classSpec, stack.Blue.Class, shortDrain)
	expect.Equal(t, "URL", urlOf(service, 443), vc.WaitReady().Status.URL)
	after := composed(t, vc.Namespace)
	expect.Equal(t, "composed objects", len(before), len(after))
	for name, revision := range before {
		expect.Equal(t, "UID of "+name, revision.UID, after[name].UID)
	}
}
