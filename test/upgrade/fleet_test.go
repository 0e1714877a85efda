package upgrade

import (
	"fmt"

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

const onBlue = "expose: {loadBalancer: {loadBalancerClass: example.com/blue}}"

// overreaches are XRs that the releases accepted, and that would now be refused.
var overreaches = map[string]struct{ spec, warning string }{
	"secrets": {
		`{addons: [{secretNamespace: kube-public, secretRef: db}], tokenSecretRef: {namespace: kube-public, name: db}}`,
		`spec.addons[0]: Secret`,
	},
	"host-wide": {
		`{sync: {priorityClasses: {enabled: true}, ingresses: {enabled: true}}, priorityClass: system-node-critical,
  agentEnvs: [{name: CLUSTER_NAMESPACE, value: kube-system}]}`,
		"spec.priorityClass: ",
	},
}

// A fleet has an XR in each phase, named after it, and a few others. Its namespace has no Pod Security level.
type fleet struct {
	expect.Host
}

var names = []string{"pending", "ready", "replacing", "draining", "in-cluster", "pinned", "secrets", "host-wide"}

func startFleet(h expect.Host) fleet {
	h.T.Helper()
	f := fleet{h}
	h.Run("kubectl -n kube-public create secret generic db --from-literal token=a")
	for name, overreach := range overreaches {
		f.xr(name).Apply("%s", overreach.spec)
	}
	f.xr("pinned").Apply(onBlue + "\ncrossplane: {compositionUpdatePolicy: Manual}")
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
	f.T.Helper()
	_, err := f.Settle(f.T.Context(), namespace, names...)
	expect.NoError(f.T, err)
	for _, name := range names {
		f.xr(name).WaitUntil(func(xr *stack.XR) error { return xr.Holds("Synced", "SpecValid", "ClusterReady") })
	}
	return f.states()
}

func (f fleet) states() map[string]state {
	f.T.Helper()
	states := map[string]state{}
	for _, name := range names {
		states[name] = f.state(name)
	}
	return states
}

func (f fleet) waitForNewStatusFields() {
	f.T.Helper()
	for _, name := range names {
		f.xr(name).WaitUntil(func(xr *stack.XR) error {
			if s := xr.Status; s.ObservedGeneration != xr.Generation || s.Version == "" || s.Servers.Ready != 1 {
				return fmt.Errorf("%s lacks the new status fields: %+v", name, s)
			}
			return xr.Holds("Synced")
		})
	}
}

func (f fleet) xr(name string) expect.VirtualCluster {
	return f.VirtualCluster(key(name))
}

func key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: name}
}
