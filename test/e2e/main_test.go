// Package e2e tests the installed packages on a real control plane. Run it with
// hack/e2e.sh. The tests share one stack, and each has a namespace of its own.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

var host *stack.Stack

func TestMain(m *testing.M) {
	err := stack.Run(context.Background(), func(ctx context.Context, s *stack.Stack) error {
		host = s
		if err := s.StartTemplating(ctx); err != nil {
			return err
		}
		if m.Run() != 0 {
			return errors.Join(errors.New("tests failed"), host.CheckKubeProxy())
		}
		return errors.Join(checkFunctionLog(), checkNoXRLooped(ctx))
	}, stack.FastEdits)
	if err != nil {
		log.Fatal(err)
	}
}

func checkNoXRLooped(ctx context.Context) error {
	n, err := host.CircuitOpenings(ctx)
	if n > 0 {
		return fmt.Errorf("%d XRs changed so often that Crossplane throttled them", n)
	}
	return err
}

func checkFunctionLog() error {
	text, err := host.Function.Log()
	if err != nil {
		return err
	}
	// The second is "-----BEGIN" in base64, as in a kubeconfig.
	for _, forbidden := range []string{"-----BEGIN", "LS0tLS1CRUdJT", "panic"} {
		if bytes.Contains(text, []byte(forbidden)) {
			return errors.New("the function's log contains " + forbidden)
		}
	}
	return nil
}
