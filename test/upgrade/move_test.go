package upgrade

import (
	"fmt"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

// This file installs a release's Configuration package, and moves from it to the chart. A mistake in that move
// deletes the XRD, and so every cluster.

// installConfiguration follows the release's own guide.
func (s *story) installConfiguration(h expect.Host) {
	t, p := h.T, s.released
	image := p.Registry + "/configuration-virtualcluster:" + p.Version
	expect.NoError(t, h.PushFunction(t.Context(), p))
	expect.NoError(t, h.Push(t.Context(), image, p.Dir+"/configuration.xpkg"))
	// Helm must take each of these over from kubectl.
	for _, file := range []string{"rbac.yaml", "runtime-config.yaml", "admission-policy.yaml"} {
		h.Run(fmt.Sprintf("sed 's|ghcr.io/functionvirtualcluster|%s|' %q | kubectl apply -f -",
			p.Registry, p.Source+"/package/cluster/"+file))
	}
	expect.NoError(t, h.Apply(t.Context(), `
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata: {name: configuration-virtualcluster}
spec: {package: "`+image+`"}`))
	expect.NoError(t, h.AwaitInstall(t.Context(), p))
}

// withHelm3 returns a script that runs Helm 3 in place of Helm 4.
func withHelm3(script string) string {
	return fmt.Sprintf("PATH=%q:$PATH\n[[ $(helm version --short) == v3.* ]]\n%s",
		checkout.Path(".tools", "helm3", "bin"), script)
}

func moveCommands(h expect.Host) string {
	return expect.Blocks(h.T, "../CHANGELOG.md#move-from-the-configuration-to-the-chart", 1)[0]
}

func (s *story) moveToTodaysChart(h expect.Host) {
	move(h, withHelm3(moveCommands(h)), s.today)
}

func (s *story) moveToReleasedChart(h expect.Host) {
	move(h, strings.Replace(moveCommands(h), "dist/chart.tgz", s.released.Chart(), 1), s.released)
	fleet{h}.settled()
}

func move(h expect.Host, commands string, to checkout.Packages) {
	t := h.T
	const functions = "kubectl get functions.pkg.crossplane.io --output jsonpath={.items[*].metadata.uid}"
	function := h.Run(functions)
	const olderHelm = `helm() { if [ $1 = version ]; then echo v3.17.4; else command helm "$@"; fi; }` + "\n"
	for cause, script := range map[string]string{
		"an older Helm":    olderHelm + commands,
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
	expect.NoError(t, h.AwaitInstall(t.Context(), to))

	expect.Equal(t, "Functions", function, h.Run(functions))
	expect.Equal(t, "what is left of the Configuration", "",
		h.Run("kubectl get configurations.pkg.crossplane.io,configurationrevisions,imageconfigs --output name"))
	// With no owner, the garbage collector cannot come for them later.
	expect.Equal(t, "owners of the XRD and the Composition", "",
		h.Run("kubectl get xrd,compositions --output jsonpath={.items[*].metadata.ownerReferences}"))
	expect.Eventually(t, func() error {
		if kinds := h.Run("kubectl get lock lock --output jsonpath={.packages[*].kind}"); kinds != "Function" {
			return fmt.Errorf("Crossplane's lock has the kinds %s", kinds)
		}
		return nil
	})
	expect.Equal(t, "replicas", 2, *h.Function.Deployment.Spec.Replicas)
}

func upgradeAfterTheMove(h expect.Host) {
	// kubectl set the replicas before Helm did, and to the same value, so both own that field.
	h.Save("values.yaml",
		"input: {policy: {allowedClasses: [example.com/green], allowExistingViolations: false}}\n"+
			"function: {deployment: {replicas: 3}}")
	upgrade := expect.Blocks(h.T, "upgrade.md#upgrade", 1)[0]
	if checkout.ReleasedFormat() == 1 {
		upgrade = withHelm3(upgrade)
	}
	h.Run(upgrade)
	h.Run("kubectl -n crossplane-system wait --timeout 3m --for jsonpath={.spec.replicas}=3 deployment/" +
		h.Function.Deployment.Name)
	h.WaitRefused(key("ready"), "PolicyViolation")
	expect.NoError(h.T, h.Reconcile(h.T.Context(), key("pinned")))
	expect.Equal(h.T, "SpecValid of the pinned XR", "Valid",
		fleet{h}.xr("pinned").WaitReady().Condition("SpecValid").Reason)
}
