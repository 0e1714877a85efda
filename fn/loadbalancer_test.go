package fn_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// These are about what a cloud would make of the Services. Each implementation's own
// rules are tested in internal/provider.

const awsKey = "service.beta.kubernetes.io/aws-load-balancer-"

func withLoadBalancer(fields string) string {
	return `{expose: {loadBalancer: {` + fields + `}}}`
}

func TestANewRefusalNeverPausesALoadBalancerThatRuns(t *testing.T) {
	const hetzner = `annotations: {load-balancer.hetzner.cloud/location: fsn1}`
	const trap = `loadBalancerSourceRanges: [10.0.0.0/8], ` + hetzner
	const message = "Hetzner ignores source ranges"
	newWorld(withLoadBalancer(trap)).call().expectRefusal(t, "InvalidSpec", message)

	w := running(withLoadBalancer(hetzner))
	w.edit(withLoadBalancer(trap))
	w.call().expectRefusal(t, "InvalidSpec", message)

	// A release that lacked the check would have applied it.
	key := w.serviceKeys()[0]
	applied := testkit.Parse(w.Composed[key].Annotation(ours+"applied")).With([]string{"10.0.0.0/8"}, "sourceRanges")
	text, err := applied.Struct().MarshalJSON()
	testkit.Must(t, err)
	w.Composed[key] = w.Composed[key].With(string(text), "metadata", "annotations", ours+"applied")
	w.edit(withLoadBalancer(`serverPort: 8888, ` + trap))
	w.settle().expect(t, "SpecValid=True/ValidWithWarnings", message)
	testkit.Equal(t, "Services", []string{key}, w.serviceKeys())
}

func TestAServiceWithTheWrongAddressSaysSo(t *testing.T) {
	w := running(withLoadBalancer(`loadBalancerIP: 192.0.2.7`))
	testkit.Mentions(t, w.call().condition("EndpointsReady").GetMessage(),
		"has the address 203.0.113.1, and not 192.0.2.7", "replacement.revision")

	w.set(w.serviceKeys()[0], `{status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}}`)
	w.settle().expect(t, "EndpointsReady=True/Available")
	testkit.Omits(t, w.call().condition("EndpointsReady").GetMessage(), "as was asked")
}

func TestACloudsNameIsNeverOnTwoServices(t *testing.T) {
	named := func(name, scheme, more string) string {
		return withLoadBalancer(`loadBalancerClass: service.k8s.aws/nlb, ` + more +
			`annotations: {` + awsKey + `name: ` + name + `, ` + awsKey + `scheme: ` + scheme + `}`)
	}
	w := running(named("a", "internal", ""))
	w.edit(named("a", "internet-facing", ""))
	w.call().expectRefusal(t, "InvalidSpec", "change the name with this edit", "Recreate")
	w.edit(named("b", "internet-facing", ""))
	testkit.Equal(t, "Services, with another name", 2, len(w.call().services()))

	key := w.serviceKeys()[0]
	old := w.Composed[key]
	w.edit(named("a", "internet-facing", "replacement: {strategy: Recreate}, "))
	for range 3 {
		w.reconcile()
		if w.Composed[key] == nil && len(w.Others) == 1 {
			w.Others = append(w.Others, old.With(start, "metadata", "deletionTimestamp"))
		}
	}
	testkit.Equal(t, "Services, while the old one terminates", 0, len(w.serviceKeys()))
	w.Others = w.Others[:1]
	testkit.Equal(t, "Services, once it is gone", 1, len(w.call().services()))
}

func TestTwoLoadBalancersCannotShareAName(t *testing.T) {
	for _, annotation := range []string{awsKey + "name: a", "dns.alpha.kubernetes.io/internal: a.example.com"} {
		newWorld(`{expose: {annotations: {`+annotation+`}, loadBalancer: {}, additionalLoadBalancers: [{name: b}]}}`).
			call().expectRefusal(t, "InvalidSpec", "is also a name of load balancer default")
	}
}

func TestADNSNameIsOnOneServiceAtATime(t *testing.T) {
	const key = "dns.alpha.kubernetes.io/internal"
	const annotated = `annotations: {` + key + `: a.example.com}, `
	w := running(withLoadBalancer(annotated + `loadBalancerClass: a`))
	old := w.serviceKeys()[0]
	holders := func() (keys []string) {
		for _, k := range w.serviceKeys() {
			if w.Composed[k].Annotation(key) != "" {
				keys = append(keys, k)
			}
		}
		return keys
	}
	w.edit(withLoadBalancer(annotated + `loadBalancerClass: b`))
	w.reconcile()
	testkit.Equal(t, "before clients move", []string{old}, holders())
	w.settle()
	if got := holders(); len(w.serviceKeys()) != 2 || len(got) != 1 || got[0] == old {
		t.Errorf("while %s drains, the name is on %v of %v", old, got, w.serviceKeys())
	}
}

