package upgrade

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

const keyCluster = "virtualcluster/cluster"

var (
	// What the API server fills in, by kind.
	apiDefaults = map[string]object{
		"Cluster": parse(`{spec: {mode: shared, servers: 1, agents: 0,
  persistence: {type: dynamic, storageRequestSize: 2G}}}`),
		"Service": parse(`{spec: {clusterIP: 10.43.0.10, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack,
  externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}}`),
	}

	k3kService = parse(`{apiVersion: v1, kind: Service, metadata: {name: k3k-guest-service, namespace: testing},
  spec: {type: ClusterIP, clusterIP: 10.43.0.9, ports: [{name: k3s-server-port, port: 443, targetPort: 6443}]}}`)
)

// A world is one XR, with stand-ins for Crossplane and for the controllers.
type world struct {
	*testkit.Crossplane

	t      *testing.T
	random *rand.Rand
	admin  object

	// xrdLag is how many reconciles the XRD's upgrade comes after the function's.
	xrdLag int

	addresses int
}

func newWorld(t *testing.T, random *rand.Rand, admin object) *world {
	t.Helper()
	// The programs read the real clock, so an old time stands for objects that are a day old.
	created := time.Now().Add(-pick(random, 0, 24*time.Hour))
	w := &world{Crossplane: testkit.NewCrossplane(testkit.XR(`{}`), created), t: t, random: random, admin: admin}
	w.xrdLag = pick(random, 0, 2)
	if checkout.ReleasedFormat() == 1 {
		w.StatusDefaults = nil
	}
	var webhook object
	if chance(random, 30) {
		webhook = parse(pick(random, webhooks...))
	}
	w.Defaults = func(desired testkit.Object) testkit.Object {
		if desired.Kind() == "Service" {
			return merge(apiDefaults["Service"], webhook)
		}
		return apiDefaults[desired.Kind()]
	}
	return w
}

// adminSecret returns the Secret in which k3k keeps the credentials.
func adminSecret(t *testing.T) object {
	t.Helper()
	chain, key, err := cert.GenerateSelfSignedCertKey("admin", nil, nil)
	expect.NoError(t, err)
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			"default": {Server: "https://10.43.0.9", CertificateAuthorityData: chain},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			"default": {ClientCertificateData: chain, ClientKeyData: key},
		},
		Contexts:       map[string]*clientcmdapi.Context{"default": {Cluster: "default", AuthInfo: "default"}},
		CurrentContext: "default",
	})
	expect.NoError(t, err)
	secret := parse(`{apiVersion: v1, kind: Secret, metadata: {name: k3k-guest-kubeconfig, namespace: testing}}`)
	put(secret, base64.StdEncoding.EncodeToString(kubeconfig), "data", "kubeconfig.yaml")
	return secret
}

func (w *world) clone() *world {
	c := *w
	c.Crossplane = w.Clone()
	return &c
}

// reconcile applies a program's answer, or else returns its fatal result.
func (w *world) reconcile(p program) string {
	return w.Reconcile(func(call testkit.Call) testkit.Reply { return testkit.ReplyOf(p(call.Request())) }).Fatal
}

// upgradeXRD installs the checkout's XRD, whose defaults the API server shows at once.
func (w *world) upgradeXRD() {
	w.StatusDefaults = testkit.NewCrossplane(nil, w.Now).StatusDefaults
	w.XR = merge(object{"status": object(w.StatusDefaults)}, w.XR)
}

// write sets fields as another program would.
func (w *world) write(key string, fields object) {
	w.Composed[key] = merge(w.Composed[key], fields)
}

// provision gives k3k, the Gateway and each Service's controller a chance to do its part.
func (w *world) provision(percent int) {
	for _, key := range slices.Sorted(maps.Keys(w.Composed)) {
		switch o := w.Composed[key]; {
		case !chance(w.random, percent):
		case o.Kind() == "Cluster":
			w.runK3k(o)
		case o.Kind() == "TLSRoute":
			w.acceptRoute(key)
		case o.Kind() == "Service" && o["status"] == nil:
			w.assignAddress(key)
		}
	}
}

