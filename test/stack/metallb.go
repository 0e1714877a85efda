package stack

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// A MetalLB is one controller. It serves one class, from loopback addresses that
// a test can listen on.
type MetalLB struct {
	Namespace string
	Class     string
	Pool      netip.Prefix
}

// The stack's two load balancer implementations.
var (
	Blue  = MetalLB{Namespace: "metallb-blue", Class: "example.com/blue", Pool: netip.MustParsePrefix("127.10.0.0/16")}
	Green = MetalLB{
		Namespace: "metallb-green",
		Class:     "example.com/green",
		Pool:      netip.MustParsePrefix("127.20.0.0/16"),
	}
)

// The controller reads its own Pod, which never runs.
const metalLBManifests = `
apiVersion: v1
kind: Namespace
metadata: {name: %[1]s}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: controller, namespace: %[1]s}
---
apiVersion: v1
kind: Pod
metadata: {name: controller, namespace: %[1]s}
spec:
  serviceAccountName: controller
  containers: [{name: controller, image: unused}]
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: default, namespace: %[1]s}
spec: {addresses: [%[2]s], avoidBuggyIPs: true}
`

func (s *Stack) startMetalLB(ctx context.Context) error {
	if err := s.installCRDs(ctx, checkout.Path(".tools", "share", "metallb-crds")); err != nil {
		return err
	}
	for i, lb := range []MetalLB{Blue, Green} {
		if err := s.Apply(ctx, fmt.Sprintf(metalLBManifests, lb.Namespace, lb.Pool)); err != nil {
			return err
		}
		if err := s.daemon(lb.Namespace, tool(ctx, s.Kubeconfig, "metallb-controller",
			"--namespace", lb.Namespace,
			"--pod-name", "controller",
			"--lb-class", lb.Class,
			"--webhook-mode", "disabled",
			"--port", "0",
			"--health-probe-port", strconv.Itoa(7480+i),
		)); err != nil {
			return err
		}
	}
	return nil
}
