// Package testkit holds what several packages' tests share. Nothing in the
// product imports it.
package testkit

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// Parse returns the object in some YAML, or panics.
func Parse(text string) object.Object {
	fields := map[string]any{}
	if err := yaml.UnmarshalStrict([]byte(text), &fields); err != nil {
		panic(err.Error() + " in:\n" + text)
	}
	s, err := structpb.NewStruct(fields)
	if err != nil {
		panic(err)
	}
	return object.From(s)
}

// XR returns the VirtualCluster testing/guest with a spec.
func XR(spec string) object.Object {
	return Parse(`{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: VirtualCluster, metadata: {name: guest, namespace: testing, uid: xr-uid}}`).With(Parse(spec).Value(), "spec")
}

// Input returns an Input with some fields.
func Input(fields string) object.Object {
	input := Parse(`{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: Input}`)
	maps.Copy(input, Parse(fields))
	return input
}

// Equal fails a test if two values differ.
func Equal[T any](tb testing.TB, what string, want, got T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// EqualYAML fails a test if an object is not the one in some YAML.
func EqualYAML(tb testing.TB, what, want string, got object.Object) {
	tb.Helper()
	Equal(tb, what, Parse(want).Struct().AsMap(), got.Struct().AsMap())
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
