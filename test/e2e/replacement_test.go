package e2e

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const shortDrain = 2 * time.Second

const classSpec = `expose: {loadBalancer: {loadBalancerClass: %q, replacement: {warmupPeriod: 1s, drainPeriod: %s}}}`

// outlastDrain keeps an XR reconciling for longer than a drain would take, if one had begun.
func outlastDrain(vc virtualCluster) {
	vc.T.Helper()
	for range 3 {
		vc.Reconcile()
		time.Sleep(shortDrain)
	}
	vc.Reconcile()
}

// startOnBlue returns a running cluster and its Service.
func startOnBlue(t *testing.T) (virtualCluster, *corev1.Service) {
	t.Helper()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(classSpec, stack.Blue.Class, shortDrain)
	vc.WaitStaysHealthy()
	vc.WaitReady()
	return vc, vc.waitOnlyService(stack.Blue.Class)
}

func TestMoveToAnUnservedClassKeepsTheEndpoint(t *testing.T) {
	t.Parallel()
	vc, old := startOnBlue(t)
	kubeconfig := string(vc.kubeconfig())

	vc.Apply(classSpec, unservedClass, shortDrain)
	vc.WaitPhase("Replacing")
	outlastDrain(vc)
	xr := vc.WaitReason("EndpointsReady", "Replacing")
	expect.NoError(t, xr.Holds("Ready", "EndpointsReady"))
	expect.Mentions(t, xr.Condition("EndpointsReady").Message, unservedClass)
	expect.Equal(t, "URL", urlOf(old, 443), xr.Status.URL)
	expect.Equal(t, "Services", 2, len(vc.services()))
	if string(vc.kubeconfig()) != kubeconfig {
		t.Error("the kubeconfig changed")
	}

	vc.Apply(classSpec, stack.Blue.Class, shortDrain)
	vc.WaitReady()
	expect.Equal(t, "Service after going back", old.UID, vc.waitOnlyService(stack.Blue.Class).UID)
}

const freezeKubeconfig = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [UPDATE]
      resources: [secrets]
      resourceNames: [guest-kubeconfig]
  validations:
  - {expression: object.data == oldObject.data, message: the kubeconfig is frozen, reason: %[2]s}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

func TestRefusedKubeconfigUpdateHoldsTheDrain(t *testing.T) {
	t.Parallel()
	// Crossplane goes on past an invalid resource, but stops at a forbidden one.
	for _, reason := range []string{"Invalid", "Forbidden"} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			vc, old := startOnBlue(t)
			policy := fmt.Sprintf(freezeKubeconfig, vc.Namespace, reason)
			expect.NoError(t, host.Apply(t.Context(), policy))
			tamper := func() error {
				secret := vc.secret("guest-kubeconfig")
				secret.Data["value"] = nil
				return host.Client.Update(t.Context(), secret, client.DryRunAll)
			}
			waitRefused(t, "the kubeconfig is frozen", tamper)

			vc.Apply(classSpec, stack.Green.Class, shortDrain)
			replacement := vc.waitAddress(stack.Green)
			outlastDrain(vc)
			stillLive(t, old)
			expect.Equal(t, "server", urlOf(old, 443), string(vc.secret("guest-kubeconfig").Data["server"]))

			_, err := host.Kubectl(t.Context(), []byte(policy), "delete", "--filename", "-")
			expect.NoError(t, err)
			expect.Eventually(t, tamper)
			vc.Reconcile()
			vc.WaitReady()
			expect.Equal(t, "Service", replacement.UID, vc.waitOnlyService(stack.Green.Class).UID)
			server := string(vc.secret("guest-kubeconfig").Data["server"])
			expect.Equal(t, "the kubeconfig's server", urlOf(replacement, 443), server)
		})
	}
}

func TestGoingBackWhileTheOldServiceTerminates(t *testing.T) {
	t.Parallel()
	vc, old := startOnBlue(t)
	// A cloud's controller holds a Service like this while it takes the load balancer down.
	mergePatch(t, old, `{"metadata": {"finalizers": ["example.com/slow-cleanup"]}}`)

	vc.Apply(classSpec, stack.Green.Class, shortDrain)
	green := vc.waitAddress(stack.Green)
	expect.Eventually(t, func() error {
		expect.NoError(t, host.Client.Get(t.Context(), client.ObjectKeyFromObject(old), old))
		if old.DeletionTimestamp == nil {
			return fmt.Errorf("the old Service is not terminating: %v", describe(vc.services()))
		}
		return nil
	})

	vc.Apply(classSpec, stack.Blue.Class, shortDrain)
	outlastDrain(vc)
	xr := vc.WaitUntil(func(xr *stack.XR) error { return xr.Holds("Ready") })
	serving := &corev1.Service{}
	key := client.ObjectKey{Namespace: vc.Namespace, Name: xr.Status.Endpoints[0].ServiceName}
	expect.NoError(t, host.Client.Get(t.Context(), key, serving))
	stillLive(t, serving)
	expect.Equal(t, "URL", urlOf(serving, 443), xr.Status.URL)

	mergePatch(t, old, `{"metadata": {"finalizers": null}}`)
	blue := vc.waitOnlyService(stack.Blue.Class)
	xr = vc.waitReadyAt(urlOf(vc.waitAddress(stack.Blue), 443))
	if blue.UID == old.UID || blue.UID == green.UID || !metav1.IsControlledBy(blue, xr) {
		t.Errorf("want a new Service that the XR controls, have %v", blue.ObjectMeta)
	}
}

const classWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: default-class.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: %[2]q, caBundle: %[3]s}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules:
  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}
`

// defaultClassToBlue admits Services as the AWS Load Balancer Controller's webhook does.
func defaultClassToBlue(_ context.Context, req admission.Request) admission.Response {
	var service corev1.Service
	if err := json.Unmarshal(req.Object.Raw, &service); err != nil {
		return admission.Denied(err.Error())
	}
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil {
		return admission.Allowed("")
	}
	addClass := webhook.JSONPatchOp{Operation: "add", Path: "/spec/loadBalancerClass", Value: stack.Blue.Class}
	return admission.Patched("", addClass)
}

func TestClassFromAWebhookReplacesNothing(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(defaultClassToBlue)})
	defer server.Close()
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	bundle := base64.StdEncoding.EncodeToString(ca)
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(classWebhook, vc.Namespace, server.URL, bundle)))
	expect.Eventually(t, func() error {
		probe := &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: vc.Namespace, Name: "probe"},
			Spec: corev1.ServiceSpec{
				Type:  corev1.ServiceTypeLoadBalancer,
				Ports: []corev1.ServicePort{{Port: 443}},
			},
		}
		expect.NoError(t, host.Client.Create(t.Context(), probe, client.DryRunAll))
		if classOf(probe) == "" {
			return errors.New("the webhook is not in force")
		}
		return nil
	})

	vc.Apply(classSpec, "", shortDrain)
	vc.WaitReady()
	first := vc.waitOnlyService(stack.Blue.Class)
	for _, class := range []string{"", stack.Blue.Class} {
		vc.Apply(classSpec, class, shortDrain)
		vc.Reconcile()
		expect.Equal(t, "URL when asking for class "+class, urlOf(first, 443), vc.WaitReady().Status.URL)
		expect.Equal(t, "Services for class "+class, describe([]corev1.Service{*first}), describe(vc.services()))
		stillLive(t, first)
	}
}
