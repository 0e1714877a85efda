package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const binding = `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[2]s, namespace: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[3]s}
subjects: [{kind: User, name: %[2]s}]
`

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

const chooser = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: operator}
rules:
- {apiGroups: [virtualcluster.fn.crossplane.io], resources: [virtualclusters], verbs: [choose-composition]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: operator}
subjects: [{kind: User, name: operator}]
`

const userXR = `
apiVersion: virtualcluster.fn.crossplane.io/v1alpha1
kind: VirtualCluster
metadata: {name: %s}
spec: {%s}
`

func TestAdmissionPolicyStopsUsersChoosingAComposition(t *testing.T) {
	t.Parallel()
	tenant := newNamespace(t)
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "developer", "")))
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "wildcard", `"*"`)))
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "self-appointed", "choose-composition")))
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(userRole, tenant, "operator", "")))
	expect.NoError(t, host.Apply(t.Context(), chooser))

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
	const onBlue = "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}"
	expect.NoError(t, applyAs("developer", tenant, vc.Name, onBlue))
	vc.WaitReady()
	const edited = "expose: {loadBalancer: {loadBalancerClass: example.com/blue, serverPort: 8888}}"
	expect.NoError(t, applyAs("developer", tenant, vc.Name, edited))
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
			expect.Mentions(t, err.Error(), refusal)
		}
	}

	// Whoever has the wildcard and may write Roles can give themselves the verb by name.
	for _, user := range []string{"wildcard", "self-appointed"} {
		expect.NoError(t, applyAs(user, tenant, "new", "mode: shared", dryRun))
		expect.NoError(t, expect.Refusal(refusal, applyAs(user, tenant, "new", ownRef, dryRun)))
	}
	expect.NoError(t, applyAs("operator", tenant, "new", ownRef, dryRun))
}

func TestTenantLabelStaysUntilThePlatformTeamRemovesIt(t *testing.T) {
	t.Parallel()
	const label = stack.Group + "/tenant"
	tenant := newNamespace(t)
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(binding, tenant, "owner", "cluster-admin")))
	setLabel := func(labels string, flags ...string) error {
		patch := `{"metadata": {"labels": {` + labels + `}}}`
		args := []string{"patch", "namespace", tenant, "--type", "merge", "--patch", patch}
		_, err := host.Kubectl(t.Context(), nil, append(args, flags...)...)
		return err
	}
	const (
		asOwner = "--as=owner"
		dryRun  = "--dry-run=server"
		removed = `"` + label + `": null`
	)
	expect.Eventually(t, func() error { return setLabel(`"`+label+`": "true"`, asOwner) })

	waitRefused(t, label, func() error { return setLabel(removed, asOwner, dryRun) })
	expect.NoError(t, expect.Refusal(label, setLabel(`"`+label+`": "false"`, asOwner)))
	expect.NoError(t, expect.Refusal(label, setLabel(removed, asOwner, "--subresource=status")))
	expect.NoError(t, setLabel(`"team": "a"`, asOwner))
	expect.NoError(t, setLabel(removed))
}

func TestDeletionGuardHoldsAWholeNamespace(t *testing.T) {
	t.Parallel()
	vc, service := startOnBlue(t)
	unguarded := newVirtualCluster(t, newNamespace(t), "guest")
	unguarded.Apply("{}")
	const label = stack.Group + "/protected"
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: vc.Namespace}}
	mergePatch(t, namespace, `{"metadata": {"labels": {"`+label+`": "true"}}}`)

	waitRefused(t, label, func() error { return host.Client.Delete(t.Context(), vc.object(), client.DryRunAll) })
	expect.NoError(t, expect.Refusal(label,
		host.Client.DeleteAllOf(t.Context(), vc.object(), client.InNamespace(vc.Namespace))))
	expect.NoError(t, expect.Refusal(label, host.Client.Delete(t.Context(), namespace)))
	vc.WaitReady()
	stillLive(t, service)
	expect.NoError(t, host.Client.Delete(t.Context(), unguarded.object()))

	mergePatch(t, namespace, `{"metadata": {"labels": {"`+label+`": null}}}`)
	expect.Eventually(t, func() error { return host.Client.Delete(t.Context(), vc.object()) })
	expect.NoError(t, host.Client.Delete(t.Context(), namespace))
}

func TestDeletionGuardHoldsUntilItsLabelGoes(t *testing.T) {
	t.Parallel()
	vc, service := startOnBlue(t)
	const label = stack.Group + "/protected"
	mergePatch(t, vc.object(), `{"metadata": {"labels": {"`+label+`": "true"}}}`)
	waitRefused(t, label, func() error { return host.Client.Delete(t.Context(), vc.object(), client.DryRunAll) })
	waitRefused(t, label, func() error {
		return host.Client.DeleteAllOf(t.Context(), vc.object(), client.InNamespace(vc.Namespace))
	})
	vc.WaitReady()
	stillLive(t, service)

	mergePatch(t, vc.object(), `{"metadata": {"labels": {"`+label+`": null}}}`)
	expect.NoError(t, host.Client.Delete(t.Context(), vc.object()))
}
