package fn_test

import (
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

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

type dice struct{ *rand.Rand }

func forSeeds(t *testing.T, n uint64, check func(d dice)) {
	t.Helper()
	t.Parallel()
	for seed := range n {
		if check(dice{rand.New(rand.NewPCG(seed, 0))}); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func (d dice) pick(options ...string) string {
	return options[d.IntN(len(options))]
}

// some returns each of some fields one time in a few, with one of its values.
func (d dice) some(oneIn int, fields ...[]string) string {
	var chosen []string
	for _, field := range fields {
		if d.IntN(oneIn) == 0 {
			chosen = append(chosen, field[0]+": "+d.pick(field[1:]...)+", ")
		}
	}
	return strings.Join(chosen, "")
}

func (d dice) validSpec() string {
	lb := func() string {
		return d.some(3,
			[]string{"loadBalancerClass", "example.com/blue", "example.com/green", `""`},
			[]string{"serverPort", "8888", "6443"},
			[]string{"etcdPort", "2379", "0"},
			[]string{"additionalPorts", "[{name: a, port: 1, targetPort: 2381}]"},
			[]string{"hostname", "a.example.com", "B.example.com."},
			[]string{"loadBalancerSourceRanges", "[10.0.0.0/8]", "[10.1.0.0/16, 192.0.2.0/24]"},
			[]string{"ipFamilies", "[IPv4]", "[IPv6]"},
			[]string{"ipFamilyPolicy", "PreferDualStack"},
			[]string{"allocateLoadBalancerNodePorts", "false"},
			[]string{"annotations", "{metallb.io/address-pool: a}", "{note: <b>}"},
			[]string{"replacement", "{strategy: Recreate}", "{drainPeriod: 0s}"},
		)
	}
	expose := d.some(2,
		[]string{"loadBalancer", "{" + lb() + "}"},
		[]string{"additionalLoadBalancers", "[{" + lb() + "name: b}]", "[{" + lb() + "name: b}, {" + lb() + "name: a}]"},
		[]string{d.pick("nodePort", "ingress"), "{}"},
	)
	return "{" + d.some(2, []string{"servers", "1", "3"}, []string{"tlsSANs", "[a.example.com]"}) + "expose: {" + expose + "}}"
}

func TestOutputFedBackReachesAFixedPoint(t *testing.T) {
	forSeeds(t, 200, func(d dice) {
		w := running(d.validSpec())
		w.edit(d.validSpec())
		w.settle()
		w.now = w.now.Add(time.Hour)
		want := w.settle().accepted(t)

		w.now = w.now.Add(time.Hour)
		w.others = []object.Object{testkit.K3kSecret(testkit.K3kKubeconfig(ca, ca.Issue(w.now, w.now.Add(testkit.Year))))}
		testkit.Equal(t, "the response at rest", true, proto.Equal(want.RunFunctionResponse, w.reconcile().RunFunctionResponse))
		testkit.Equal(t, "results at rest", nil, want.GetResults())
		testkit.Equal(t, "ready", true, want.ready())
		testkit.Equal(t, "Services", len(want.status().List("endpoints")), len(want.services()))
	})
}

func (d dice) junk(depth int) *structpb.Value {
	switch d.IntN(7 - min(depth, 2)) {
	case 0:
		return structpb.NewNullValue()
	case 1:
		return structpb.NewNumberValue([]float64{0, -1, 1.5, 1e30, 443}[d.IntN(5)])
	case 2:
		return structpb.NewBoolValue(d.IntN(2) == 0)
	case 3, 4:
		return object.Text(d.pick("", "{}", `{"ports":[]}`, `{"ports":[{}]}`, "9", "\x1b[2J\n", "2020-01-01T00:00:00Z", "9999-01-01T00:00:00Z", "AAAA"))
	case 5:
		return object.List([]*structpb.Value{d.junk(depth + 2), d.junk(depth + 2)}, func(v *structpb.Value) *structpb.Value { return v })
	default:
		return object.Object{d.pick("name", "ip", "a"): d.junk(depth + 2)}.Value()
	}
}

func TestOtherStepsComeThroughUntouched(t *testing.T) {
	forSeeds(t, 200, func(d dice) {
		w := running(d.validSpec())
		w.edit(d.pick(d.validSpec(), d.validSpec(), `{servers: 0}`))
		req := w.request()
		req.Meta = &fnv1.RequestMeta{Tag: fmt.Sprint(d.Int())}
		req.Context = object.Object{"key": d.junk(0)}.Struct()
		req.Desired = &fnv1.State{
			Composite: &fnv1.Resource{
				Resource:          object.Object{"status": object.Object{"theirs": d.junk(0)}.Value(), "kind": object.Text("VirtualCluster")}.Struct(),
				ConnectionDetails: map[string][]byte{"a": {1}},
				Ready:             fnv1.Ready(d.IntN(3)),
			},
			Resources: map[string]*fnv1.Resource{d.pick("cluster", "service", "a/b"): {Resource: object.Object{"spec": d.junk(0)}.Struct(), Ready: fnv1.Ready(d.IntN(3))}},
		}
		before := proto.CloneOf(req)
		a := w.run(req)

		testkit.Equal(t, "the request is unchanged", true, proto.Equal(before, req))
		testkit.Equal(t, "tag", before.GetMeta().GetTag(), a.GetMeta().GetTag())
		testkit.Equal(t, "context", before.GetContext(), a.GetContext())
		theirs := proto.CloneOf(a.GetDesired())
		maps.DeleteFunc(theirs.GetResources(), func(key string, _ *fnv1.Resource) bool { return strings.HasPrefix(key, "virtualcluster/") })
		theirs.Composite.Resource.Fields["status"] = a.status().Without("url", "endpoints", "kubeconfigSecretRef", "kubeconfigExpiresAt").Value()
		testkit.Equal(t, "desired state, less ours", before.GetDesired(), theirs)
	})
}

// damage removes or garbles one value somewhere inside another.
func (d dice) damage(v *structpb.Value) *structpb.Value {
	if o := object.Of(v); len(o) > 0 && d.IntN(8) > 0 {
		key := d.pick(slices.Sorted(maps.Keys(o))...)
		return o.With(d.damage(o[key]), key).Value()
	}
	if items := slices.Clone(v.GetListValue().GetValues()); len(items) > 0 && d.IntN(4) > 0 {
		i := d.IntN(len(items))
		if items[i] = d.damage(items[i]); items[i] == nil {
			items = slices.Delete(items, i, i+1)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	}
	if d.IntN(2) == 0 {
		return nil
	}
	return d.junk(0)
}

func TestNoObservationDropsWhatExists(t *testing.T) {
	forSeeds(t, 150, func(d dice) {
		w := newWorld(d.validSpec())
		w.reconcile()
		stale, staleXR := maps.Clone(w.live), w.xr
		w.settle()
		for range 40 {
			req := w.request()
			d.distort(req, stale, staleXR)
			a := w.run(req)
			if a.condition("SpecValid").GetReason() == "InternalError" {
				t.Fatal(a.fatal())
			}
			for key := range req.GetObserved().GetResources() {
				if a.fatal() == "" && a.desired(key) == nil {
					t.Fatalf("%s is dropped, for the request\n%v", key, req)
				}
			}
		}
	})
}

func (d dice) distort(req *fnv1.RunFunctionRequest, stale map[string]object.Object, staleXR object.Object) {
	resources := req.GetObserved().GetResources()
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		switch o := object.From(resources[key].GetResource()); d.IntN(6) {
		case 0:
			delete(resources, key)
		case 1:
			resources[key] = &fnv1.Resource{Resource: stale[key].Struct()}
		case 2, 3, 4:
			for range 1 + d.IntN(4) {
				o = object.Of(d.damage(o.Value()))
			}
			resources[key] = &fnv1.Resource{Resource: o.Struct()}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(req.GetRequiredResources())) {
		if items := req.GetRequiredResources()[key].GetItems(); d.IntN(3) == 0 {
			delete(req.GetRequiredResources(), key)
		} else if len(items) > 0 {
			items[0].Resource = object.Of(d.damage(object.From(items[0].GetResource()).Value())).Struct()
		}
	}
	xr := object.From(req.GetObserved().GetComposite().GetResource())
	req.Observed.Composite.Resource = xr.With([]*structpb.Value{xr.Get("status"), staleXR.Get("status"), d.damage(xr.Get("status"))}[d.IntN(3)], "status").Struct()
}
