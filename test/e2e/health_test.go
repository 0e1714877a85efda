package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// Only k3k's own CRD refuses these. For the first, Crossplane ends the reconcile, and for the second it goes on.
const (
	unknownToK3k = `{sync: {service: {enabled: false}}, expose: {loadBalancer: {loadBalancerClass: example.com/blue}}}`
	invalidToK3k = `{customCAs: {enabled: true}, expose: {loadBalancer: {loadBalancerClass: example.com/blue}}}`
)

// helmUpgrade deploys the XR as the only object of a chart, and waits as Flux does.
func (v virtualCluster) helmUpgrade(spec string, timeout time.Duration) error {
	v.T.Helper()
	chart := v.T.TempDir()
	xr, err := stack.NewXR(v.ObjectKey, spec)
	expect.NoError(v.T, err)
	text, err := xr.MarshalJSON()
	expect.NoError(v.T, err)
	expect.NoError(v.T, os.Mkdir(filepath.Join(chart, "templates"), 0o700))
	expect.NoError(v.T, os.WriteFile(filepath.Join(chart, "templates", "xr.yaml"), text, 0o600))
	about := []byte("{apiVersion: v2, name: a, version: 1.0.0}")
	expect.NoError(v.T, os.WriteFile(filepath.Join(chart, "Chart.yaml"), about, 0o600))
	_, err = host.Shell(v.T.Context(), fmt.Sprintf("helm upgrade --install guest %q --namespace %s --wait --timeout %s",
		chart, v.Namespace, timeout))
	return err
}

func TestHelmWaitFailsUntilAnEditIsFixed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ spec, status string }{
		"Refused":       {`expose: {loadBalancer: {profile: nope}}`, "InvalidSpec"},
		"UnknownToK3k":  {unknownToK3k, "FatalError"},
		"InvalidToK3k":  {invalidToK3k, "Rejected"},
		"UnservedClass": {fmt.Sprintf(classSpec, unservedClass, shortDrain), "Progressing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vc := newVirtualCluster(t, newNamespace(t), "guest")
			expect.NoError(t, vc.helmUpgrade(fmt.Sprintf(classSpec, stack.Blue.Class, shortDrain), stack.Patience))
			vc.WaitReady()

			err := vc.helmUpgrade(c.spec, 20*time.Second)
			if err == nil {
				t.Fatal("Helm passed the edit")
			}
			expect.Mentions(t, err.Error(), "not ready", "VirtualCluster")
			vc.waitColumn(c.status)

			expect.NoError(t, vc.helmUpgrade(fmt.Sprintf(classSpec, stack.Green.Class, shortDrain), stack.Patience))
			xr, err := host.GetXR(t.Context(), vc.ObjectKey)
			expect.NoError(t, err)
			expect.Equal(t, "the URL when Helm returns", urlOf(vc.waitAddress(stack.Green), 443), xr.Status.URL)
		})
	}
}

// waitColumn waits until kubectl shows a word under STATUS.
func (v virtualCluster) waitColumn(want string) {
	v.T.Helper()
	expect.Eventually(v.T, func() error {
		out, err := host.Kubectl(v.T.Context(), nil, "get", "vc", v.Name, "--namespace", v.Namespace)
		expect.NoError(v.T, err)
		heading, row, _ := strings.Cut(string(out), "\n")
		if !strings.HasPrefix(row[strings.Index(heading, "STATUS"):], want+" ") {
			return fmt.Errorf("STATUS is not %s:\n%s", want, out)
		}
		return nil
	})
}

// ageWaits moves the timers on the Secret back, which stands in for waiting.
func (v virtualCluster) ageWaits(by time.Duration) {
	v.T.Helper()
	const annotation = stack.Group + "/waiting"
	secret := v.secret(v.Name + "-kubeconfig")
	if timers := secret.Annotations[annotation]; timers != "" {
		earlier := fmt.Sprintf(`"since":%q`, time.Now().Add(-by).UTC().Format(time.RFC3339))
		timers = regexp.MustCompile(`"since":"[^"]*"`).ReplaceAllString(timers, earlier)
		mergePatch(v.T, secret, fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, annotation, timers))
	}
	v.Reconcile()
}

// stall waits for a Service that the host cannot make, as if for five minutes.
func (v virtualCluster) stall() *stack.XR {
	v.T.Helper()
	v.Apply(`expose: {loadBalancer: {loadBalancerClass: example.com/blue, ipFamilies: [IPv6]}}`)
	v.WaitMessage("EndpointsReady", "does not exist yet")
	return v.WaitUntil(func(xr *stack.XR) error {
		if xr.Condition("EndpointsReady").Reason == "Stalled" {
			return nil
		}
		v.ageWaits(5 * time.Minute)
		return fmt.Errorf("it has not stalled: %+v", xr.Status)
	})
}

