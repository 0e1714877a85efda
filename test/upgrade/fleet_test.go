package upgrade

import (
	"fmt"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

const (
	namespace     = "default"
	unservedClass = "example.com/nobody"
)

// Any change to how one of these is passed on would restart the servers, and so wipe them.
const clusterFields = `
version: v1.33.1+k3s1
persistence: {type: ephemeral}
serverArgs: [--disable=traefik]
serverEnvs: [{name: GOGC, value: "50"}]
serverResources: {limits: {memory: 2Gi}}
securityContext: {}
tlsSANs: [guest.example.com]
`

// loadBalancer returns a spec with most of the settings that are stored on a Service.
func loadBalancer(class, drainPeriod string) string {
	return clusterFields + fmt.Sprintf(`
expose:
  loadBalancer:
    loadBalancerClass: %s
    serverPort: 8888
    etcdPort: 12379
    loadBalancerSourceRanges: [127.0.0.0/8]
    annotations: {metallb.io/address-pool: default}
    labels: {team: a}
    replacement: {drainPeriod: %s}`, class, drainPeriod)
}

// A fleet has an XR in each phase, named after it, and one with no load balancer.
type fleet struct {
	t    *testing.T
	host *stack.Stack
}

var names = []string{"pending", "ready", "replacing", "draining", "in-cluster"}

func startFleet(t *testing.T, host *stack.Stack) fleet {
	t.Helper()
	f := fleet{t: t, host: host}
	f.xr("in-cluster").Apply("%s", `{}`)
	f.xr("pending").Apply("%s", loadBalancer(unservedClass, "1h"))
	served := []string{"ready", "replacing", "draining"}
	for _, name := range served {
		f.xr(name).Apply("%s", loadBalancer(stack.Blue.Class, "1h"))
	}
	for _, name := range served {
		f.xr(name).WaitUntil(func(xr *stack.XR) error { return xr.Holds("Ready") })
	}
	f.xr("replacing").Apply("%s", loadBalancer(unservedClass, "1h"))
	f.xr("draining").Apply("%s", loadBalancer(stack.Green.Class, "1h"))

	f.xr("pending").WaitPhase("Pending")
	f.xr("ready").WaitPhase("Ready")
	f.xr("replacing").WaitPhase("Replacing")
	f.xr("draining").WaitPhase("Draining")
	for _, name := range names {
		f.xr(name).WaitUntil(func(xr *stack.XR) error { return xr.Holds("ClusterReady") })
	}
	return f
}

// settled has Crossplane reconcile each XR afresh until nothing changes, expects success, and returns their states.
func (f fleet) settled() map[string]state {
	f.t.Helper()
	_, err := f.host.Settle(f.t.Context(), namespace, names...)
	expect.NoError(f.t, err)
	states := map[string]state{}
	for _, name := range names {
		// A status field that the XRD lacks shows here, as Synced=False.
		f.xr(name).WaitUntil(func(xr *stack.XR) error { return xr.Holds("Synced", "SpecValid", "ClusterReady") })
		states[name] = f.state(name)
	}
	return states
}

// waitForNewStatusFields writes no XR, since a write would put the new XRD's defaults in Crossplane's
// cache. A write of k3k's Secret starts each reconcile, and stands in for the end of the TTL.
func (f fleet) waitForNewStatusFields() {
	f.t.Helper()
	for _, name := range names {
		expect.NoError(f.t, f.host.ReconcileK3k(f.t.Context(), key(name)))
		f.xr(name).WaitUntil(func(xr *stack.XR) error {
			if s := xr.Status; s.ObservedGeneration != xr.Generation || s.Version == "" || s.Servers.Ready != 1 {
				return fmt.Errorf("%s lacks the new status fields: %+v", name, s)
			}
			return nil
		})
	}
}

func (f fleet) xr(name string) expect.VirtualCluster {
	return expect.VirtualCluster{ObjectKey: key(name), T: f.t, Stack: f.host}
}

func key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: name}
}
