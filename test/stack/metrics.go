package stack

import (
	"bytes"
	"context"
	"net/http"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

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
	text, err := Fetch(ctx, http.DefaultClient, "http://127.0.0.1:"+crossplaneMetricsPort+"/metrics")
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
