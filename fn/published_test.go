package fn_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const firstAddressURL = "https://203.0.113.1:443"

func (a answer) endpointNames() []string {
	var names []string
	for _, e := range a.status().Objects("endpoints") {
		names = append(names, e.Text("name"))
	}
	return names
}

func TestWhichEndpointIsPublished(t *testing.T) {
	const (
		balancer = "loadBalancer: {}, "
		gateway  = sharedGateway + ", "
		nodePort = "nodePort: {externalAddress: Node1.example.com.}, "
	)
	const usual, inCluster = "kubernetes", "guest-in-cluster"
	for expose, want := range map[string]struct {
		url, context, serverName string
		endpoints                string
	}{
		balancer + gateway + nodePort: {firstAddressURL, "guest", usual, "default gateway node-port"},
		gateway + nodePort:            {gatewayURL, "guest-gateway", serviceName, "gateway node-port"},
		nodePort:                      {"https://node1.example.com:31000", "guest-node-port", usual, "node-port"},
		"nodePort: {}":                {inClusterURL, inCluster, usual, "node-port"},
		"ingress: {}":                 {inClusterURL, inCluster, usual, "ingress"},
		`primary: ""`:                 {inClusterURL, inCluster, usual, ""},

		`nodePort: {externalAddress: "192.0.2.1:1"}`: {"https://192.0.2.1:1", "guest-node-port", usual, "node-port"},

		balancer + gateway + "primary: gateway":    {gatewayURL, "guest-gateway", serviceName, "gateway default"},
		balancer + "primary: in-cluster":           {inClusterURL, inCluster, usual, "default"},
		balancer + "ingress: {}, primary: ingress": {"https://a.io:443", "guest-ingress", "a.io", "ingress default"},
	} {
		t.Run(expose, func(t *testing.T) {
			a := running(`{tlsSANs: [a.io, "*.example.com"], expose: {` + expose + `}}`).call()
			a.expectPublished(t, want.url, want.context, want.serverName)
			testkit.Equal(t, "endpoints", want.endpoints, strings.Join(a.endpointNames(), " "))
			a.expect(t, "KubeconfigReady=True/Available")
			testkit.Equal(t, "ready", true, a.ready())
		})
	}
}

func TestAnIngressHasAContextAndSaysHowToPublishIt(t *testing.T) {
	a := running(`{tlsSANs: [a.example.com], expose: {ingress: {}}}`).call()
	a.expect(t, "EndpointsReady=True/Available", "set expose.primary to ingress")
	testkit.Equal(t, "context", "https://a.example.com:443 as a.example.com", a.contexts()["guest-ingress"])
}

func TestANodePortIsTheOneThatK3ksServiceHas(t *testing.T) {
	const spec = `{mode: hcp, expose: {loadBalancer: {}, primary: node-port,
		nodePort: {externalAddress: node.example.com, serverPort: %d}}}`
	w := newWorld(fmt.Sprintf(spec, 30001))
	w.reconcile().accepted(t)
	w.startCluster()
	w.set(w.serviceKeys()[0], `{status: {loadBalancer: {ingress: [{ip: 203.0.113.1}]}}}`)
	w.reconcile()
	w.reconcile().expect(t, "EndpointsReady=False/Pending", "k3k-guest-service has no node port yet")
	w.Now = w.Now.Add(5 * time.Minute)
	w.reconcile().expect(t, "EndpointsReady=False/Stalled", "in 5 minutes")

	a := w.settle()
	a.expectPublished(t, "https://node.example.com:30001", "guest-node-port", "kubernetes")
	testkit.EqualYAML(t, "the Cluster's spec, with the workers' name first",
		`{mode: hcp, expose: {nodePort: {serverPort: 30001}}, tlsSANs: [node.example.com, 203.0.113.1]}`,
		a.desired(keyCluster).Object("spec"))

	w.Unlist()
	w.reconcile().expectPublished(t, "https://node.example.com:30001", "guest-node-port", "kubernetes")

	w.edit(fmt.Sprintf(spec, 30002))
	a = w.reconcile()
	a.expect(t, "EndpointsReady=False/Updating", "30001", "30002")
	testkit.Equal(t, "status.url", "https://node.example.com:30001", a.status().Text("url"))
	w.settle().expectPublished(t, "https://node.example.com:30002", "guest-node-port", "kubernetes")
}

