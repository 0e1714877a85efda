package compose_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/compose"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// This file has stand-ins for the controllers around the function: k3k, the StatefulSet controller,
// a Gateway controller and a load balancer controller. Each acts only when a test tells it to.

const (
	keyRoute = "virtualcluster/gateway"
	ours     = "virtualcluster.fn.crossplane.io/"

	serviceName = "k3k-guest-service.testing"
	nodeHost    = "node.example.com"
)

var (
	start       = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)
	ca          = testkit.NewCA()
	adminConfig = testkit.K3kKubeconfig(ca, ca.Issue(start, start.Add(testkit.Year)))
	baseXR      = testkit.XR(`{}`)
)

// A world is one XR and all that surrounds it. It knows what really works.
type world struct {
	*testkit.Crossplane

	observeServers bool

	// What k3k has made of the Cluster.
	configuredNames []string
	template        *podTemplate
	ingressHosts    []string
	nodePort        int

	pods           []pod
	statefulSet    statefulSetStatus
	setGeneration  int
	lastNodePort   int
	addresses      int
	gatewayFlavour string

	// programmed holds the server names that each Gateway routes to the cluster.
	programmed map[string][]string

	// guessedNames are those that the function, with no StatefulSet to read, may take to be served.
	guessedNames []string

	judge
}

// A podTemplate is what k3k copies from the Cluster into the StatefulSet.
type podTemplate struct {
	tag, args string
	env       []any
	several   bool
	replicas  int
}

func (t podTemplate) revision() string {
	return fmt.Sprintf("%s/%s/%v/%t", t.tag, t.args, t.env, t.several)
}

// A pod keeps the names that it started with.
type pod struct {
	revision string
	names    []string
	ready    bool

	// crashing keeps the pod from becoming ready.
	crashing bool
}

// missingVersion has no image.
const missingVersion = "v1.35.99-k3s1"

type statefulSetStatus struct {
	generation      int
	current, update string
}

func newWorld(spec string, observeServers bool) *world {
	w := &world{Crossplane: testkit.NewCrossplane(baseXR, start), observeServers: observeServers, lastNodePort: 31000}
	w.log = func(string, ...any) {}
	w.edit(spec)
	return w
}

func (w *world) edit(spec string) {
	w.log("edit %s", spec)
	w.XR = fields.With(w.XR, fields.Map(testkit.Parse(spec)), "spec")
	w.XR = fields.With(w.XR, float64(w.XR.Int("metadata", "generation")+1), "metadata", "generation")
}

func (w *world) request(call testkit.Call) *compose.Request {
	req := &compose.Request{XR: call.XR, Input: call.Input, Now: call.Now, Composed: map[string]fields.Map{}}
	req.ObserveServers, req.Answers = w.observeServers, compose.Answers{}
	for key, o := range call.Composed {
		req.Composed[key] = o
	}
	for name, found := range call.Answers {
		req.Answers[name] = nil
		for _, o := range found {
			req.Answers[name] = append(req.Answers[name], o)
		}
	}
	return req
}

// function calls the core with no protobuf in between, which makes a history three times as fast.
func (w *world) function(call testkit.Call) testkit.Reply {
	return replyOf(compose.Run(w.request(call)))
}

func replyOf(result *compose.Result) testkit.Reply {
	reply := testkit.Reply{Requirements: map[string]testkit.Selector{}, Resources: map[string]testkit.Object{}}
	for _, c := range slices.Concat(result.Conditions, result.Health) {
		condition := testkit.Condition{
			Type:    c.Type,
			Status:  testkit.StatusOf(c.OK),
			Reason:  c.Reason,
			Message: c.Message,
		}
		reply.Conditions = append(reply.Conditions, condition)
	}
	if result.Refused {
		reply.Fatal = result.Conditions[0].Message
		return reply
	}
	for name, r := range result.Requirements {
		reply.Requirements[name] = testkit.Selector(r)
	}
	for _, r := range result.Resources {
		reply.Resources[r.Key] = r.Object
	}
	reply.Status = fields.As[fields.Map](result.Status)
	return reply
}

// object returns the XR's object under a key, whether or not the XR lists it.
func (w *world) object(key string) testkit.Object {
	if o := w.Composed[key]; o != nil {
		return o
	}
	for _, o := range w.Others {
		if o.Annotation("crossplane.io/composition-resource-name") == key {
			return o
		}
	}
	return nil
}

// set writes a field as a controller would.
func (w *world) set(key string, value any, path ...string) {
	next := testkit.Object(fields.With(w.object(key), value, path...))
	if w.Composed[key] != nil {
		w.Composed[key] = next
	} else {
		w.Put(next)
	}
}

func (w *world) serviceKeys() []string {
	var keys []string
	for _, o := range slices.AppendSeq(slices.Clone(w.Others), maps.Values(w.Composed)) {
		if o.Kind() == "Service" && o.Label(ours+"owner") != "" {
			keys = append(keys, o.Annotation("crossplane.io/composition-resource-name"))
		}
	}
	slices.Sort(keys)
	return keys
}

