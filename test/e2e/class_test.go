package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestEachClassIsServedByItsOwnMetalLB(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	const spec = `expose: {loadBalancer: {loadBalancerClass: %s}}`
	unserved := newVirtualCluster(t, namespace, "unserved")
	unserved.Apply(spec, unservedClass)
	waiting := unserved.waitOnlyService(unservedClass)

	for name, lb := range map[string]stack.MetalLB{"blue": stack.Blue, "green": stack.Green} {
		vc := newVirtualCluster(t, namespace, name)
		vc.Apply(spec, lb.Class)
		xr := vc.WaitReady()
		service := vc.waitOnlyService(lb.Class)
		if !lb.Pool.Contains(addressOf(service)) {
			t.Errorf("%s has address %s, want one from %s", name, addressOf(service), lb.Pool)
		}
		expect.Equal(t, "URL", urlOf(service, 443), xr.Status.URL)
		expect.Equal(t, "endpoints", []stack.Endpoint{{
			Name:              "default",
			Type:              "LoadBalancer",
			Phase:             "Ready",
			ServiceName:       service.Name,
			LoadBalancerClass: lb.Class,
			Port:              443,
			Addresses:         []string{addressOf(service).String()},
			URL:               urlOf(service, 443),
		}}, xr.Status.Endpoints)
		sans, _, _ := unstructured.NestedStringSlice(vc.cluster().Object, "spec", "tlsSANs")
		expect.Equal(t, "tlsSANs", []string{addressOf(service).String()}, sans)
	}

	// Both controllers have now served a Service that is younger than this one.
	unserved.Reconcile()
	xr := unserved.WaitReason("EndpointsReady", "Pending")
	expect.Equal(t, "unserved ingress", nil, unserved.waitOnlyService(unservedClass).Status.LoadBalancer.Ingress)
	expect.Equal(t, "unserved URL", "", xr.Status.URL)
	expect.Equal(t, "unserved Ready", metav1.ConditionFalse, xr.Condition("Ready").Status)
	expect.Mentions(t, xr.Condition("EndpointsReady").Message, waiting.Name, unservedClass, "443")
}