func TestAWorkingURLIsNeverGivenUpForNone(t *testing.T) {
	const nodePort = "nodePort: {externalAddress: a.io}, "
	for name, tc := range map[string]struct{ from, to string }{
		"PrimaryIsSet":          {"loadBalancer: {}", "loadBalancer: {}, primary: gateway, " + sharedGateway},
		"LoadBalancerIsDropped": {"loadBalancer: {}", sharedGateway},
		"AfterInCluster":        {"", sharedGateway},
		"AfterANodePort":        {nodePort, nodePort + sharedGateway},
		"NodePortIsDropped":     {nodePort, sharedGateway},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(exposing("%s", tc.from))
			before := w.call()
			w.edit(exposing("%s", tc.to))
			w.gatewayDown = true
			for range 3 {
				a := w.reconcile()
				testkit.Equal(t, "status.url", before.status().Text("url"), a.status().Text("url"))
				testkit.Equal(t, "server", before.secretValue("server"), a.secretValue("server"))
				testkit.Equal(t, "Services", before.services(), a.services())
				w.Now = w.Now.Add(time.Hour)
			}
			w.answerRoute("", "")
			if tc.from != "" {
				testkit.Equal(
					t,
					"server during the warm-up",
					before.secretValue("server"),
					w.reconcile().secretValue("server"),
				)
				w.Now = w.Now.Add(30 * time.Second)
			}
			a := w.reconcile()
			a.expectPublished(t, gatewayURL, "guest-gateway", serviceName)
			testkit.Equal(t, "Services, while clients move", before.services(), a.services())
			testkit.Equal(t, "Services after", strings.Count(tc.to, "loadBalancer"), len(w.reconcile().services()))
		})
	}
}

func TestK3ksEndpointStaysUntilClientsCanLeaveIt(t *testing.T) {
	for field, from := range map[string]string{
		"nodePort": `{expose: {nodePort: {externalAddress: a.io}}}`,
		"ingress":  `{tlsSANs: [a.io], expose: {ingress: {}, primary: ingress}}`,
	} {
		t.Run(field, func(t *testing.T) {
			w := running(from)
			url := w.call().status().Text("url")
			exposed := func() bool { return w.Composed[keyCluster].Has("spec", "expose", field) }

			w.refuse(keyCluster, testkit.ErrInvalid)
			w.edit(`{}`)
			testkit.Equal(t, "server, while the edit is refused", url, w.settle().secretValue("server"))

			w.Admit, w.gatewayDown = nil, true
			w.edit(exposing(sharedGateway))
			testkit.Equal(t, "server, while the gateway is down", url, w.settle().secretValue("server"))
			testkit.Equal(t, "exposed until then", true, exposed())

			w.gatewayDown = false
			w.settle().expectPublished(t, gatewayURL, "guest-gateway", serviceName)
			testkit.Equal(t, "exposed after", false, exposed())

			w = running(from)
			w.edit(`{}`)
			w.settle().expectPublished(t, inClusterURL, "guest-in-cluster", "kubernetes")
			testkit.Equal(t, "exposed with no successor", false, exposed())
		})
	}
}

func TestAMoveThatKeepsTheURLEnds(t *testing.T) {
	const named = "loadBalancer: {hostname: k8s.example.com}"
	for from, to := range map[string]string{
		named: sharedGateway, sharedGateway: named,
		`loadBalancer: {externalAddress: "a.io:443"}`: `nodePort: {externalAddress: "a.io:443"}`,
	} {
		w := running(exposing("%s", from))
		w.edit(exposing("%s", to))
		a, fresh := w.settle(), running(exposing("%s", to)).call()
		a.expect(t, "Stalled=False/Healthy")
		testkit.Equal(t, "resources", fresh.keys(), a.keys())
		testkit.Equal(t, "contexts", fresh.contexts(), a.contexts())
	}
}

