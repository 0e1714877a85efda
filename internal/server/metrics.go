package server

import (
	"context"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// metered counts the calls of a function. No label names an XR, so the number of
// series is fixed.
type metered struct {
	fnv1.FunctionRunnerServiceServer

	registry *prometheus.Registry
	calls    prometheus.Counter
	duration prometheus.Histogram
	refusals *prometheus.CounterVec
}

func newMetered(fn fnv1.FunctionRunnerServiceServer) *metered {
	m := &metered{FunctionRunnerServiceServer: fn, registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector())
	m.registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("function_virtualcluster_", m.registry))
	m.calls = add.NewCounter(prometheus.CounterOpts{Name: "calls_total", Help: "Calls of RunFunction."})
	m.duration = add.NewHistogram(prometheus.HistogramOpts{
		Name: "call_duration_seconds", Help: "Time spent in RunFunction.",
		Buckets: prometheus.ExponentialBuckets(1e-4, 2, 14),
	})
	m.refusals = add.NewCounterVec(
		prometheus.CounterOpts{Name: "refusals_total", Help: "Calls that refused or held an XR, by reason."},
		[]string{"reason"})
	// A series that starts at zero lets an alert see its first increase.
	for _, reason := range []string{
		v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonInvalidInput, v1alpha1.ReasonPolicyViolation,
		v1alpha1.ReasonNameInUse, v1alpha1.ReasonInternalError,
	} {
		m.refusals.WithLabelValues(reason)
	}
	return m
}

func (m *metered) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	start := time.Now()
	rsp, err := m.FunctionRunnerServiceServer.RunFunction(ctx, req)
	m.calls.Inc()
	m.duration.Observe(time.Since(start).Seconds())
	for _, c := range rsp.GetConditions() {
		if c.GetType() == v1alpha1.ConditionSpecValid && c.GetStatus() != fnv1.Status_STATUS_CONDITION_TRUE &&
			isFinal(rsp) {
			m.refusals.WithLabelValues(c.GetReason()).Inc()
		}
	}
	return rsp, err
}

// isFinal reports whether a response refuses or holds, and does not merely ask Crossplane to look for the Cluster.
func isFinal(rsp *fnv1.RunFunctionResponse) bool {
	isFatal := func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL }
	return slices.ContainsFunc(rsp.GetResults(), isFatal) ||
		rsp.GetContext().GetFields()[v1alpha1.ContextHeld].GetBoolValue()
}