func texts(o testkit.Object, path ...string) []string {
	var all []string
	for _, item := range fields.Get[[]any](o, path...) {
		all = append(all, item.(string))
	}
	return all
}

func objects(o testkit.Object, path ...string) []testkit.Object {
	var all []testkit.Object
	for _, item := range fields.Get[[]any](o, path...) {
		all = append(all, item.(fields.Map))
	}
	return all
}

func items[T any](values []T) []any {
	all := make([]any, len(values))
	for i, v := range values {
		all[i] = v
	}
	return all
}

func templateOf(cluster testkit.Object) *podTemplate {
	spec := cluster.Object("spec")
	return &podTemplate{
		tag:      cmp.Or(spec.Text("version"), "v1.34.1-k3s1"),
		args:     strings.Join(texts(spec, "serverArgs"), " "),
		env:      fields.Get[[]any](spec, "serverEnvs"),
		several:  spec.Int("servers") > 1,
		replicas: max(spec.Int("servers"), 1),
	}
}

// runK3k is one reconcile of k3k, in k3k's own order.
func (w *world) runK3k() {
	cluster := w.object(keyCluster)
	if cluster == nil {
		return
	}
	w.log("k3k reconciles")
	w.openNodePort(cluster.Object("spec", "expose", "nodePort"))
	w.configuredNames = texts(cluster, "spec", "tlsSANs")
	if next := templateOf(cluster); w.template == nil || fmt.Sprint(*next) != fmt.Sprint(*w.template) {
		w.template = next
		w.setGeneration++
		w.putStatefulSet()
	}
	server := "10.43.0.9"
	if w.ingressHosts = nil; cluster.Has("spec", "expose", "ingress") {
		w.ingressHosts = slices.DeleteFunc(slices.Clone(w.configuredNames), model.IsIP)
		server = w.ingressHosts[0]
	}

	phase := "Provisioning"
	if slices.ContainsFunc(w.pods, func(p pod) bool { return p.ready }) {
		w.Put(k3kSecret(server))
		if phase = "Ready"; w.ingressHosts != nil && !w.serversHave(server) {
			phase = "Failed"
			w.checkK3kFailure(server)
		}
	}
	status := fields.Map{"phase": phase, "hostVersion": "v1.34.1", "tlsSANs": items(w.configuredNames)}
	w.set(keyCluster, status, "status")
}

func k3kSecret(server string) testkit.Object {
	return testkit.Object{
		"apiVersion": "v1",
		"kind":       "Secret",
		"metadata":   fields.Map{"name": "k3k-guest-kubeconfig", "namespace": "testing"},
		"data": fields.Map{
			"kubeconfig.yaml": testkit.Base64([]byte(strings.Replace(adminConfig, "10.43.0.9", server, 1))),
		},
	}
}

func (w *world) openNodePort(asked testkit.Object) {
	switch {
	case asked == nil:
		w.nodePort = 0
	case asked.Has("serverPort"):
		w.nodePort = asked.Int("serverPort")
	case w.nodePort == 0:
		w.lastNodePort++
		w.nodePort = w.lastNodePort
	}
	w.Put(testkit.Object{
		"apiVersion": "v1",
		"kind":       "Service",
		"metadata":   fields.Map{"name": "k3k-guest-service", "namespace": "testing"},
		"spec": fields.Map{
			"ports": []any{fields.Map{"name": "k3s-server-port", "nodePort": float64(w.nodePort)}},
		},
	})
}

// runStatefulSet takes one step of an ordered rollout, as the StatefulSet controller and the kubelet would.
func (w *world) runStatefulSet() {
	if w.template == nil {
		return
	}
	revision := w.template.revision()
	w.statefulSet = statefulSetStatus{w.setGeneration, cmp.Or(w.statefulSet.current, revision), revision}
	w.pods = slices.Clone(w.pods[:min(len(w.pods), w.template.replicas)])
	starting := slices.IndexFunc(w.pods, func(p pod) bool { return !p.ready })
	old := slices.IndexFunc(w.pods, func(p pod) bool { return p.revision != revision })
	switch {
	case starting >= 0:
		p := &w.pods[starting]
		p.ready = !p.crashing && !strings.HasPrefix(p.revision, missingVersion)
	case len(w.pods) < w.template.replicas:
		w.pods = append(w.pods, pod{revision: revision, names: w.configuredNames})
	case old >= 0:
		w.pods[old] = pod{revision: revision, names: w.configuredNames}
	}
	if w.rolledOut() {
		w.statefulSet.current = revision
	}
	w.log("the StatefulSet has %v", w.pods)
	w.putStatefulSet()
}

func (w *world) rolledOut() bool {
	return w.template != nil && len(w.pods) == w.template.replicas && w.statefulSet.generation == w.setGeneration &&
		!slices.ContainsFunc(w.pods, func(p pod) bool { return !p.ready || p.revision != w.template.revision() })
}

