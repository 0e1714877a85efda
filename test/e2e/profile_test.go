package e2e

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const composition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: %s}
spec:
  compositeTypeRef: {apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: VirtualCluster}
  mode: Pipeline
  pipeline:
  - step: virtualcluster
    functionRef: {name: %s}
    input: {apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: Input, %s}
`

// applyComposition sets a Composition's Input, given as a format for YAML.
func applyComposition(t *testing.T, name, input string, args ...any) {
	t.Helper()
	text := fmt.Sprintf(composition, name, host.Function.Name, fmt.Sprintf(input, args...))
	expect.NoError(t, host.Apply(t.Context(), text))
}

func TestEditingAProfileMovesAFleet(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	const input = `profiles: [{name: internal,
  loadBalancer: {loadBalancerClass: %s, replacement: {warmupPeriod: 1s, drainPeriod: 10s}}}]`
	applyComposition(t, namespace, input, stack.Blue.Class)
	fleet := make([]virtualCluster, 20)
	for i := range fleet {
		fleet[i] = newVirtualCluster(t, namespace, fmt.Sprintf("guest-%d", i))
		const spec = `{crossplane: {compositionRef: {name: %s}}, expose: {loadBalancer: {profile: internal}}}`
		fleet[i].Apply(spec, namespace)
	}
	want := map[string][]string{}
	for _, vc := range fleet {
		vc.WaitReady()
		want[vc.Name] = []string{urlOf(vc.waitAddress(stack.Blue), 443)}
	}

	stop := recordURLs(t, namespace)
	defer stop()
	applyComposition(t, namespace, input, stack.Green.Class)
	expect.Eventually(t, func() error { return movedToGreen(t, namespace) })
	for _, vc := range fleet {
		vc.waitOnlyService(stack.Green.Class)
		vc.WaitReady()
		want[vc.Name] = append(want[vc.Name], urlOf(vc.waitAddress(stack.Green), 443))
	}
	expect.Equal(t, "every URL that each XR showed", want, stop())
}

// movedToGreen also fails the test if an XR's URL leads to no live Service.
func movedToGreen(t *testing.T, namespace string) error {
	t.Helper()
	xrs, err := host.ListXRs(t.Context(), namespace)
	expect.NoError(t, err)
	var services corev1.ServiceList
	err = host.Client.List(t.Context(), &services, client.InNamespace(namespace), client.HasLabels{endpointLabel})
	expect.NoError(t, err)
	live, blue := map[string]bool{}, 0
	for _, service := range services.Items {
		live[urlOf(&service, 443)] = service.DeletionTimestamp == nil
		if classOf(&service) == stack.Blue.Class {
			blue++
		}
	}
	for _, xr := range xrs {
		if !live[xr.Status.URL] {
			t.Fatalf("no live Service is behind %s's URL %q", xr.Name, xr.Status.URL)
		}
	}
	if blue > 0 {
		return fmt.Errorf("%d Services of the old class are left", blue)
	}
	return nil
}

// recordURLs watches every write to a namespace's XRs. The returned function stops
// it, and gives the URLs that each XR went through.
func recordURLs(t *testing.T, namespace string) func() map[string][]string {
	t.Helper()
	urls := map[string][]string{}
	stop, err := host.WatchXRs(t.Context(), namespace, func(xr *stack.XR) {
		urls[xr.Name] = slices.Compact(append(urls[xr.Name], xr.Status.URL))
	})
	expect.NoError(t, err)
	return func() map[string][]string {
		expect.NoError(t, stop())
		return urls
	}
}

func TestTighteningThePolicyDeletesNothing(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	const input = `policy: {%s, allowedClasses: [%s]}`
	applyComposition(t, vc.Namespace, input, "enforcement: Deny", `"example.com/*"`)
	vc.Apply(`
crossplane: {compositionRef: {name: %s}}
expose: {loadBalancer: {loadBalancerClass: example.com/blue}}`, vc.Namespace)
	url := vc.WaitReady().Status.URL
	before := settled(t, vc)
	expect.Equal(t, "composed objects", 3, len(before))

	steps := []struct {
		rule, reason string
		status       metav1.ConditionStatus
	}{
		{"enforcement: Deny", "ValidWithWarnings", metav1.ConditionTrue},
		{"allowExistingViolations: false", "PolicyViolation", metav1.ConditionFalse},
	}
	for _, step := range steps {
		applyComposition(t, vc.Namespace, input, step.rule, stack.Green.Class)
		vc.WaitReason("SpecValid", step.reason)
		vc.Reconcile()
		xr := vc.WaitReason("SpecValid", step.reason)
		expect.Equal(t, "SpecValid under "+step.rule, step.status, xr.Condition("SpecValid").Status)
		expect.Mentions(t, xr.Condition("SpecValid").Message, stack.Blue.Class, stack.Green.Class)
		expect.Equal(t, "URL under "+step.rule, url, xr.Status.URL)
		expect.Equal(t, "composed objects under "+step.rule, before, composed(t, vc.Namespace))
	}
}

const application = `
apiVersion: v1
kind: Service
metadata:
  name: %s
  namespace: %s
  annotations: {metallb.io/allow-shared-ip: %s, metallb.io/loadBalancerIPs: %s}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/blue
  selector: {app: web}
  ports: [{port: 443}]
`

func TestApplicationSharesTheAddress(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`
expose:
  loadBalancer:
    loadBalancerClass: example.com/blue
    serverPort: 8888
    annotations: {metallb.io/allow-shared-ip: %s}`, vc.Namespace)
	url := vc.WaitReady().Status.URL
	api := vc.waitAddress(stack.Blue)

	text := fmt.Sprintf(application, "web", vc.Namespace, vc.Namespace, addressOf(api))
	expect.NoError(t, host.Apply(t.Context(), text))
	expect.Eventually(t, func() error {
		var web corev1.Service
		expect.NoError(t, host.Client.Get(t.Context(), client.ObjectKey{Namespace: vc.Namespace, Name: "web"}, &web))
		if addressOf(&web) != addressOf(api) {
			return fmt.Errorf("the application has address %s, want %s", addressOf(&web), addressOf(api))
		}
		return nil
	})
	vc.Reconcile()
	expect.Equal(t, "URL", url, vc.WaitReady().Status.URL)
	stillLive(t, api)
}
