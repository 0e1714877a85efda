// Package testkit holds the simulator, which is World, and the helpers that tests share. Nothing
// in the product imports it.
package testkit

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/blueprint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// Parse returns the object in some YAML, or panics.
func Parse(text string) Object {
	o := Object{}
	if err := yaml.UnmarshalStrict([]byte(text), &o); err != nil {
		panic(err.Error() + " in:\n" + text)
	}
	if o == nil {
		return Object{}
	}
	return o
}

// XR returns the VirtualCluster testing/guest with a spec.
func XR(spec string) Object {
	return Parse(
		`{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: VirtualCluster, metadata: {name: guest,
			namespace: testing, uid: xr-uid}}`,
	).With(Parse(spec), "spec")
}

// Input returns an Input with some fields.
func Input(fields string) Object {
	input := Parse(`{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: Input}`)
	maps.Copy(input, Parse(fields))
	return input
}

// Equal fails a test if two values differ.
func Equal[T any](tb testing.TB, what string, want, got T) {
	tb.Helper()
	problems := cmp.Transformer("Message", func(p report.Problems) string { return p.Message("") })
	if diff := cmp.Diff(want, got, protocmp.Transform(), problems, cmp.AllowUnexported(model.XR{})); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// EqualYAML fails a test if an object is not the one in some YAML.
func EqualYAML(tb testing.TB, what, want string, got Object) {
	tb.Helper()
	Equal(tb, what, Parse(want), got)
}

// Mentions fails a test if a text lacks any of some parts.
func Mentions(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// Must ends a test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Omits fails a test if a text has any of some parts.
func Omits(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

// Observed returns a world with nothing in it but an XR, whose names are free.
func Observed(xr Object, now time.Time) *state.Observed {
	o := &state.Observed{XR: model.ReadXR(xr), Now: now}
	o.Cluster = state.Slot[state.Cluster]{Name: xr.Name(), Ownership: state.Free}
	o.Secret = state.Slot[corev1.Secret]{Name: xr.Name() + "-kubeconfig", Ownership: state.Free}
	return o
}

// Blueprint returns what a new XR asks for.
func Blueprint(xr, input Object) *model.Blueprint {
	return blueprint.Resolve(new(model.ReadXR(xr)), input, &model.Record{}).Blueprint
}

// As returns the object in some YAML as a Go type.
func As[T any](text string) *T {
	return new(fields.As[T](Parse(text)))
}
