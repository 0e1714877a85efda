package stack

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"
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

// CircuitOpenings returns how many times Crossplane has throttled an XR for changing too often.
func (s *Stack) CircuitOpenings(ctx context.Context) (int, error) {
	return crossplaneCounter(ctx, "circuit_breaker_opens_total", "")
}

// A Cost is what the control plane has spent since it started.
type Cost struct {
	// Requests are Crossplane's to the API server, and Reconciles those of VirtualClusters.
	Requests, Reconciles int

	// CPU is that of etcd, the API server, Crossplane and the function.
	CPU time.Duration
}

// Cost reads Crossplane's own counters, and the processes' clocks.
func (s *Stack) Cost(ctx context.Context) (Cost, error) {
	requests, requestsErr := crossplaneCounter(ctx, "rest_client_requests_total", "")
	reconciles, reconcilesErr := crossplaneCounter(ctx,
		"controller_runtime_reconcile_total", "composite/virtualclusters."+Group)
	function, functionErr := s.Function.proc()
	if err := errors.Join(requestsErr, reconcilesErr, functionErr); err != nil {
		return Cost{}, err
	}

	cost, procs := Cost{Requests: requests, Reconciles: reconciles}, []procfs.Proc{function}
	for _, name := range []string{"etcd", "kube-apiserver", "crossplane"} {
		proc, err := procfs.NewProc(s.daemons[name].Process.Pid)
		if err != nil {
			return Cost{}, err
		}
		procs = append(procs, proc)
	}
	for _, proc := range procs {
		stat, err := proc.Stat()
		if err != nil {
			return Cost{}, err
		}
		cost.CPU += time.Duration(stat.CPUTime() * float64(time.Second))
	}
	return cost, nil
}

// crossplaneCounter sums a counter over all its series, or those with a label of some
// value. One that has never counted is absent.
func crossplaneCounter(ctx context.Context, name, labelValue string) (int, error) {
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
		matches := labelValue == ""
		for _, label := range metric.GetLabel() {
			matches = matches || label.GetValue() == labelValue
		}
		if matches {
			sum += int(metric.GetCounter().GetValue())
		}
	}
	return sum, nil
}
