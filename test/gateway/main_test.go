// Package gateway tests the endpoints that route by TLS server name, through real Traefik, and logins, which
// go through every kind of endpoint. It has a stack of its own, so that test/e2e shows a host with no Gateway API.
// Run it with hack/e2e.sh.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

const (
	sharedURL = "https://" + stack.NodeAddress + ":8443"
	shared    = `gateway: {parentRef: {namespace: gateways, name: shared, sectionName: kube},
  hostname: ` + stack.NodeAddress + `, port: 8443}`
)

var host *stack.Stack

func TestMain(m *testing.M) {
	err := stack.Run(context.Background(), func(ctx context.Context, s *stack.Stack) error {
		host = s
		if err := errors.Join(s.StartTraefik(ctx), s.Function.Restart(ctx, "--debug")); err != nil {
			return err
		}
		if m.Run() != 0 {
			return errors.Join(errors.New("tests failed"), host.CheckKubeProxy())
		}
		return nil
	}, stack.FastEdits)
	if err != nil {
		log.Fatal(err)
	}
}

// A guest adds this suite's checks of an XR's route.
type guest struct {
	expect.VirtualCluster
}

func newGuest(t *testing.T) guest {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "team-", Labels: map[string]string{stack.PodSecurityLabel: "baseline"},
	}}
	expect.NoError(t, host.Client.Create(t.Context(), namespace))
	key := client.ObjectKey{Namespace: namespace.Name, Name: "guest"}
	return guest{expect.VirtualCluster{ObjectKey: key, T: t, Stack: host}}
}

// waitReadyAt waits until all is well, with a number of endpoints.
func (g guest) waitReadyAt(url string, endpoints int) *stack.XR {
	g.T.Helper()
	return g.WaitUntil(func(xr *stack.XR) error {
		if xr.Status.URL != url || len(xr.Status.Endpoints) != endpoints {
			return fmt.Errorf("want the URL %s and %d endpoints: %+v", url, endpoints, xr.Status)
		}
		return xr.AllIsWell()
	})
}

// waitKubectl waits until kubectl gets through, and checks that it has reached this cluster.
func (g guest) waitKubectl(flags ...string) {
	g.T.Helper()
	var answer standin.Answer
	expect.Eventually(g.T, func() (err error) {
		answer, err = host.KubectlGuest(g.T.Context(), g.ObjectKey, flags...)
		return err
	})
	want := standin.Answer{User: "system:admin", Pod: standin.ChildKey(g.ObjectKey, "server-0"), Port: 6443}
	expect.Equal(g.T, "who answered", want, answer)
}
