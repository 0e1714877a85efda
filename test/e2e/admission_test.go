package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const userRole = `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: %[2]s, namespace: %[1]s}
rules:
- {apiGroups: [virtualcluster.fn.crossplane.io], resources: [virtualclusters], verbs: [get, create, patch, %[3]s]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[2]s, namespace: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %[2]s}
subjects: [{kind: User, name: %[2]s}]
`

const userXR = `
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata: {name: %s}
spec: {%s}
`

func TestAdmissionPolicyStopsUsersChoosingAComposition(t *testing.T) {
	t.Parallel()
	tenant, elsewhere := newNamespace(t), newNamespace(t)
	markAsTenant := `{"metadata": {"labels": {"` + stack.Group + `/tenant": "true"}}}`
	mergePatch(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant}}, markAsTenant)
	must(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "developer", "")))
	must(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "operator", "choose-composition")))
	must(t, host.Apply(t.Context(), fmt.Sprintf(userRole, elsewhere, "developer", "")))
	policy := checkout.Path("package", "cluster", "admission-policy.yaml")
	_, err := host.Kubectl(t.Context(), nil, "apply", "--filename", policy)
	must(t, err)

	applyAs := func(user, namespace, name, spec string, flags ...string) error {
		_, err := host.Kubectl(t.Context(), fmt.Appendf(nil, userXR, name, spec),
			append([]string{"apply", "--as", user, "--namespace", namespace, "--filename", "-"}, flags...)...)
		return err
	}
	const (
		dryRun  = "--dry-run=server"
		refusal = "ValidatingAdmissionPolicy"
		ownRef  = "crossplane: {compositionRef: {name: lax}}"
	)
	waitRefused(t, refusal, func() error { return applyAs("developer", tenant, "new", ownRef, dryRun) })

	// Crossplane writes the guarded fields itself, and that must not lock the user out.
	vc := newVirtualCluster(t, tenant, "running")
	must(t, applyAs("developer", tenant, vc.Name, "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}"))
	vc.waitReady()
	const edited = "expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888}}"
	must(t, applyAs("developer", tenant, vc.Name, edited))
	vc.waitReadyAt(urlOf(vc.waitAddress(stack.Blue), 8888))

	for _, choice := range []string{
		"compositionRef: {name: lax}",
		"compositionSelector: {matchLabels: {policy: lax}}",
		"compositionRevisionRef: {name: virtualcluster-old}",
		"compositionRevisionSelector: {matchLabels: {channel: old}}",
		"compositionUpdatePolicy: Manual",
		"resourceRefs: [{apiVersion: v1, kind: Secret, name: another}]",
	} {
		for _, name := range []string{"new", vc.Name} {
			err := applyAs("developer", tenant, name, "crossplane: {"+choice+"}", dryRun)
			if err == nil {
				t.Errorf("a user could set %s on the %s XR", choice, name)
				continue
			}
			mentions(t, err.Error(), refusal)
		}
	}

	must(t, applyAs("operator", tenant, "new", ownRef, dryRun))
	must(t, applyAs("developer", elsewhere, "new", ownRef, dryRun))
}

func TestDeletionGuardHoldsUntilItsLabelGoes(t *testing.T) {
	t.Parallel()
	vc, service := startOnBlue(t)
	guard := checkout.Path("package", "cluster", "deletion-guard.yaml")
	_, err := host.Kubectl(t.Context(), nil, "apply", "--filename", guard)
	must(t, err)
	const label = stack.Group + "/protected"
	mergePatch(t, vc.object(), `{"metadata": {"labels": {"`+label+`": "true"}}}`)
	waitRefused(t, label, func() error { return host.Client.Delete(t.Context(), vc.object(), client.DryRunAll) })
	waitRefused(t, label, func() error {
		return host.Client.DeleteAllOf(t.Context(), vc.object(), client.InNamespace(vc.Namespace))
	})
	vc.waitReady()
	stillLive(t, service)

	mergePatch(t, vc.object(), `{"metadata": {"labels": {"`+label+`": null}}}`)
	must(t, host.Client.Delete(t.Context(), vc.object()))
}
