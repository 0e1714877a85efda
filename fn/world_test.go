package fn_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/fn"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	keyCluster = "virtualcluster/cluster"
	keySecret  = "virtualcluster/kubeconfig"
	keyRoute   = "virtualcluster/gateway"
	ours       = "virtualcluster.fn.crossplane.io/"
)

var (
	start = time.Now().Truncate(time.Second)
	ca    = testkit.NewCA()
	admin = ca.Issue(start, start.Add(testkit.Year))
)

// A world stands in for Crossplane and the API server, for one XR.
type world struct {
	xr, input testkit.Object
	now       time.Time

	// live is what is composed, by key, and others what else exists.
	live   map[string]testkit.Object
	others []testkit.Object

	// releasedXRD is one that gives no status field a default.
	releasedXRD bool

	// refuseCluster makes the API server refuse any write of the Cluster.
	refuseCluster bool

	// gatewayDown keeps settle from answering for the route.
	gatewayDown bool

	// breakerOpen is what Crossplane reports as Responsive=False.
	breakerOpen bool

	addresses int
}

func newWorld(spec string) *world {
	return &world{xr: testkit.XR(spec), now: start, live: map[string]testkit.Object{}}
}

// running returns a world in which the XR is ready.
func running(spec string) *world {
	w := newWorld(spec)
	w.settle()
	return w
}

func (w *world) edit(spec string) {
	w.xr = w.xr.With(testkit.Parse(spec), "spec")
}

// request is the last of a reconcile, with every requirement answered.
func (w *world) request() *fnv1.RunFunctionRequest {
	req := w.firstRequest()
	req.RequiredResources = map[string]*fnv1.Resources{}
	for asked := -1; asked != len(req.GetRequiredResources()); {
		asked = len(req.GetRequiredResources())
		for name, want := range w.run(req).GetRequirements().GetResources() {
			req.RequiredResources[name] = w.find(want)
		}
	}
	return req
}

func (w *world) find(want *fnv1.ResourceSelector) *fnv1.Resources {
	found := &fnv1.Resources{}
	for _, o := range w.others {
		labels := want.GetMatchLabels().GetLabels()
		matches := o.Name() == want.GetMatchName() ||
			(len(labels) == 1 && o.Label(ours+"owner") == labels[ours+"owner"])
		if o.Kind() == want.GetKind() && o.Text("apiVersion") == want.GetApiVersion() && matches &&
			o.Text("metadata", "namespace") == want.GetNamespace() {
			found.Items = append(found.Items, &fnv1.Resource{Resource: o.Struct()})
		}
	}
	return found
}

func (w *world) firstRequest() *fnv1.RunFunctionRequest {
	req := &fnv1.RunFunctionRequest{
		Observed: &fnv1.State{
			Composite: &fnv1.Resource{Resource: w.xr.Struct()},
			Resources: map[string]*fnv1.Resource{},
		},
	}
	if w.input != nil {
		req.Input = w.input.Struct()
	}
	for key, o := range w.live {
		req.Observed.Resources[key] = &fnv1.Resource{Resource: o.Struct()}
	}
	return req
}

func (w *world) run(req *fnv1.RunFunctionRequest) answer {
	rsp, err := (&fn.Function{Now: func() time.Time { return w.now }}).RunFunction(context.Background(), req)
	if err != nil {
		panic(err)
	}
	return answer{rsp}
}

func (w *world) call() answer {
	return w.run(w.request())
}

// reconcile applies what is desired, and deletes the rest.
func (w *world) reconcile() answer {
	a := w.call()
	status := w.xr.Object("status")
	if a.fatal() == "" {
		w.apply(a)
		if !w.refuseCluster {
			status = a.status()
		}
	}
	if !status.Has("deletionPolicy") && !w.releasedXRD {
		status = status.With("Delete", "deletionPolicy")
	}
	conditions := []testkit.Object{{
		"type": "Synced", "status": trueIf(a.fatal() == "" && !w.refuseCluster),
		"observedGeneration": w.xr.Int("metadata", "generation"),
	}, {"type": "Responsive", "status": trueIf(!w.breakerOpen)}}
	for _, c := range a.GetConditions() {
		next := testkit.Object{"type": c.GetType(), "reason": c.GetReason(), "message": c.GetMessage()}
		next["status"] = trueIf(c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE)
		next["lastTransitionTime"] = w.now.Format(time.RFC3339)
		for _, shown := range w.xr.Objects("status", "conditions") {
			if maps.Equal(shown.Without("lastTransitionTime"), next.Without("lastTransitionTime")) {
				next = shown
			}
		}
		conditions = append(conditions, next)
	}
	w.xr = w.xr.With(status.With(conditions, "conditions"), "status")
	if !w.releasedXRD && !w.xr.Has("status", "observedGeneration") {
		w.xr = w.xr.With(0, "status", "observedGeneration")
	}
	return a
}

