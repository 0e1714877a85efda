// Package move tests the way from the released Configuration to the chart. It
// needs a stack of its own. Run it with hack/e2e.sh.
package move

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

var (
	following = client.ObjectKey{Namespace: "default", Name: "following"}
	pinned    = client.ObjectKey{Namespace: "default", Name: "pinned"}
)

func TestMoveFromTheConfigurationKeepsEveryCluster(t *testing.T) {
	released, err := checkout.ReleasedPackages()
	expect.NoError(t, err)
	expect.NoError(t, stack.RunWith(t.Context(), released, expect.Steps(t,
		expect.Step{Name: "Released", Run: func(h expect.Host) { useRelease(h, released) }},
		expect.Step{Name: "Move", Run: move},
		expect.Step{Name: "UpgradeAfterIt", Run: upgrade},
	), stack.FastEdits))
}

func useRelease(h expect.Host, released checkout.Packages) {
	t := h.T
	// Helm must take this over too, from kubectl.
	h.Run(fmt.Sprintf("kubectl apply -f %q", released.Source+"/package/cluster/admission-policy.yaml"))
	const blue = "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}"
	expect.NoError(t, h.ApplyXR(t.Context(), following, blue))
	expect.NoError(t, h.ApplyXR(t.Context(), pinned, blue+"\ncrossplane: {compositionUpdatePolicy: Manual}"))
	h.WaitServing(following)
	h.WaitServing(pinned)
}

func move(h expect.Host) {
	t := h.T
	today, err := checkout.BuiltPackages()
	expect.NoError(t, err)
	const functions = "kubectl get functions.pkg.crossplane.io --output jsonpath={.items[*].metadata.uid}"
	before, function := h.Fleet(), h.Run(functions)
	traffic := h.Calling(following)
	defer traffic()

	expect.NoError(t, h.PushFunction(t.Context(), today))
	commands := expect.Blocks(t, "configuration.md#move-from-the-configuration-to-the-chart", 1)[0]
	t.Log(h.Run("helm version --short"))
	for cause, script := range map[string]string{
		"an older Helm": "helm() { if [ $1 = version ]; then echo v3.17.4; " +
			"else command helm \"$@\"; fi; }\n" + commands,
		"a mistyped value": strings.Replace(commands, "--take-ownership", "--take-ownership --set polcy=a", 1),
	} {
		if h.Try(script) == nil {
			t.Fatalf("the move went ahead with %s", cause)
		}
		expect.Equal(t, "the Configuration's annotations after a try with "+cause, "", h.Run("kubectl get "+
			`configuration.pkg.crossplane.io/configuration-virtualcluster -o `+
			`jsonpath='{.metadata.annotations.crossplane\.io/paused}'`))
	}
	h.Run(commands)
	expect.NoError(t, h.AwaitInstall(t.Context(), today))
	for _, xr := range []client.ObjectKey{following, pinned} {
		expect.NoError(t, h.Reconcile(t.Context(), xr))
		h.WaitServing(xr)
	}

	expect.Equal(t, "objects", before, h.Fleet())
	expect.Equal(t, "Functions", function, h.Run(functions))
	expect.NoError(t, traffic().Err())
	expect.Equal(t, "what is left of the Configuration", "",
		h.Run("kubectl get configurations.pkg.crossplane.io,configurationrevisions,imageconfigs --output name"))
	// With no owner, the garbage collector cannot come for them later.
	expect.Equal(t, "owners of the XRD and the Composition", "",
		h.Run("kubectl get xrd,compositions --output jsonpath={.items[*].metadata.ownerReferences}"))
	expect.Equal(t, "kinds in Crossplane's lock", []string{"Function"},
		strings.Fields(h.Run("kubectl get lock lock --output jsonpath={.packages[*].kind}")))
	expect.Equal(t, "replicas", 2, *h.Function.Deployment.Spec.Replicas)
}

func upgrade(h expect.Host) {
	// kubectl set the replicas before Helm did, and to the same value, so both own that field.
	h.Run(`echo 'input: {policy: {allowedClasses: [example.com/green]}}' >values.yaml
		echo 'function: {deployment: {replicas: 3}}' >>values.yaml`)
	h.Run(expect.Blocks(h.T, "upgrade.md#upgrade", 1)[0])
	h.Run("kubectl -n crossplane-system wait --timeout 3m --for jsonpath={.spec.replicas}=3 deployment/" +
		h.Function.Deployment.Name)
	h.WaitRefused(following, "PolicyViolation")
	expect.NoError(h.T, h.Reconcile(h.T.Context(), pinned))
	h.WaitServing(pinned)
}