// crashServer restarts a server's container. It reads its names again, but nothing on the host shows that.
func (w *world) crashServer(i int) {
	w.log("server %d restarts by itself", i)
	w.pods = slices.Clone(w.pods)
	w.pods[i].names, w.pods[i].ready = w.configuredNames, false
	w.putStatefulSet()
}

func (w *world) putStatefulSet() {
	var ready, current, updated float64
	for _, p := range w.pods {
		if p.ready {
			ready++
		}
		if p.revision == w.statefulSet.current {
			current++
		}
		if p.revision == w.statefulSet.update {
			updated++
		}
	}
	server := fields.Map{
		"image":   "registry.example.com:5000/rancher/k3s:" + w.template.tag,
		"command": []any{"/bin/sh", "-c", "\nEXTRA_ARGS=\"" + w.template.args + "\"\n"},
		"env":     append([]any{fields.Map{"name": "POD_NAME"}, fields.Map{"name": "POD_IP"}}, w.template.env...),
	}
	w.Put(testkit.Object{
		"apiVersion": "apps/v1",
		"kind":       "StatefulSet",
		"metadata": fields.Map{
			"name":       "k3k-guest-server",
			"namespace":  "testing",
			"generation": float64(w.setGeneration),
		},
		"spec": fields.Map{
			"replicas": float64(
				w.template.replicas,
			),
			"template": fields.Map{"spec": fields.Map{"containers": []any{server}}},
		},
		"status": fields.Map{
			"observedGeneration": float64(w.statefulSet.generation), "replicas": float64(len(w.pods)),
			"readyReplicas": ready, "currentReplicas": current, "updatedReplicas": updated,
			"currentRevision": w.statefulSet.current, "updateRevision": w.statefulSet.update,
		},
	})
}

// runGateways has the Gateways a and b answer for the route. No controller knows any other Gateway.
func (w *world) runGateways() {
	route := w.object(keyRoute)
	if w.programmed = map[string][]string{}; route == nil {
		return
	}
	condition := func(conditionType string, holds bool, reason string) any {
		return fields.Map{
			"type": conditionType, "status": testkit.StatusOf(holds), "reason": reason,
			"observedGeneration": route.Get("metadata", "generation"),
		}
	}
	hasBackend := w.gatewayFlavour != "envoy" || slices.ContainsFunc(w.pods, func(p pod) bool { return p.ready })
	var parents []any
	for _, ref := range objects(route, "spec", "parentRefs") {
		if name := ref.Text("name"); name == "a" || name == "b" {
			w.programmed[name] = texts(route, "spec", "hostnames")
			if w.gatewayFlavour == "nginx" && !ref.Has("sectionName") {
				ref = fields.With(ref, "kube", "sectionName")
			}
			parents = append(parents, fields.Map{"parentRef": fields.Map(ref), "conditions": []any{
				condition("Accepted", true, "Accepted"), condition("ResolvedRefs", hasBackend, "EndpointsNotFound"),
			}})
		}
	}
	w.log("the Gateways route %v, with a backend: %t", w.programmed, hasBackend)
	w.set(keyRoute, parents, "status", "parents")
}

// runLoadBalancers gives an address to each Service, unless its class is one that no controller serves.
func (w *world) runLoadBalancers() {
	for _, key := range w.serviceKeys() {
		if s := w.object(key); addressOf(s) == "" && s.Text("spec", "loadBalancerClass") != "nobody" {
			w.addresses++
			ip := fmt.Sprint("203.0.113.", w.addresses)
			w.log("%s gets %s", s.Name(), ip)
			w.set(key, []any{fields.Map{"ip": ip}}, "status", "loadBalancer", "ingress")
		}
	}
}

func addressOf(service testkit.Object) string {
	if ingress := objects(service, "status", "loadBalancer", "ingress"); len(ingress) > 0 {
		return ingress[0].Text("ip")
	}
	return ""
}

// settle runs every controller and reconciles, and lets each warm-up pass, until nothing changes.
func (w *world) settle() {
	const enough = 40
	for range enough {
		before := w.fingerprint()
		w.runK3k()
		w.runStatefulSet()
		w.runGateways()
		w.runLoadBalancers()
		w.reconcile()
		if w.broken != "" || (w.fingerprint() == before && w.rolledOut() && w.health() != "Progressing") {
			return
		}
		if w.fingerprint() == before {
			w.Now = w.Now.Add(4 * time.Minute)
		}
	}
}

// fingerprint changes with whatever the function or a controller could act on.
func (w *world) fingerprint() string {
	state := []any{w.pods, w.health(), w.XR.Get("status", "endpoints"), w.secretText()}
	for _, key := range slices.Sorted(maps.Keys(w.Composed)) {
		o := w.Composed[key]
		state = append(state, o.Get("metadata", "generation"), o.Get("metadata", "annotations"), o.Get("status"))
	}
	return fmt.Sprint(state...)
}

func (w *world) health() string {
	return w.Condition("Stalled").Text("reason")
}
