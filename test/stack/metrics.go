package stack

import (
	"bytes"
	"context"
	"net/http"
	"path/filepath"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Where each program serves its metrics.
const (
	CrossplaneMetricsURL = "http://127.0.0.1:" + crossplaneMetricsPort + "/metrics"
	FunctionMetricsURL   = "http://" + FunctionHTTPAddress + "/metrics"
	KubeStateMetricsURL  = "http://127.0.0.1:" + kubeStateMetricsPort + "/metrics"
)

const kubeStateMetricsPort = "8092"

// StartKubeStateMetrics runs kube-state-metrics as a ServiceAccount, for custom resources alone, until ctx ends.
func (s *Stack) StartKubeStateMetrics(ctx context.Context, namespace, account, config string) error {
	kubeconfig, err := s.serviceAccountKubeconfig(ctx, namespace, account)
	if err != nil {
		return err
	}
	dir, err := s.writeState("kube-state-metrics", map[string][]byte{"config.yaml": []byte(config)})
	if err != nil {
		return err
	}
	return s.daemon("kube-state-metrics", tool(ctx, "", "kube-state-metrics",
		"--kubeconfig", kubeconfig,
		"--custom-resource-state-only",
		"--custom-resource-state-config-file", filepath.Join(dir, "config.yaml"),
		"--host", "127.0.0.1", "--port", kubeStateMetricsPort,
		"--telemetry-host", "127.0.0.1", "--telemetry-port", "8093",
	))
}

// FunctionCalls returns how many times Crossplane has called a function, by its own count.
func (s *Stack) FunctionCalls(ctx context.Context) (int, error) {
	return crossplaneCounter(ctx, "function_run_function_request_total")
}

// CircuitOpenings returns how many times Crossplane has throttled an XR for changing too often.
func (s *Stack) CircuitOpenings(ctx context.Context) (int, error) {
	return crossplaneCounter(ctx, "circuit_breaker_opens_total")
}

// crossplaneCounter sums a counter over its labels. One that has never counted is absent.
func crossplaneCounter(ctx context.Context, name string) (int, error) {
	text, err := Fetch(ctx, http.DefaultClient, CrossplaneMetricsURL)
	if err != nil {
		return 0, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return 0, err
	}
	sum := 0
	for _, metric := range families[name].GetMetric() {
		sum += int(metric.GetCounter().GetValue())
	}
	return sum, nil
}