func trueIf(holds bool) string {
	return map[bool]string{true: "True", false: "False"}[holds]
}

// apply takes over any object of a desired name, as Crossplane does.
func (w *world) apply(a answer) {
	next := map[string]testkit.Object{}
	for _, key := range a.keys() {
		desired, live := a.desired(key), w.live[key]
		w.others = slices.DeleteFunc(slices.Clone(w.others), func(o testkit.Object) bool {
			found := o.Kind() == desired.Kind() && o.Name() == desired.Name()
			if found {
				live = o
			}
			return found
		})
		if next[key] = live; key != keyCluster || !w.refuseCluster {
			next[key] = w.applied(key, desired, live)
		}
	}
	w.live = next
}

func (w *world) applied(key string, desired, live testkit.Object) testkit.Object {
	created := cmp.Or(live.Text("metadata", "creationTimestamp"), w.now.UTC().Format(time.RFC3339))
	controller := testkit.Parse(`{kind: VirtualCluster, name: guest, uid: xr-uid, controller: true}`)
	metadata := testkit.Object{"namespace": "testing", "creationTimestamp": created, "uid": key + created}
	if key == keyRoute {
		metadata["generation"] = float64(live.Int("metadata", "generation"))
		if !reflect.DeepEqual(desired.Get("spec"), live.Get("spec")) {
			metadata["generation"] = float64(live.Int("metadata", "generation") + 1)
		}
	}
	return testkit.Merge(desired, testkit.Object{"metadata": map[string]any(metadata)}).
		With(append(desired.Objects("metadata", "ownerReferences"), controller), "metadata", "ownerReferences").
		With(key, "metadata", "annotations", "crossplane.io/composition-resource-name").
		With(live.Get("status"), "status")
}

// unlist makes the XR lose its references to some of its resources, or else to all.
func (w *world) unlist(keys ...string) {
	for key, o := range w.live {
		if len(keys) == 0 || slices.Contains(keys, key) {
			w.others = append(w.others, o)
			delete(w.live, key)
		}
	}
}

// successor returns a world with a new XR, in which this one's objects have no owner.
func (w *world) successor(spec string) *world {
	next := newWorld(spec)
	next.others, next.input, next.now = slices.Clone(w.others), w.input, w.now
	for _, o := range w.live {
		next.others = append(next.others, o.With(nil, "metadata", "ownerReferences"))
	}
	return next
}

// settle reconciles while k3k and the load balancers do their part.
func (w *world) settle() answer {
	for range 6 {
		if a := w.reconcile(); strings.Contains(a.condition("EndpointsReady").GetMessage(), "clients move once") {
			w.now = w.now.Add(30 * time.Second)
		}
		w.startCluster()
		w.openNodePort()
		if w.live[keyRoute] != nil && !w.gatewayDown {
			w.answerRoute("", "")
		}
		for _, key := range w.serviceKeys() {
			if !w.live[key].Has("status") {
				w.addresses++
				w.set(key, fmt.Sprintf(`{status: {loadBalancer: {ingress: [{ip: 203.0.113.%d}]}}}`, w.addresses))
			}
		}
	}
	return w.reconcile()
}

func (w *world) startCluster() {
	if w.live[keyCluster] != nil && !w.live[keyCluster].Has("status") {
		w.set(keyCluster, `{status: {phase: Ready}}`)
		w.others = append(w.others, testkit.K3kSecret(testkit.K3kKubeconfig(ca, admin)))
	}
}

// openNodePort makes k3k's Service match the Cluster.
func (w *world) openNodePort() {
	const name = "k3k-guest-service"
	if expose := w.live[keyCluster].Object("spec", "expose"); expose.Has("nodePort") {
		w.others = slices.DeleteFunc(slices.Clone(w.others), func(o testkit.Object) bool { return o.Name() == name })
		w.others = append(w.others, testkit.Parse(fmt.Sprintf(`{apiVersion: v1, kind: Service,
			metadata: {name: %s, namespace: testing},
			spec: {ports: [{name: k3s-etcd-port, nodePort: 31999}, {name: k3s-server-port, nodePort: %d}]}}`,
			name, cmp.Or(expose.Int("nodePort", "serverPort"), 31000))))
	}
}

