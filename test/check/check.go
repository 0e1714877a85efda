// Package check holds the assertions that the suites share.
package check

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// Must ends a test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually ends a test unless something comes to succeed.
func Eventually(t *testing.T, try func() error) {
	t.Helper()
	Must(t, stack.Eventually(t.Context(), try))
}

// Equal fails a test if two values differ.
func Equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

// Mentions fails a test if a text lacks any of some parts.
func Mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