func (w *world) runK3k(cluster testkit.Object) {
	w.write(keyCluster, object{"status": object{"phase": "Ready"}})
	admin, service := testkit.Object(w.admin), testkit.Object(k3kService)
	if names := cluster.Texts("spec", "tlsSANs"); cluster.Has("spec", "expose", "ingress") && len(names) > 0 {
		admin = testkit.K3kSecret(testkit.WithServer(string(testkit.Data(admin, "kubeconfig.yaml")), names[0]))
	}
	if nodePort := cluster.Object("spec", "expose", "nodePort"); nodePort != nil {
		port := object{"name": "k3s-server-port", "port": 443, "nodePort": cmp.Or(nodePort.Int("serverPort"), 31000)}
		service = service.With([]any{port}, "spec", "ports")
	}
	w.Put(admin)
	w.Put(service)
}

func (w *world) acceptRoute(key string) {
	route := w.Composed[key]
	var conditions, parents []any
	for _, conditionType := range []string{"Accepted", "ResolvedRefs"} {
		generation := route.Get("metadata", "generation")
		conditions = append(
			conditions,
			object{"type": conditionType, "status": "True", "observedGeneration": generation},
		)
	}
	for _, ref := range route.Objects("spec", "parentRefs") {
		parents = append(parents, object{"parentRef": ref, "conditions": conditions})
	}
	w.Composed[key] = route.With(parents, "status", "parents")
}

// assignAddress does so once, so that an edit of the request is ignored, as many clouds do.
func (w *world) assignAddress(key string) {
	w.addresses++
	ip := fmt.Sprint("198.51.100.", w.addresses)
	if asked := requestedIP(w.Composed[key]); asked != "" && chance(w.random, 65) {
		ip = asked
	} else if chance(w.random, 10) {
		// kube-vip's provider writes its choice back, as though it were a request.
		w.write(key, object{
			"spec":     object{"loadBalancerIP": ip},
			"metadata": object{"annotations": object{"kube-vip.io/loadbalancerIPs": ip}},
		})
	}
	hostname := fmt.Sprintf("lb-%d.example.net", w.addresses)
	ingress := pick(w.random,
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}, object{"ip": fmt.Sprint("2001:db8:1::", w.addresses)}},
		[]any{object{"hostname": hostname}},
		[]any{object{"hostname": hostname, "ip": ip}},
	)
	w.write(key, object{"status": object{"loadBalancer": object{"ingress": ingress}}})
}

func requestedIP(service object) string {
	annotations := get[object](service, "metadata", "annotations")
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if first, _, _ := strings.Cut(get[string](annotations, key), ","); strings.HasPrefix(first, "203.0.113.") {
			return first
		}
	}
	return get[string](service, "spec", "loadBalancerIP")
}

func (w *world) url() string {
	return get[string](w.XR, "status", "url")
}

// services returns their names, by key.
func (w *world) services() map[string]string {
	names := map[string]string{}
	for key, o := range w.Composed {
		if o["kind"] == "Service" {
			names[key] = get[string](o, "metadata", "name")
		}
	}
	return names
}

// clusterSpec lacks tlsSANs, which restart nothing.
func (w *world) clusterSpec() object {
	spec := merge(get[object](w.Applied(keyCluster), "spec"))
	delete(spec, "tlsSANs")
	return spec
}

func (w *world) overlaps() bool {
	isOther := func(e testkit.Object) bool { return e.Text("type") != "LoadBalancer" }
	return len(w.services()) > len(slices.DeleteFunc(w.XR.Objects("status", "endpoints"), isOther))
}

func (w *world) drains() bool {
	return slices.ContainsFunc(get[[]any](w.XR, "status", "endpoints"), func(endpoint any) bool {
		return endpoint.(object)["phase"] == "Draining"
	})
}
