package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

func (v virtualCluster) waitKubectl() {
	v.T.Helper()
	var answer standin.Answer
	expect.Eventually(v.T, func() (err error) {
		answer, err = host.KubectlGuest(v.T.Context(), v.ObjectKey)
		return err
	})
	expect.Equal(v.T, "who answered", v.adminAt(6443), answer)
}

func TestKubectlGetsThroughTheNodePort(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`expose: {nodePort: {}}`)
	endpoints := vc.WaitReady().Status.Endpoints
	var service corev1.Service
	expect.NoError(t, host.Client.Get(t.Context(), standin.ChildKey(vc.ObjectKey, "service"), &service))
	port := service.Spec.Ports[0].NodePort
	want := stack.Endpoint{Name: "node-port", Type: "NodePort", Phase: "Ready", Port: port}
	expect.Equal(t, "endpoints", []stack.Endpoint{want}, endpoints)
	servers := vc.Servers()

	vc.Apply(`expose: {nodePort: {externalAddress: %s}}`, stack.NodeAddress)
	vc.waitReadyAt(fmt.Sprintf("https://%s:%d", stack.NodeAddress, port))
	vc.waitKubectl()

	// Kubernetes picks from the bottom of the range last.
	vc.Apply(`expose: {nodePort: {externalAddress: %s, serverPort: 30001}}`, stack.NodeAddress)
	vc.waitReadyAt("https://" + stack.NodeAddress + ":30001")
	vc.waitKubectl()
	expect.Equal(t, "servers", servers, vc.Servers())
}

// A second Service stands in for the NAT: kube-proxy rewrites its address and port.
func TestKubectlGetsThroughAnExternalAddress(t *testing.T) {
	t.Parallel()
	vc, address := newVirtualCluster(t, newNamespace(t), "guest"), newAddress("10.42.250")
	expect.NoError(t, host.Apply(t.Context(), fmt.Sprintf(`
apiVersion: v1
kind: Service
metadata: {name: nat, namespace: %s}
spec: {externalIPs: [%s], ports: [{port: 7443, targetPort: 6443}], selector: {cluster: guest, role: server}}`,
		vc.Namespace, address)))
	vc.Apply(`expose: {loadBalancer: {loadBalancerClass: example.com/blue, externalAddress: "%s:7443"}}`, address)
	vc.waitReadyAt("https://" + address + ":7443")
	vc.waitKubectl()
}

// This suite's host has no Gateway API.
func TestAskingForAGatewayWithoutItsAPIHarmsNothing(t *testing.T) {
	t.Parallel()
	const spec = `expose: {loadBalancer: {loadBalancerClass: example.com/blue}, %s}`
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(spec, "")
	url := vc.WaitReady().Status.URL
	before := settled(t, vc)

	vc.Apply(spec, "gateway: {parentRef: {name: shared}, hostname: k8s.example.com}")
	xr := vc.WaitReason("Synced", "ReconcileError")
	t.Logf("%+v", xr.Status.Conditions)
	expect.Mentions(t, xr.Condition("Synced").Message, `no matches for kind "TLSRoute"`)
	expect.Equal(t, "composed objects", before, composed(t, vc.Namespace))
	vc.waitConnects()

	vc.Apply(spec, "")
	vc.waitReadyAt(url)
}
