package fn_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/fn"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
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

// A world is one XR, with stand-ins for Crossplane and for the controllers.
type world struct {
	*testkit.Crossplane

	// gatewayDown keeps settle from answering for the route.
	gatewayDown bool

	observeServers bool

	addresses int
}

func newWorld(spec string) *world {
	return &world{Crossplane: testkit.NewCrossplane(testkit.XR(spec), start)}
}

// running returns a world in which the XR is ready.
func running(spec string) *world {
	w := newWorld(spec)
	w.settle()
	return w
}

func (w *world) clone() *world {
	clone := *w
	clone.Crossplane = w.Clone()
	return &clone
}

func (w *world) edit(spec string) {
	w.XR = w.XR.With(testkit.Parse(spec), "spec")
}

// refuse makes the API server answer every write of a resource with an error.
func (w *world) refuse(key string, err error) {
	w.Admit = func(written string, _ testkit.Object) error {
		if written == key {
			return err
		}
		return nil
	}
}

func (w *world) firstRequest() *fnv1.RunFunctionRequest {
	return w.FirstCall().Request()
}

// request is the last of a reconcile, with every requirement answered.
func (w *world) request() *fnv1.RunFunctionRequest {
	call, _ := w.Run(w.function(new(answer)))
	return call.Request()
}

func (w *world) run(req *fnv1.RunFunctionRequest) answer {
	function := &fn.Function{Now: func() time.Time { return w.Now }, ObserveServers: w.observeServers}
	rsp, err := function.RunFunction(context.Background(), req)
	if err != nil {
		panic(err)
	}
	return answer{rsp}
}

// function keeps the last response whole, for a test to read.
func (w *world) function(last *answer) testkit.Function {
	return func(call testkit.Call) testkit.Reply {
		*last = w.run(call.Request())
		return testkit.ReplyOf(last.RunFunctionResponse)
	}
}

// call returns what a reconcile would do, and changes nothing.
func (w *world) call() (last answer) {
	w.Run(w.function(&last))
	return last
}

func (w *world) reconcile() (last answer) {
	w.Reconcile(w.function(&last))
	return last
}

// successor returns a world with a new XR, in which this one's objects have no owner.
func (w *world) successor(spec string) *world {
	next := w.clone()
	next.Succeed(testkit.XR(spec))
	return next
}

// settle reconciles while k3k and the load balancers do their part.
func (w *world) settle() answer {
	for range 7 {
		if a := w.reconcile(); strings.Contains(a.condition("EndpointsReady").GetMessage(), "clients move once") {
			w.Now = w.Now.Add(30 * time.Second)
		}
		w.runControllers()
	}
	return w.reconcile()
}

func (w *world) runControllers() {
	w.startCluster()
	w.openNodePort()
	w.makeIngress()
	if w.Composed[keyRoute] != nil && !w.gatewayDown {
		w.answerRoute("", "")
	}
	for _, key := range w.serviceKeys() {
		if !w.Composed[key].Has("status") {
			w.addresses++
			w.set(key, fmt.Sprintf(`{status: {loadBalancer: {ingress: [{ip: 203.0.113.%d}]}}}`, w.addresses))
		}
	}
}

func (w *world) startCluster() {
	if w.Composed[keyCluster] != nil && !w.Composed[keyCluster].Has("status") {
		w.set(keyCluster, `{status: {phase: Ready}}`)
		w.Others = append(w.Others, testkit.K3kSecret(testkit.K3kKubeconfig(ca, admin)))
	}
}

// openNodePort makes k3k's Service match the Cluster.
func (w *world) openNodePort() {
	const name = "k3k-guest-service"
	if expose := w.Composed[keyCluster].Object("spec", "expose"); expose.Has("nodePort") {
		w.Others = slices.DeleteFunc(slices.Clone(w.Others), func(o testkit.Object) bool { return o.Name() == name })
		w.Others = append(w.Others, testkit.Parse(fmt.Sprintf(`{apiVersion: v1, kind: Service,
			metadata: {name: %s, namespace: testing},
			spec: {ports: [{name: k3s-etcd-port, nodePort: 31999}, {name: k3s-server-port, nodePort: %d}]}}`,
			name, cmp.Or(expose.Int("nodePort", "serverPort"), 31000))))
	}
}

// makeIngress has k3k's own kubeconfig name the Ingress's first host, as k3k does once it has made the Ingress.
func (w *world) makeIngress() {
	cluster := w.Composed[keyCluster]
	names := slices.DeleteFunc(cluster.Texts("spec", "tlsSANs"), model.IsIP)
	i := slices.IndexFunc(w.Others, func(o testkit.Object) bool { return o.Name() == "k3k-guest-kubeconfig" })
	if cluster.Has("spec", "expose", "ingress") && len(names) > 0 && i >= 0 {
		w.Put(testkit.K3kSecret(testkit.WithServer(string(testkit.Data(w.Others[i], "kubeconfig.yaml")), names[0])))
	}
}

// answerRoute writes the status of the route's current generation. One condition may be false, for a reason.
func (w *world) answerRoute(failing, reason string) {
	route := w.Composed[keyRoute]
	var conditions []testkit.Object
	for _, conditionType := range []string{"Accepted", "ResolvedRefs"} {
		c := testkit.Object{"type": conditionType, "status": "True", "reason": conditionType}
		if conditionType == failing {
			c["status"], c["reason"], c["message"] = "False", reason, "The controller's own words"
		}
		conditions = append(conditions, c.With(route.Get("metadata", "generation"), "observedGeneration"))
	}
	var parents []testkit.Object
	for _, ref := range route.Objects("spec", "parentRefs") {
		parents = append(parents, testkit.Object{"parentRef": ref, "conditions": conditions})
	}
	w.Composed[keyRoute] = route.With(parents, "status", "parents")
}

func (w *world) set(key, fields string) {
	w.Composed[key] = testkit.Merge(w.Composed[key], testkit.Parse(fields))
}

func (w *world) serviceKeys() []string {
	return slices.DeleteFunc(
		slices.Sorted(maps.Keys(w.Composed)),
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
