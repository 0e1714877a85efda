package chart

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// alertOnRealSeries has promtool judge what the real programs report.
func alertOnRealSeries(h expect.Host) {
	t := h.T
	h.AddNamespace("monitoring")
	h.Run(`kubectl -n monitoring create serviceaccount kube-state-metrics
		helm upgrade virtualcluster dist/chart.tgz --namespace crossplane-system --values values.yaml \
			--set alerts.kubeStateMetrics.namespace=monitoring \
			--set alerts.kubeStateMetrics.serviceAccount=kube-state-metrics`)
	h.Run(expect.Blocks(t, "alerts.md#the-function-is-down", 1)[0])
	config := h.Run(`kubectl -n monitoring get configmap virtualcluster-metrics -o jsonpath='{.data.config\.yaml}'`)
	expect.NoError(t, h.StartKubeStateMetrics(t.Context(), "monitoring", "kube-state-metrics", config))
	removeFrozenXRs := makeFrozenXRs(h)

	var xrs string
	expect.Eventually(t, func() error {
		text, err := stack.Fetch(t.Context(), http.DefaultClient, stack.KubeStateMetricsURL)
		if xrs = string(text); err != nil {
			return err
		}
		return errors.Join(
			fires(t, xrs, `count by (alertname, namespace, name) (ALERTS{name!="", name!="green"})`,
				`{alertname="VirtualClusterNotReady", namespace="monitoring", name="blank"}`,
				`{alertname="VirtualClusterNotSynced", namespace="monitoring", name="blank"}`,
				`{alertname="VirtualClusterStalled", namespace="monitoring", name="stalled"}`,
				`{alertname="VirtualClusterDown", namespace="monitoring", name="stalled"}`,
				`{alertname="VirtualClusterKubeconfigExpiring", namespace="monitoring", name="stalled"}`),
			// The function holds this XR, so it is Synced. It must still fire, and only once.
			fires(t, xrs, `count by (alertname, name) (ALERTS{namespace="testing"})`,
				`{alertname="VirtualClusterStalled", name="green"}`),
			fires(t, xrs, `count by (name) (virtualcluster_kubeconfig_expiry_timestamp_seconds{namespace="team-a"})`,
				`{name="dev"}`),
			fires(t, xrs, `count by (name) (virtualcluster_version_info{namespace="team-a", version=~"v1.*-k3s1"})`,
				`{name="dev"}`),
			fires(t, xrs, `sum by (__name__) ({__name__=~"virtualcluster_servers_.*", namespace="team-a"})`,
				"virtualcluster_servers_desired", "virtualcluster_servers_ready", "virtualcluster_servers_updated"),
		)
	})

	const (
		aboutNoXR = `count by (alertname) (ALERTS{name=""})`
		down      = `{alertname="VirtualClusterFunctionDown"}`
	)
	function, crossplane := scrape(t, stack.FunctionMetricsURL), scrape(t, stack.CrossplaneMetricsURL)
	failing := strings.ReplaceAll(crossplane, `grpc_code="OK"`, `grpc_code="Unavailable"`)
	expect.NoError(t, errors.Join(
		fires(t, xrs+function+crossplane, aboutNoXR),
		fires(t, xrs+crossplane, aboutNoXR, down),
		fires(t, xrs+function+failing, aboutNoXR, down),
		fires(t, function+crossplane, aboutNoXR, `{alertname="VirtualClusterMetricsMissing"}`),
	))
	removeFrozenXRs()
}

// makeFrozenXRs makes XRs that Crossplane cannot write, so that the test decides their status.
func makeFrozenXRs(h expect.Host) func() {
	t := h.T
	policy, err := filepath.Abs(filepath.Join("testdata", "freeze.yaml"))
	expect.NoError(t, err)
	h.Run(fmt.Sprintf("kubectl apply -f %q", policy))
	expect.Eventually(t, func() error {
		return expect.Refusal("frozen", h.Try("kubectl -n monitoring create configmap probe --dry-run=server"))
	})
	for _, name := range []string{"blank", "stalled"} {
		expect.NoError(t, h.ApplyXR(t.Context(), client.ObjectKey{Namespace: "monitoring", Name: name}, "{}"))
	}
	// promtool's clock starts in 1970.
	h.Run(`kubectl -n monitoring patch vc stalled --subresource status --type merge -p '{"status": {
		"kubeconfigExpiresAt": "1970-01-20T00:00:00Z",
		"conditions": [
			{"type": "ClusterReady", "status": "False", "reason": "Unavailable",
			"lastTransitionTime": "1970-01-01T00:00:00Z"},
			{"type": "Stalled", "status": "True", "reason": "Expired",
			"lastTransitionTime": "1970-01-01T00:00:00Z"}]}}'`)
	return func() { h.Run(fmt.Sprintf("kubectl -n monitoring delete vc --all; kubectl delete -f %q", policy)) }
}

func scrape(t *testing.T, url string) string {
	t.Helper()
	text, err := stack.Fetch(t.Context(), http.DefaultClient, url)
	expect.NoError(t, err)
	return string(text)
}

// fires returns an error unless, once scraped metrics have lasted 45 minutes, an
// expression gives exactly these label sets, each with the value 1.
func fires(t *testing.T, metrics, expr string, want ...string) error {
	t.Helper()
	type object = map[string]any
	var inputs, samples []object
	for line := range strings.Lines(metrics) {
		if !strings.HasPrefix(line, "virtualcluster_") && !strings.HasPrefix(line, "function_") {
			continue
		}
		last := strings.LastIndex(line, " ")
		series, growth := line[:last], "+0"
		if name, _, _ := strings.Cut(series, "{"); strings.HasSuffix(name, "_total") {
			growth = "+1"
		}
		inputs = append(inputs, object{"series": series, "values": strings.TrimSpace(line[last:]) + growth + "x45"})
	}
	for _, labels := range want {
		samples = append(samples, object{"labels": labels, "value": 1})
	}
	text, err := yaml.Marshal(object{"rule_files": []string{rulesFile}, "tests": []object{{
		"interval":         "1m",
		"input_series":     inputs,
		"promql_expr_test": []object{{"expr": expr, "eval_time": "45m", "exp_samples": samples}},
	}}})
	expect.NoError(t, err)
	file := filepath.Join(t.TempDir(), "test.yaml")
	expect.NoError(t, os.WriteFile(file, text, 0o600))
	return promtool(t, "test", "rules", file)
}