// answerRoute writes the status of the route's current generation. One condition may be false, for a reason.
func (w *world) answerRoute(failing, reason string) {
	route := w.live[keyRoute]
	var conditions []testkit.Object
	for _, conditionType := range []string{"Accepted", "ResolvedRefs"} {
		c := testkit.Object{"type": conditionType, "status": "True", "reason": conditionType}
		if conditionType == failing {
			c["status"], c["reason"], c["message"] = "False", reason, "The controller's own words"
		}
		conditions = append(conditions, c.With(route.Get("metadata", "generation"), "observedGeneration"))
	}
	parent := testkit.Object{"parentRef": route.Objects("spec", "parentRefs")[0], "conditions": conditions}
	w.live[keyRoute] = route.With([]testkit.Object{parent}, "status", "parents")
}

func (w *world) set(key, fields string) {
	w.live[key] = testkit.Merge(w.live[key], testkit.Parse(fields))
}

func (w *world) serviceKeys() []string {
	return slices.DeleteFunc(
		slices.Sorted(maps.Keys(w.live)),
		func(key string) bool { return !strings.Contains(key, "/service/") },
	)
}

type answer struct {
	*fnv1.RunFunctionResponse
}

func (a answer) fatal() string {
	for _, r := range a.GetResults() {
		if r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			return r.GetMessage()
		}
	}
	return ""
}

func (a answer) ttl() time.Duration {
	return a.GetMeta().GetTtl().AsDuration()
}

func (a answer) keys() []string {
	return slices.Sorted(maps.Keys(a.GetDesired().GetResources()))
}

func (a answer) desired(key string) testkit.Object {
	return testkit.From(a.GetDesired().GetResources()[key].GetResource())
}

// services returns them sorted by key.
func (a answer) services() []testkit.Object {
	var services []testkit.Object
	for _, key := range a.keys() {
		if o := a.desired(key); o.Kind() == "Service" {
			services = append(services, o)
		}
	}
	return services
}

func (a answer) secretValue(key string) string {
	value, _ := base64.StdEncoding.DecodeString(a.desired(keySecret).Text("data", key))
	return string(value)
}

func (a answer) status() testkit.Object {
	return testkit.From(a.GetDesired().GetComposite().GetResource()).Object("status")
}

// ready is Crossplane's verdict on the XR.
func (a answer) ready() bool {
	for _, r := range a.GetDesired().GetResources() {
		if r.GetReady() != fnv1.Ready_READY_TRUE {
			return false
		}
	}
	return a.GetDesired().GetComposite().GetReady() != fnv1.Ready_READY_FALSE
}

func (a answer) condition(conditionType string) *fnv1.Condition {
	for _, c := range a.GetConditions() {
		if c.GetType() == conditionType {
			return c
		}
	}
	return nil
}

// expect checks a condition, written as in "SpecValid=True/Valid".
func (a answer) expect(t *testing.T, want string, mentions ...string) {
	t.Helper()
	conditionType, _, _ := strings.Cut(want, "=")
	c := a.condition(conditionType)
	status := map[fnv1.Status]string{
		fnv1.Status_STATUS_CONDITION_TRUE:    "True",
		fnv1.Status_STATUS_CONDITION_FALSE:   "False",
		fnv1.Status_STATUS_CONDITION_UNKNOWN: "Unknown",
	}[c.GetStatus()]
	if got := conditionType + "=" + status + "/" + c.GetReason(); got != want {
		t.Errorf("want %s, got %s: %s", want, got, c.GetMessage())
	}
	testkit.Mentions(t, c.GetMessage(), mentions...)
}

// expectRefusal also checks that the refusal is whole.
func (a answer) expectRefusal(t *testing.T, reason string, mentions ...string) {
	t.Helper()
	a.expect(t, "SpecValid=False/"+reason, mentions...)
	testkit.Equal(t, "fatal result", a.condition("SpecValid").GetMessage(), a.fatal())
	testkit.Equal(t, "composed resources", nil, a.keys())
	testkit.Equal(t, "conditions", 6, len(a.GetConditions()))
	a.expect(t, "Stalled=True/"+reason, a.fatal())
	a.expect(t, "Reconciling=False/Stalled")
}

func (a answer) accepted(t *testing.T) answer {
	t.Helper()
	if message := a.fatal(); message != "" {
		t.Fatalf("refused: %s", message)
	}
	return a
}