func TestAWorkingURLIsNotGivenUpForANameThatTheServersLack(t *testing.T) {
	for _, to := range []string{
		`{expose: {gateway: {parentRef: {name: a}, hostname: a.io, routeBy: Hostname}}}`,
		`{tlsSANs: [a.io], expose: {ingress: {}, primary: ingress}}`,
	} {
		w := running(exposing("loadBalancer: {}"))
		w.edit(to)
		a := w.settle()
		a.expectPublished(t, firstAddressURL, "guest", "kubernetes")
		a.expect(t, "Stalled=True/Stalled", "cannot verify a.io until the servers restart")
		testkit.Equal(t, "Services", 1, len(a.services()))

		w.Composed[keyCluster] = w.Composed[keyCluster].With(nil, "metadata", "annotations", ours+"unserved-names")
		a = w.settle()
		a.expect(t, "Stalled=False/Healthy")
		testkit.Equal(t, "status.url once they have restarted", "https://a.io:443", a.status().Text("url"))
		testkit.Equal(t, "Services then", 0, len(a.services()))
	}
}

func TestARouteStaysUntilItsSuccessorServes(t *testing.T) {
	w := running(exposing(sharedGateway))
	w.edit(exposing("loadBalancer: {}"))
	for range 3 {
		w.reconcile().expectPublished(t, gatewayURL, "guest-gateway", serviceName)
	}
	a := w.settle()
	a.expectPublished(t, firstAddressURL, "guest", "kubernetes")
	testkit.Equal(t, "route", nil, a.desired(keyRoute))
}

func TestANewDefaultLoadBalancerDoesNotTakeTheURLBeforeItHasOne(t *testing.T) {
	w := running(exposing("additionalLoadBalancers: [{name: a}]"))
	w.edit(exposing("additionalLoadBalancers: [{name: a}], loadBalancer: {}"))
	for range 3 {
		w.reconcile().expectPublished(t, firstAddressURL, "guest-a", "kubernetes")
	}
	w.settle().expectPublished(t, "https://203.0.113.2:443", "guest", "kubernetes")
}

func TestALoadBalancerKeepsTheNameOfAnotherEndpoint(t *testing.T) {
	a := running(`{tlsSANs: [a.io], expose: {ingress: {}, additionalLoadBalancers: [{name: ingress}]}}`).call()
	a.expectPublished(t, firstAddressURL, "guest-ingress", "kubernetes")
	a.expect(t, "SpecValid=True/ValidWithWarnings", "spec.expose.ingress", "a load balancer has that name")
	testkit.Equal(t, "endpoints", []string{"ingress"}, a.endpointNames())

	w := running(exposing("additionalLoadBalancers: [{name: gateway}]"))
	w.call().expectPublished(t, firstAddressURL, "guest-gateway", "kubernetes")
	w.edit(exposing(sharedGateway))
	w.settle().expectPublished(t, gatewayURL, "guest-gateway", serviceName)
}

func TestStatusFitsTheXRDOfFormat1(t *testing.T) {
	spec := exposing("nodePort: {}, loadBalancer: {}, " +
		"additionalLoadBalancers: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}]")
	testkit.Equal(t, "endpoints", 9, len(running(spec).call().endpointNames()))
	w := newWorld(spec)
	w.StatusDefaults = nil
	testkit.Equal(t, "endpoints", strings.Fields("default a b c d e f g"), w.settle().endpointNames())
}

func TestAnExternalAddressIsInTheURLAndTheCertificateOnly(t *testing.T) {
	for address, want := range map[string]struct{ url, name string }{
		"198.51.100.9:6443":    {"https://198.51.100.9:6443", "198.51.100.9"},
		"  NAT.example.com.  ": {"https://nat.example.com:8888", "nat.example.com"},
		"2001:db8::9":          {"https://[2001:db8::9]:8888", "2001:db8::9"},
		"[2001:DB8::9]:06443":  {"https://[2001:db8::9]:6443", "2001:db8::9"},
	} {
		a := running(exposing(`loadBalancer: {hostname: a.io, serverPort: 8888, externalAddress: %q}`, address)).call()
		a.expectPublished(t, want.url, "guest", "kubernetes")
		a.expect(t, "SpecValid=True/Valid")
		testkit.Mentions(t, fmt.Sprint(a.desired(keyCluster).Texts("spec", "tlsSANs")), want.name, "a.io")
		testkit.Equal(t, "for external-dns", "a.io", a.services()[0].Annotation("external-dns.kubernetes.io/hostname"))
	}
}

