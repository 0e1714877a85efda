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

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

const keyCluster = "virtualcluster/cluster"

var (
	controlled = parse(`{metadata: {namespace: testing, ownerReferences: [{kind: VirtualCluster, name: guest,
  apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, uid: xr-uid, controller: true}]}}`)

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

// A world stands in for Crossplane, the API server and the controllers, for one XR.
type world struct {
	t      *testing.T
	random *rand.Rand
	admin  object

	xr, input object
	todaysXRD bool
	// xrdLag is how many reconciles the XRD's upgrade comes after the function's.
	xrdLag int

	// By key: what was last applied, what others wrote, and the two together.
	// An entry is replaced and never changed, so that clones can share it.
	applied, foreign, composed map[string]object

	webhook object
	created time.Time
	serial  int
}

func newWorld(t *testing.T, random *rand.Rand, admin object) *world {
	t.Helper()
	w := &world{
		t: t, random: random, admin: admin,
		xr: parse(`{apiVersion: virtualcluster.fn.crossplane.io/v1alpha1, kind: VirtualCluster,
  metadata: {name: guest, namespace: testing, uid: xr-uid}}`),
		xrdLag:  pick(random, 0, 2),
		created: time.Now().Add(-pick(random, 0, 24*time.Hour)),
	}
	if chance(random, 30) {
		w.webhook = parse(pick(random, webhooks...))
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
	c.xr, c.foreign, c.composed = merge(w.xr), maps.Clone(w.foreign), maps.Clone(w.composed)
	return &c
}

// reconcile applies a program's answer, or else returns its fatal result.
func (w *world) reconcile(p program) string {
	if w.todaysXRD && get[string](w.xr, "status", "deletionPolicy") == "" {
		put(w.xr, "Delete", "status", "deletionPolicy")
	}
	req := &fnv1.RunFunctionRequest{
		Input:    w.resource(w.input).GetResource(),
		Observed: &fnv1.State{Composite: w.resource(w.xr), Resources: map[string]*fnv1.Resource{}},
	}
	for key, o := range w.composed {
		req.Observed.Resources[key] = w.resource(o)
	}
	// Crossplane calls again until the requirements stay the same.
	var asked *fnv1.Requirements
	for range 6 {
		rsp := p(req)
		for _, result := range rsp.GetResults() {
			if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
				return cmp.Or(result.GetMessage(), "no message")
			}
		}
		if proto.Equal(asked, rsp.GetRequirements()) {
			w.apply(rsp.GetDesired().GetResources())
			w.setStatus(rsp)
			return ""
		}
		asked = rsp.GetRequirements()
		req.RequiredResources = w.answer(asked)
	}
	return "the requirements never settled"
}

func (w *world) resource(o object) *fnv1.Resource {
	s, err := structpb.NewStruct(o)
	expect.NoError(w.t, err)
	return &fnv1.Resource{Resource: s}
}

func (w *world) answer(asked *fnv1.Requirements) map[string]*fnv1.Resources {
	var existing []object
	for _, key := range slices.Sorted(maps.Keys(w.composed)) {
		existing = append(existing, w.composed[key])
	}
	if w.composed[keyCluster]["status"] != nil {
		existing = append(existing, w.admin, k3kService)
	}
	answers := map[string]*fnv1.Resources{}
	for name, selector := range asked.GetResources() {
		answers[name] = &fnv1.Resources{}
		for _, o := range existing {
			if selects(selector, o) {
				answers[name].Items = append(answers[name].Items, w.resource(o))
			}
		}
	}
	return answers
}

func selects(selector *fnv1.ResourceSelector, o object) bool {
	for key, value := range selector.GetMatchLabels().GetLabels() {
		if get[string](o, "metadata", "labels", key) != value {
			return false
		}
	}
	name := selector.GetMatchName()
	return o["apiVersion"] == selector.GetApiVersion() && o["kind"] == selector.GetKind() &&
		(name == "" || name == get[string](o, "metadata", "name"))
}

// apply also deletes whatever is left out.
func (w *world) apply(desired map[string]*fnv1.Resource) {
	foreign := w.foreign
	w.applied, w.foreign, w.composed = map[string]object{}, map[string]object{}, map[string]object{}
	for _, key := range slices.Sorted(maps.Keys(desired)) {
		w.applied[key], w.foreign[key] = desired[key].GetResource().AsMap(), foreign[key]
		if foreign[key] == nil {
			w.create(key)
		}
		w.write(key, nil)
	}
}

func (w *world) create(key string) {
	w.serial++
	kind := get[string](w.applied[key], "kind")
	w.foreign[key] = merge(apiDefaults[kind], object{"metadata": object{
		"uid":               fmt.Sprint("uid-", w.serial),
		"creationTimestamp": w.created.UTC().Format(time.RFC3339),
		"annotations":       object{"crossplane.io/composition-resource-name": key},
	}})
	if kind == "Service" {
		w.foreign[key] = merge(w.foreign[key], w.webhook)
	}
}

// write sets fields as another program would. Those that are applied win.
func (w *world) write(key string, fields object) {
	w.foreign[key] = merge(w.foreign[key], fields)
	w.composed[key] = merge(w.foreign[key], w.applied[key], controlled)
}

func (w *world) setStatus(rsp *fnv1.RunFunctionResponse) {
	var conditions []any
	add := func(conditionType, status, reason, message string) {
		conditions = append(conditions, object{
			"type": conditionType, "status": status, "reason": reason, "message": message,
			"observedGeneration": get[float64](w.xr, "metadata", "generation"),
			"lastTransitionTime": w.created.UTC().Format(time.RFC3339),
		})
	}
	add("Synced", "True", "ReconcileSuccess", "")
	statuses := map[fnv1.Status]string{
		fnv1.Status_STATUS_CONDITION_TRUE:  "True",
		fnv1.Status_STATUS_CONDITION_FALSE: "False",
	}
	for _, c := range rsp.GetConditions() {
		add(c.GetType(), cmp.Or(statuses[c.GetStatus()], "Unknown"), c.GetReason(), c.GetMessage())
	}
	status := get[object](rsp.GetDesired().GetComposite().GetResource().AsMap(), "status")
	w.xr["status"] = merge(status, object{"conditions": conditions})
}

// provision gives k3k, and each Service's controller, a chance to do its part.
func (w *world) provision(percent int) {
	for _, key := range slices.Sorted(maps.Keys(w.composed)) {
		o := w.composed[key]
		if o["status"] != nil || !chance(w.random, percent) {
			continue
		}
		switch o["kind"] {
		case "Cluster":
			w.write(key, object{"status": object{"phase": "Ready"}})
		case "Service":
			w.assignAddress(key)
		}
	}
}

// assignAddress does so once, so that an edit of the request is ignored, as many clouds do.
func (w *world) assignAddress(key string) {
	w.serial++
	ip := fmt.Sprint("198.51.100.", w.serial)
	if asked := requestedIP(w.composed[key]); asked != "" && chance(w.random, 65) {
		ip = asked
	} else if chance(w.random, 10) {
		// kube-vip's provider writes its choice back, as though it were a request.
		w.write(key, object{
			"spec":     object{"loadBalancerIP": ip},
			"metadata": object{"annotations": object{"kube-vip.io/loadbalancerIPs": ip}},
		})
	}
	hostname := fmt.Sprintf("lb-%d.example.net", w.serial)
	ingress := pick(w.random,
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}},
		[]any{object{"ip": ip}, object{"ip": fmt.Sprint("2001:db8:1::", w.serial)}},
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
	return get[string](w.xr, "status", "url")
}

// services returns their names, by key.
func (w *world) services() map[string]string {
	names := map[string]string{}
	for key, o := range w.composed {
		if o["kind"] == "Service" {
			names[key] = get[string](o, "metadata", "name")
		}
	}
	return names
}

// clusterSpec lacks tlsSANs, which restart nothing.
func (w *world) clusterSpec() object {
	spec := merge(get[object](w.applied[keyCluster], "spec"))
	delete(spec, "tlsSANs")
	return spec
}

func (w *world) overlaps() bool {
	return len(w.services()) > len(get[[]any](w.xr, "status", "endpoints"))
}

func (w *world) drains() bool {
	return slices.ContainsFunc(get[[]any](w.xr, "status", "endpoints"), func(endpoint any) bool {
		return endpoint.(object)["phase"] == "Draining"
	})
}