func TestKstatusJudgesEachState(t *testing.T) {
	t.Parallel()
	const current, inProgress, failed = kstatus.CurrentStatus, kstatus.InProgressStatus, kstatus.FailedStatus
	edit := func(spec string, args ...any) func(virtualCluster) {
		return func(vc virtualCluster) { vc.Apply(spec, args...) }
	}
	// Each starts from a ready XR.
	for name, c := range map[string]struct {
		reach  func(virtualCluster)
		column string
		want   kstatus.Status
	}{
		"AtRest":         {func(virtualCluster) {}, "Healthy", current},
		"NoLoadBalancer": {edit(`{}`), "Healthy", current},
		"Pending":        {edit(`expose: {additionalLoadBalancers: [{name: a}]}`), "Progressing", inProgress},
		"Replacing":      {edit(classSpec, unservedClass, time.Hour), "Progressing", inProgress},
		"Draining": {func(vc virtualCluster) {
			vc.Apply(classSpec, stack.Green.Class, time.Hour)
			vc.WaitPhase("Draining")
		}, "Healthy", current},
		"ServerDown": {func(vc virtualCluster) { vc.setCrashing(true, 0) }, "Progressing", inProgress},
		"ServersNotReady": {func(vc virtualCluster) {
			vc.setCrashing(true, 0)
			vc.waitServers("False Unavailable", 0)
			vc.stallServers()
		}, "ServersNotReady", failed},
		"EditRefused":  {edit(`expose: {loadBalancer: {profile: nope}}`), "InvalidSpec", inProgress},
		"EditRejected": {edit(invalidToK3k), "Rejected", inProgress},
		"ApplyFailed":  {edit(unknownToK3k), "FatalError", inProgress},
		"EditUnseen": {func(vc virtualCluster) {
			mergePatch(vc.T, vc.object(), `{"metadata": {"annotations": {"crossplane.io/paused": "true"}}}`)
			vc.WaitReason("Synced", "ReconcilePaused")
			mergePatch(vc.T, vc.object(), `{"spec": {"agents": 1}}`)
		}, "Healthy", inProgress},
		"ServiceRejected": {func(vc virtualCluster) { vc.stall() }, "Rejected", failed},
		"InputBroken": {func(vc virtualCluster) {
			applyComposition(vc.T, vc.Namespace, `policy: {maxServer: 1}`)
			mergePatch(vc.T, vc.object(), `{"spec": {"crossplane": {"compositionRef": {"name": "`+vc.Namespace+`"}}}}`)
		}, "InvalidInput", inProgress},
		"NoCredentials": {func(vc virtualCluster) {
			// The function would otherwise wake k3k, which repairs its Secret. It does so only once in 10 minutes.
			const woken = `{"metadata": {"annotations": {"` + stack.Group + `/woken-at": %q}}}`
			mergePatch(vc.T, vc.cluster(), fmt.Sprintf(woken, time.Now().UTC().Format(time.RFC3339)))
			vc.Reconcile()
			source, ours := vc.secret("k3k-guest-kubeconfig"), vc.secret("guest-kubeconfig")
			vc.waitK3kRests()
			vc.WaitUntil(func(xr *stack.XR) error {
				// Each time, since a reconcile that is under way would write either again.
				mergePatch(vc.T, source, `{"data": {"kubeconfig.yaml": ""}}`)
				expect.NoError(vc.T, client.IgnoreNotFound(host.Client.Delete(vc.T.Context(), ours)))
				if c := xr.Condition("KubeconfigReady"); c.Reason != "InvalidSource" {
					return fmt.Errorf("there are still credentials: %+v", c)
				}
				return nil
			})
		}, "InvalidSource", failed},
		"Deleting": {func(vc virtualCluster) {
			mergePatch(vc.T, vc.object(), `{"metadata": {"finalizers": ["example.com/hold"]}}`)
			expect.NoError(vc.T, host.Client.Delete(vc.T.Context(), vc.object()))
		}, "Healthy", kstatus.TerminatingStatus},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vc, _ := startOnBlue(t)
			c.reach(vc)
			if c.want != kstatus.TerminatingStatus {
				vc.Reconcile()
			}
			vc.waitColumn(c.column)
			expect.Eventually(t, func() error {
				xr := vc.object()
				expect.NoError(t, host.Client.Get(t.Context(), vc.ObjectKey, xr))
				got, err := kstatus.Compute(xr)
				if err == nil && got.Status != c.want {
					err = fmt.Errorf("want %s, got %s: %s", c.want, got.Status, got.Message)
				}
				return err
			})
		})
	}
}