func TestAReplacementBehindNATSaysWhereToPointItAndByWhen(t *testing.T) {
	const spec = `loadBalancer: {loadBalancerClass: %s, externalAddress: "198.51.100.9:6443", replacement: {%s}}`
	const warning, url = "SpecValid=True/ValidWithWarnings", "https://198.51.100.9:6443"
	w := running(exposing(spec, "blue", ""))
	w.edit(exposing(spec, "green", ""))
	w.reconcile().expect(t, warning, "198.51.100.9:6443",
		"<new address>:443", "within 15m30s of its getting an address")

	deadline := w.Now.Add(15*time.Minute + 30*time.Second)
	for _, key := range w.serviceKeys() {
		if !w.Composed[key].Has("status") {
			w.set(key, `{status: {loadBalancer: {ingress: [{ip: 203.0.113.99}]}}}`)
		}
	}
	w.call().expect(t, warning, "point that at 203.0.113.99:443", "by "+deadline.UTC().Format(time.RFC3339))
	w.reconcile()
	w.Now = w.Now.Add(30 * time.Second)
	a := w.settle()
	a.expect(t, warning, "point that at 203.0.113.99:443", "by "+deadline.UTC().Format(time.RFC3339))
	a.expectPublished(t, url, "guest", "kubernetes")
	testkit.Equal(t, "Services before the deadline", 2, len(a.services()))

	w.Now = deadline
	a = w.settle()
	a.expect(t, "SpecValid=True/Valid")
	testkit.Equal(t, "Services at the deadline", 1, len(a.services()))

	w.edit(exposing(spec, "blue", "strategy: Recreate"))
	w.reconcile().expect(t, warning, "as soon as that has its address")
}

func TestBadEndpointsAreRefused(t *testing.T) {
	const parent = "gateway: {parentRef: {name: a}, "
	for expose, mentions := range map[string][]string{
		"loadBalancer: {}, primary: gateway": {"spec.expose.primary", `"gateway"`, "default, in-cluster"},
		"nodePort: {}, primary: node-port":   {"spec.expose.primary", "nodePort.externalAddress"},

		"gateway: {}":                              {"parentRef: is missing", "hostname: is missing"},
		"gateway: {profile: nope}":                 {"gateway.profile", `"nope"`},
		"gateway: {parentRef: {}, hostname: a.io}": {"parentRef.name: is missing"},
		"gateway: {parentRef: {name: a/b}}":        {"parentRef.name", `"a/b"`},
		parent + `hostname: "a.io:443"}`:           {"gateway.hostname", "put any port in port"},
		parent + `hostname: "*.a.io"}`:             {"gateway.hostname", "wildcard"},
		parent + "hostname: a.io, port: 0}":        {"gateway.port", "1 to 65535"},
		parent + "hostname: a.io, routeBy: SNI}":   {"gateway.routeBy", "ServiceName, Hostname"},

		parent + "hostname: 192.0.2.1, routeBy: Hostname}": {"gateway.hostname", `"192.0.2.1" is an IP`},

		parent + "hostname: a.io}, loadBalancer: {hostname: A.io}":             {"a name of load balancer default"},
		parent + "hostname: a.io}, additionalLoadBalancers: [{name: gateway}]": {"a load balancer has that name"},
	} {
		t.Run(expose, func(t *testing.T) {
			newWorld(`{tlsSANs: [b.io], expose: {`+expose+`}}`).call().expectRefusal(t, "InvalidSpec", mentions...)
		})
	}
	newWorld(`{mode: hcp, expose: {`+sharedGateway+`}}`).call().expectRefusal(t, "InvalidSpec", "spec.mode", "gateway")

	for _, address := range []string{
		"https://a.io", "a.io:0", "a.io:65536", "a.io:", ":443", "a.io/x", "*.a.io", "0.0.0.0", "10.0.0.256",
		"fe80::1%eth0", "a b", "[2001:db8::9]", "a.io:https",
	} {
		for _, way := range []string{"loadBalancer", "nodePort"} {
			newWorld(exposing("%s: {externalAddress: %q}", way, address)).call().
				expectRefusal(t, "InvalidSpec", way+".externalAddress", address, "host:port")
		}
	}
}

