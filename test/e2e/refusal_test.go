package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestBadEditDeletesNothing(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`expose: {loadBalancer: {loadBalancerClass: example.com/blue}}`)
	url := vc.WaitReady().Status.URL
	service := vc.waitOnlyService(stack.Blue.Class)
	before := settled(t, vc)
	expect.Equal(t, "composed objects", 3, len(before))

	// Taken at its word, this asks for a class-less load balancer in place of ours.
	vc.Apply(`expose: {loadBalancer: {loadBalancerKlass: example.com/blue}}`)
	vc.WaitReason("SpecValid", "InvalidSpec")
	vc.Reconcile()
	xr := vc.WaitReason("SpecValid", "InvalidSpec")
	expect.Equal(t, "SpecValid", metav1.ConditionFalse, xr.Condition("SpecValid").Status)
	expect.Mentions(t, xr.Condition("SpecValid").Message, "loadBalancerKlass", "loadBalancerClass")
	expect.Equal(t, "Ready", metav1.ConditionTrue, xr.Condition("Ready").Status)
	expect.Equal(t, "URL", url, xr.Status.URL)
	expect.Equal(t, "composed objects", before, composed(t, vc.Namespace))

	vc.Apply(`expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888}}`)
	vc.waitReadyAt(urlOf(service, 8888))
	stillLive(t, service)
}
