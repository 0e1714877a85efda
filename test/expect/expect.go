// Package expect holds the checks that suites share.
package expect

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// NoError ends the test if there is an error.
func NoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if two values differ.
func Equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

// Mentions fails the test if a text lacks any of some parts.
func Mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}

// Eventually waits until try succeeds.
func Eventually(t *testing.T, try func() error) {
	t.Helper()
	NoError(t, stack.Eventually(t.Context(), try))
}

// Refusal returns an error unless err is one that mentions a message.
func Refusal(message string, err error) error {
	if err == nil || !strings.Contains(err.Error(), message) {
		return errors.Join(fmt.Errorf("want a refusal that mentions %q", message), err)
	}
	return nil
}

// Blocks returns the code blocks of a section of the docs, which must have n.
func Blocks(t *testing.T, link string, n int) []string {
	t.Helper()
	blocks, err := checkout.Section(link)
	NoError(t, err)
	if len(blocks) != n {
		t.Fatalf("%s has %d code blocks, and the test knows %d", link, len(blocks), n)
	}
	return blocks
}