func TestGatewayProfilesAndPolicy(t *testing.T) {
	const profiles = `
profiles:
- {name: balanced, loadBalancer: {externalAddress: "{name}.nat.example.com"}}
- {name: shared, gateway: {parentRef: {name: shared}, hostname: k8s.example.com}}
- {name: joined, gateway: {parentRef: {name: shared}, hostname: "{name}-{namespace}.example.com", routeBy: Hostname}}
- {name: open, gateway: {parentRef: {name: shared}}}
- {name: named, gateway: {parentRef: {name: shared}, hostname: "{name}.{namespace}.example.com", routeBy: Hostname}}
`
	const own = "gateway: {parentRef: {name: a}, hostname: a.testing.io}"
	for name, tc := range map[string]struct {
		policy, expose, verdict string
		mentions                []string
	}{
		"ProfileAndPrimary": {"requireProfile: true", "gateway: {profile: shared}, primary: gateway", "Valid", nil},
		"Fixed":             {"", "gateway: {profile: shared, hostname: a.io}", "InvalidSpec", []string{"is fixed"}},
		"WrongKind":         {"", "gateway: {profile: balanced}", "InvalidSpec", []string{"shared, joined, open"}},
		"OtherWrongKind": {
			"", "loadBalancer: {profile: shared}", "InvalidSpec", []string{"no settings for expose.loadBalancer"},
		},
		"Guarded":     {"", own, "PolicyViolation", []string{"gateway.parentRef: is guarded"}},
		"PortGuarded": {"", "gateway: {profile: shared, port: 1}", "PolicyViolation", []string{"gateway.port"}},
		"NoProfile": {
			`requireProfile: true, allowedFields: [expose.gateway], allowedHostnames: ["*"]`,
			own, "PolicyViolation",
			[]string{"gateway.profile: is required", "shared, joined, open, named"},
		},
		"HostnameNotAllowed": {
			"allowedFields: [expose.gateway]", own, "PolicyViolation", []string{"allowed hostnames"},
		},
		"HostnameAllowed": {
			`allowedFields: [expose.gateway.hostname], allowedHostnames: ["*.{namespace}.io"]`,
			"gateway: {profile: open, hostname: a.testing.io}", "Valid", nil,
		},
		"OneNameForAll": {
			`allowedFields: ["expose.gateway.*"]`,
			"gateway: {profile: shared, routeBy: Hostname}", "ValidWithWarnings",
			[]string{"take the other's clients"},
		},
		"NoDotBetween": {"", "gateway: {profile: joined}", "ValidWithWarnings", []string{"{name}.{namespace}"}},
		"NAT": {
			"", "loadBalancer: {externalAddress: a.io}", "PolicyViolation", []string{"externalAddress: is guarded"},
		},
		"NodesAddress": {
			"allowedFields: [expose.nodePort]",
			"nodePort: {externalAddress: a.io}", "PolicyViolation",
			[]string{"nodePort.externalAddress: is guarded"},
		},
		"NATAllowed": {"allowedFields: [externalAddress]", "loadBalancer: {externalAddress: a.io}", "Valid", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(exposing("%s", tc.expose))
			w.Input = testkit.Input(profiles + "policy: {" + tc.policy + "}")
			if strings.HasPrefix(tc.verdict, "Valid") {
				w.settle().expect(t, "SpecValid=True/"+tc.verdict, tc.mentions...)
			} else {
				w.call().expectRefusal(t, tc.verdict, tc.mentions...)
			}
		})
	}

	w := newWorld(exposing("gateway: {profile: named}, loadBalancer: {profile: balanced}, nodePort: {}"))
	w.Input = testkit.Input(profiles + `defaults: {cluster: {expose: {nodePort: {externalAddress: "{name}.io"}}}}`)
	testkit.Equal(t, "contexts", map[string]string{
		"guest":            "https://guest.nat.example.com:443 as kubernetes",
		"guest-gateway":    "https://guest.testing.example.com:443 as guest.testing.example.com",
		"guest-node-port":  "https://guest.io:31000 as kubernetes",
		"guest-in-cluster": inClusterURL + " as kubernetes",
	}, w.settle().contexts())

	w.Input = testkit.Input(`profiles: [{name: a, loadBalancer: {}, gateway: {hostname: "{nope}.io", port: 0}}]`)
	w.call().expectRefusal(t, "InvalidInput", "unknown placeholder", "gateway.port")
}
