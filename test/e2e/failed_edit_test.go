package e2e

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestReplacingTheXRLeaksNoService(t *testing.T) {
	t.Parallel()
	vc, blue := startOnBlue(t)
	settled(t, vc)
	secret := vc.secret("guest-kubeconfig")

	vc.Replace(classSpec, stack.Blue.Class, shortDrain)
	vc.WaitReady()
	settled(t, vc)
	expect.Equal(t, "the Secret's version", secret.ResourceVersion, vc.secret(secret.Name).ResourceVersion)
	stillLive(t, blue)

	vc.Replace(classSpec, stack.Green.Class, shortDrain)
	vc.waitReadyAt(urlOf(vc.waitAddress(stack.Green), 443))
	vc.waitOnlyService(stack.Green.Class)
	settled(t, vc)
	vc.waitConnects()
	kubeconfig := vc.kubeconfig()

	vc.Replace(`{}`)
	vc.waitReadyAt("https://k3k-guest-service." + vc.Namespace + ".svc:443")
	_ = vc.waitUnreachable(kubeconfig) // Any failure will do.
}

func TestNothingIsDroppedWhileTheClusterRefusesAnEdit(t *testing.T) {
	t.Parallel()
	for name, expose := range map[string]string{
		"Recreate": `loadBalancer: {loadBalancerClass: example.com/green, replacement: {strategy: Recreate}}`,
		"Renamed":  `additionalLoadBalancers: [{name: renamed, loadBalancerClass: example.com/green}]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vc, blue := startOnBlue(t)
			stop := vc.follow()

			vc.Apply(`{sync: {service: {enabled: false}}, expose: {%s}}`, expose)
			vc.WaitMessage("Synced", "sync.service")
			outlastDrain(vc)
			stillLive(t, blue)
			expect.Equal(t, "composed objects", 3, len(composed(t, vc.Namespace)))
			traffic := stop()
			expect.NoError(t, traffic.Err())
			expect.Equal(t, "URLs that answered", []string{urlOf(blue, 443)}, traffic.URLs)

			vc.Apply(`{sync: {services: {enabled: false}}, expose: {%s}}`, expose)
			xr := vc.WaitUntil(func(xr *stack.XR) error {
				if e := xr.Status.Endpoints; len(e) != 1 || e[0].LoadBalancerClass != stack.Green.Class {
					return fmt.Errorf("the edit has not gone through: %+v", xr.Status)
				}
				return xr.AllIsWell()
			})
			expect.Equal(t, "the URL that answers", xr.Status.URL, vc.waitConnects().URL)
			expect.Eventually(t, func() error {
				if objects := composed(t, vc.Namespace); len(objects) != 3 {
					return fmt.Errorf("want a Cluster, a Secret and one Service, have %v", objects)
				}
				return nil
			})
		})
	}
}

func TestAFatalRefusalDoesNotHideADeadKubeconfig(t *testing.T) {
	t.Parallel()
	vc, _ := startOnBlue(t)
	vc.Apply(classSpec, stack.Green.Class, time.Hour)
	vc.WaitPhase("Draining")
	green := vc.waitAddress(stack.Green)
	vc.Apply(`expose: {loadBalancer: {loadBalancerKlass: example.com/green}}`)
	expect.NoError(t, vc.WaitReason("SpecValid", "InvalidSpec").Holds("EndpointsReady", "KubeconfigReady"))
	vc.WaitUntil(func(xr *stack.XR) error {
		// Each time, since a reconcile that is under way would write the record again.
		mergePatch(t, vc.cluster(), `{"metadata": {"annotations": {"`+stack.Group+`/record": null}}}`)
		return expect.Refusal("paused", errors.New(xr.Condition("SpecValid").Message))
	})

	expect.NoError(t, host.Client.Delete(t.Context(), green))
	_ = vc.waitUnreachable(vc.kubeconfig()) // Any failure will do.
	vc.Reconcile()
	for _, conditionType := range []string{"EndpointsReady", "KubeconfigReady"} {
		c := vc.WaitReason(conditionType, "Pending").Condition(conditionType)
		expect.Equal(t, conditionType, "False", string(c.Status))
		expect.Mentions(t, c.Message, urlOf(green, 443))
	}
}

func TestFamilyThatTheHostLacksStalls(t *testing.T) {
	t.Parallel()
	vc, blue := startOnBlue(t)
	xr := vc.stall()
	expect.Mentions(t, xr.Condition("EndpointsReady").Message, "IP family", "still serves "+urlOf(blue, 443))
	expect.Equal(t, "the URL that answers", urlOf(blue, 443), vc.waitConnects().URL)
}