func TestHostnameAndAnnotationAreBothPublished(t *testing.T) {
	const key = "external-dns.alpha.kubernetes.io/hostname"
	a := running(withLoadBalancer(
		`hostname: a.example.com, annotations: {` + key + `: "a.example.com,b.example.com"}`)).call().accepted(t)
	testkit.Equal(t, "annotation", "a.example.com,b.example.com", a.services()[0].Annotation(key))
	testkit.Equal(t, "names", []string{"203.0.113.1", "a.example.com", "b.example.com"},
		a.desired(keyCluster).Texts("spec", "tlsSANs"))
	testkit.Equal(t, "URL", "https://a.example.com:443", a.status().Text("url"))
}

func TestAFamilyWithNoRangeIsCalledOpenOnlyWhereItIs(t *testing.T) {
	const dualStack = `ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4, IPv6], loadBalancerSourceRanges: ` +
		`[10.0.0.0/8], `
	newWorld(withLoadBalancer(dualStack+`loadBalancerClass: a`)).call().
		expect(t, "SpecValid=True/ValidWithWarnings", "IPv6")
	for _, cloud := range []string{
		`loadBalancerClass: service.k8s.aws/nlb`,
		`annotations: {service.beta.kubernetes.io/azure-deny-all-except-load-balancer-source-ranges: "true"}`,
	} {
		newWorld(withLoadBalancer(dualStack+cloud)).call().expect(t, "SpecValid=True/Valid")
	}
}

// Hetzner renames a load balancer in place, and AWS replaces it.
func TestACloudsNameHasOneHolderAtATime(t *testing.T) {
	for class, key := range map[string]string{
		`""`: "load-balancer.hetzner.cloud/name", "service.k8s.aws/nlb": awsKey + "name",
	} {
		named := func(loadBalancer, name string) string {
			return fmt.Sprintf(
				"{name: %s, loadBalancerClass: %s, annotations: {%s: %s}}",
				loadBalancer,
				class,
				key,
				name,
			)
		}
		both := func(a, b string) string {
			return exposing("additionalLoadBalancers: [%s, %s]", named("a", a), named("b", b))
		}
		w := running(both("x", "z"))
		w.Now = w.Now.Add(time.Hour)
		old := w.Composed[w.serviceKeys()[0]]
		holders := func() []string {
			all := slices.AppendSeq(slices.Clone(w.Others), maps.Values(w.Composed))
			return names(slices.DeleteFunc(all, func(o testkit.Object) bool { return o.Annotation(key) != "x" }))
		}

		w.edit(both("z", "x"))
		w.call().expectRefusal(t, "InvalidSpec", "additionalLoadBalancers[0]", "an unused name first")

		w.edit(exposing("additionalLoadBalancers: [%s]", named("b", "x")))
		for range 4 {
			w.reconcile().accepted(t)
			if len(holders()) == 0 {
				w.Put(old.With(start, "metadata", "deletionTimestamp"))
			}
			testkit.Equal(t, "holders of the name", []string{old.Name()}, holders())
		}
		testkit.Mentions(t, w.call().condition("EndpointsReady").GetMessage(), "until Service "+old.Name())

		w.Delete("Service", old.Name())
		w.settle().expect(t, "Stalled=False/Healthy")
		testkit.Mentions(t, fmt.Sprint(holders()), "[vc-guest-b-")
	}
}

func TestAKeptLoadBalancerKeepsItsHostnameToItself(t *testing.T) {
	w := running(exposing("loadBalancer: {hostname: a.io}"))
	w.gatewayDown = true
	w.edit(exposing("%s, primary: gateway, additionalLoadBalancers: [{name: b, hostname: a.io}]", sharedGateway))
	a := w.settle()
	testkit.Equal(t, "Services", 1, len(a.services()))
	a.expect(t, "EndpointsReady=False/Pending", "has given up a name that both ask for")

	w.gatewayDown = false
	testkit.Equal(t, "b's URL", "https://a.io:443 as kubernetes", w.settle().contexts()["guest-b"])
}
