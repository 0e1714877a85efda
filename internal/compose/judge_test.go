package compose_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// This file judges every reconcile by what the world knows, and not by the function's own records.

type judge struct {
	log    func(format string, args ...any)
	broken string

	// workingSince holds when each target that works began to work. published holds the targets
	// that clients have been sent to since then.
	workingSince map[target]time.Time
	published    map[target]bool

	// served holds the address of each Service that its load balancer's context has led to, under any
	// name or port. Going back to such a Service needs no warm-up.
	served map[string]bool

	// writesFailed excuses the length of a warm-up, which a lost write can upset.
	writesFailed bool

	// synced holds the objects as of the last reconcile in which no write failed. A DNS name takes two
	// writes to move between Services, and its record is taken to outlast Crossplane's retry.
	synced map[string]testkit.Object

	// neverStalled makes Stalled a fault.
	neverStalled bool

	// outage is set when an edit closes an endpoint before its successor works.
	outage bool

	// seen counts what happened, so that a test can tell whether its histories got there.
	seen map[string]int

	parsedText string
	parsed     clients
}

type target struct{ url, serverName string }

// clients is what the Secret gives to its readers.
type clients struct {
	current  string
	contexts map[string]target
}

func (c clients) published() target { return c.contexts[c.current] }

func (w *world) fail(format string, args ...any) {
	if w.broken == "" {
		w.broken = fmt.Sprintf(format, args...)
		w.log("Here, %s", w.broken)
	}
}

func (w *world) count(event string) {
	if w.seen != nil {
		w.seen[event]++
	}
}

var (
	clusterEntry = regexp.MustCompile(
		`- name: "guest-?(.*)"\n  cluster:\n    server: "(.*)"\n    tls-server-name: "?([^"\n]*)`,
	)
	currentContext = regexp.MustCompile(`^current-context: "guest-?(.*)"`)
)

func (w *world) secretText() string { return w.object(keySecret).Text("data", "value") }

func (w *world) clients() clients {
	if text := w.secretText(); text != w.parsedText {
		w.parsedText, w.parsed = text, clients{contexts: map[string]target{}}
		kubeconfig := string(testkit.Data(w.object(keySecret), "value"))
		nameOf := func(suffix string) string { return map[bool]string{true: "default", false: suffix}[suffix == ""] }
		for cluster := range strings.SplitSeq(kubeconfig, "certificate-authority-data:") {
			if m := clusterEntry.FindStringSubmatch(cluster[max(strings.LastIndex(cluster, "- name"), 0):]); m != nil {
				w.parsed.contexts[nameOf(m[1])] = target{m[2], m[3]}
			}
		}
		if i := strings.LastIndex(kubeconfig, "current-context"); i >= 0 {
			w.parsed.current = nameOf(currentContext.FindStringSubmatch(kubeconfig[i:])[1])
		}
	}
	return w.parsed
}

// serversHave reports whether every server started with a name.
func (w *world) serversHave(name string) bool {
	lacksIt := func(p pod) bool { return !slices.Contains(p.names, name) }
	return !slices.ContainsFunc(w.pods, lacksIt) || slices.Contains(w.guessedNames, name)
}

// gatewayAt returns the Gateway that a host leads to.
func gatewayAt(host string) string {
	if labels := strings.Split(host, "."); len(labels) == 4 && !model.IsIP(host) {
		return labels[1]
	}
	return ""
}

// works reports whether a client gets through. It leaves out whether any server is up. What the
// function has withdrawn counts as gone at once, even if its controller has yet to notice.
func (w *world) works(t target) bool {
	host, port := model.SplitURL(t.url)
	cluster := w.object(keyCluster)
	listed := slices.Contains(texts(cluster, "spec", "tlsSANs"), t.serverName)
	if t.serverName != "kubernetes" && t.serverName != serviceName && (!listed || !w.serversHave(t.serverName)) {
		return false
	}
	switch {
	case host == serviceName+".svc":
		return true
	case host == nodeHost:
		return cluster.Has("spec", "expose", "nodePort") && int(port) == w.nodePort
	case gatewayAt(host) != "":
		route := w.object(keyRoute)
		attached := slices.ContainsFunc(objects(route, "spec", "parentRefs"), func(ref testkit.Object) bool {
			return ref.Text("name") == gatewayAt(host)
		})
		return attached && publishes(route, host) && slices.Contains(texts(route, "spec", "hostnames"), t.serverName) &&
			slices.Contains(w.programmed[gatewayAt(host)], t.serverName)
	case strings.HasPrefix(host, "ingress"):
		return cluster.Has("spec", "expose", "ingress") && t.serverName == host && slices.Contains(w.ingressHosts, host)
	}
	return slices.ContainsFunc(w.serviceKeys(), func(key string) bool {
		s := w.object(key)
		samePort := objects(s, "spec", "ports")[0].Int("port") == int(port)
		hasName := publishes(s, host) || publishes(w.synced[key], host)
		return samePort && addressOf(s) != "" && (addressOf(s) == host || hasName)
	})
}

func publishes(o testkit.Object, host string) bool {
	return slices.Contains(strings.Split(o.Annotation("external-dns.kubernetes.io/hostname"), ","), host)
}

// possibleTargets returns those that the existing objects could serve.
func (w *world) possibleTargets() []target {
	at := func(host string, port int, serverName string) target {
		return target{model.Address(host).URL(int32(port)), serverName}
	}
	targets := []target{at(nodeHost, w.nodePort, "kubernetes")}
	for _, host := range w.ingressHosts {
		targets = append(targets, at(host, 443, host))
	}
	for host := range strings.SplitSeq(w.object(keyRoute).Annotation("external-dns.kubernetes.io/hostname"), ",") {
		targets = append(targets, at(host, 443, host), at(host, 443, serviceName))
	}
	for _, key := range w.serviceKeys() {
		targets = append(targets, at(addressOf(w.object(key)), 443, "kubernetes"))
	}
	return targets
}

func (w *world) timeTargets() {
	since := map[target]time.Time{}
	for _, t := range w.possibleTargets() {
		if began, known := w.workingSince[t]; !w.works(t) {
			delete(w.published, t)
		} else if since[t] = began; !known {
			since[t] = w.Now
		}
	}
	w.workingSince = since
}

// reconcile runs Crossplane once, and checks every promise.
func (w *world) reconcile() {
	w.timeTargets()
	before, worked := w.clients(), map[string]bool{}
	for name, t := range before.contexts {
		worked[name] = w.works(t)
	}
	oldCluster, hadStatus := w.object(keyCluster), w.XR.Text("status", "deletionPolicy") != ""

	reply := w.Reconcile(w.function)
	exempt := w.exemptions(before, digestOf(oldCluster) == digestOf(reply.Resources[keyCluster]))
	if w.Condition("Synced").Text("status") == "True" {
		w.synced = maps.Clone(w.Composed)
	}
	after := w.clients()
	w.log("reconcile: %s; clients at %s %v; %s", w.health(), after.current, after.contexts,
		w.Condition("EndpointsReady").Text("message"))
	w.noteGuess(oldCluster)

	w.checkPublished(before, after, worked[before.current] && !exempt[before.current])
	for name, t := range before.contexts {
		if worked[name] && !exempt[name] && w.asksFor(name) && !w.works(after.contexts[name]) {
			w.fail("context %s went from %v, which worked, to %v", name, t, after.contexts[name])
		}
	}
	if w.health() == "Healthy" && !w.works(after.published()) {
		w.fail("the XR is Healthy, but %v does not work", after.published())
	}
	w.checkServers(oldCluster, hadStatus)
	if w.neverStalled && w.health() == "Stalled" {
		w.fail("the XR is Stalled")
	}
	w.noteOutage(before, after, worked)
	if reply.Fatal == "" {
		w.checkNothingLeaks()
	}
	w.timeTargets()
}

// checkServers makes sure that Healthy means servers that all run the Cluster's spec.
// An XR with no status does not show that its XRD has status.version, which then takes a second reconcile.
func (w *world) checkServers(cluster testkit.Object, hadStatus bool) {
	if w.health() != "Healthy" || !w.observeServers {
		return
	}
	if !w.rolledOut() || fmt.Sprint(*w.template) != fmt.Sprint(*templateOf(cluster)) {
		w.fail("the XR is Healthy, but its pods are %v", w.pods)
	}
	if version := w.XR.Text("status", "version"); hadStatus && version != w.template.tag {
		w.fail("the XR is Healthy at version %q, but its servers run %s", version, w.template.tag)
	}
}

func (w *world) checkPublished(before, after clients, mustKeepWorking bool) {
	from, to := before.published(), after.published()
	defer func() {
		w.published = mapWith(w.published, to)
		for name := range after.contexts {
			w.served = mapWith(w.served, w.addressOfEndpoint(name))
		}
	}()
	if !mustKeepWorking {
		return
	}
	if !w.works(to) {
		w.fail("clients went from %v, which worked, to %v, which does not", from, to)
	}
	fromHost, _ := model.SplitURL(from.url)
	toHost, _ := model.SplitURL(to.url)
	sameButForThePort := before.current == after.current && fromHost == toHost && from.serverName == to.serverName
	if sameButForThePort || before.current == "in-cluster" {
		return
	}
	if after.current == "in-cluster" {
		if w.primary() != "in-cluster" {
			w.fail("clients went from %v, which worked, to the in-cluster URL", from)
		}
		return
	}
	w.count("moved from " + kindOf(before.current) + " to " + kindOf(after.current))
	address := w.addressOfEndpoint(after.current)
	if before.current == after.current && address != "" && w.served[address] {
		return
	}
	since, timed := w.workingSince[to]
	if warmup := w.warmupOf(after.current); timed && !w.published[to] && !w.writesFailed && w.Now.Sub(since) < warmup {
		w.fail("clients went to %v after %s, and its warm-up is %s", to, w.Now.Sub(since), warmup)
	}
}

// noteOutage leaves out a new port, which applies at once, and an endpoint that has no successor.
func (w *world) noteOutage(before, after clients, worked map[string]bool) {
	for name := range before.contexts {
		_, stays := after.contexts[name]
		_, hasSuccessor := after.contexts[w.primary()]
		if worked[name] && !stays && (w.asksFor(name) || (name == before.current && !hasSuccessor)) {
			w.outage = true
		}
	}
}

// addressOfEndpoint returns the address of a load balancer's current Service, or "".
func (w *world) addressOfEndpoint(name string) string {
	for _, e := range w.XR.Objects("status", "endpoints") {
		if addresses := e.Texts("addresses"); e.Text("name") == name && len(addresses) > 0 {
			return addresses[0]
		}
	}
	return ""
}

func mapWith[K comparable](m map[K]bool, key K) map[K]bool {
	next := map[K]bool{key: true}
	maps.Copy(next, m)
	return next
}

func kindOf(endpoint string) string {
	if endpoint == "default" || endpoint == "second" {
		return "load balancer"
	}
	return endpoint
}

func (w *world) expose() testkit.Object { return w.XR.Object("spec", "expose") }

// loadBalancer returns what the XR writes for a load balancer, or nil.
func (w *world) loadBalancer(name string) testkit.Object {
	if name == "default" {
		return w.expose().Object("loadBalancer")
	}
	for _, lb := range objects(w.expose(), "additionalLoadBalancers") {
		if lb.Text("name") == name {
			return lb
		}
	}
	return nil
}

func (w *world) asksFor(endpoint string) bool {
	switch endpoint {
	case "gateway", "ingress":
		return w.expose().Has(endpoint)
	case "node-port":
		return w.expose().Has("nodePort", "externalAddress")
	default:
		return endpoint == "in-cluster" || w.loadBalancer(endpoint) != nil
	}
}

func (w *world) primary() string {
	if named := w.expose().Text("primary"); named != "" {
		return named
	}
	order := []string{"default", "second", "gateway", "node-port", "in-cluster"}
	return order[slices.IndexFunc(order, w.asksFor)]
}

func (w *world) warmupOf(endpoint string) time.Duration {
	if period, err := time.ParseDuration(w.loadBalancer(endpoint).Text("replacement", "warmupPeriod")); err == nil {
		return period
	}
	return 30 * time.Second
}

func digestOf(cluster testkit.Object) string { return cluster.Annotation(ours + "spec-sha256") }

// exemptions returns the contexts that the XR's edit may break, because the docs say that it cannot
// overlap. Only a new port may break a context before the Cluster has accepted the edit.
func (w *world) exemptions(c clients, editApplied bool) map[string]bool {
	exempt, primary := map[string]bool{}, w.primary()
	_, primaryHasContext := c.contexts[primary]
	primaryIsNew := !primaryHasContext || w.loadBalancer(primary).Text("replacement", "strategy") == "Recreate"
	for name, t := range c.contexts {
		switch lb := w.loadBalancer(name); {
		case lb != nil:
			exempt[name] = w.changesPort(name, t) || (editApplied && lb.Text("replacement", "strategy") == "Recreate")
		case w.asksFor(name) || !editApplied:
		case primary == "in-cluster":
			exempt[name] = true
		case name == "ingress" || name == "node-port":
			exempt[name] = primary == "ingress" || primary == "node-port"
		case kindOf(name) == "load balancer":
			exempt[name] = kindOf(primary) == "load balancer" && primaryIsNew
		}
	}
	return exempt
}

// changesPort reports whether a load balancer's port is being edited, which applies at once.
func (w *world) changesPort(name string, t target) bool {
	_, port := model.SplitURL(t.url)
	asked := w.loadBalancer(name).Int("serverPort")
	return int(port) != max(asked, 443)
}

// noteGuess allows for the one thing that the function cannot see with no StatefulSet: whether
// the restart that an edit is certain to cause has happened yet.
func (w *world) noteGuess(before testkit.Object) {
	after := w.object(keyCluster)
	unread := !w.observeServers || w.template == nil
	if unread && before != nil && templateOf(before).revision() != templateOf(after).revision() {
		w.guessedNames = texts(after, "spec", "tlsSANs")
	}
}

// checkK3kFailure is called when k3k cannot verify the Ingress's first host.
func (w *world) checkK3kFailure(host string) {
	w.fail("k3k cannot verify %s, the Ingress's first host", host)
}

func (w *world) checkNothingLeaks() {
	for _, o := range w.Others {
		if o.Label(ours+"owner") != "" {
			w.fail("%s %s exists, and the XR does not list it", o.Kind(), o.Name())
		}
	}
	if w.Composed[keyCluster] == nil && w.template != nil {
		w.fail("the Cluster is gone")
	}
}

// checkConverged holds a world at rest against a new cluster of the same spec.
func (w *world) checkConverged() {
	if w.health() != "Healthy" {
		w.fail("the XR ends as %s: %s", w.health(), w.Condition("EndpointsReady").Text("message"))
	}
	c, wanted := w.clients(), map[string]target{"in-cluster": {"https://" + serviceName + ".svc:443", "kubernetes"}}
	names := texts(w.XR, "spec", "tlsSANs")
	if g := w.expose().Object("gateway"); g != nil {
		t := target{model.Address(g.Text("hostname")).URL(int32(max(g.Int("port"), 443))), serviceName}
		if g.Text("routeBy") == "Hostname" {
			t.serverName = g.Text("hostname")
		}
		wanted["gateway"] = t
	}
	if w.asksFor("ingress") {
		wanted["ingress"] = target{model.Address(names[0]).URL(443), names[0]}
	}
	if w.asksFor("node-port") {
		wanted["node-port"] = target{model.Address(nodeHost).URL(int32(w.nodePort)), "kubernetes"}
	}
	for _, key := range w.serviceKeys() {
		s := w.object(key)
		name := s.Label(ours + "endpoint")
		lb := w.loadBalancer(name)
		if _, twice := wanted[name]; twice || lb == nil ||
			lb.Text("loadBalancerClass") != s.Text("spec", "loadBalancerClass") {
			w.fail("Service %s is left", s.Name())
		}
		host := map[bool]string{true: addressOf(s), false: lb.Text("hostname")}[!lb.Has("hostname")]
		wanted[name] = target{model.Address(host).URL(int32(max(lb.Int("serverPort"), 443))), "kubernetes"}
	}
	if !maps.Equal(wanted, c.contexts) || c.current != w.primary() || w.XR.Text("status", "url") != c.published().url {
		w.fail("clients end at %s of %v, and the XR asks for %s of %v", c.current, c.contexts, w.primary(), wanted)
	}
	for name, t := range c.contexts {
		if !w.works(t) || !w.asksFor(name) {
			w.fail("context %s ends at %v", name, t)
		}
	}
	w.checkNothingIsKept(names)
}

func (w *world) checkNothingIsKept(ownNames []string) {
	route, spec := w.object(keyRoute), w.object(keyCluster).Object("spec")
	if attachments := len(
		texts(route, "spec", "hostnames"),
	) * len(
		objects(route, "spec", "parentRefs"),
	); attachments > 1 ||
		(route != nil) != w.asksFor("gateway") {
		w.fail("the route ends as %v", route.Object("spec"))
	}
	if spec.Has("expose", "ingress") != w.asksFor("ingress") ||
		spec.Has("expose", "nodePort") != w.expose().Has("nodePort") {
		w.fail("the Cluster ends with the expose %v", spec.Get("expose"))
	}
	for _, name := range texts(spec, "tlsSANs") {
		isOwn := slices.Contains(ownNames, name) || name == w.expose().Text("gateway", "hostname")
		if !isOwn && (gatewayAt(name) != "" || strings.HasPrefix(name, "ingress")) {
			w.fail("the Cluster ends with the name %s", name)
		}
	}
	if late := w.object(keyCluster).Annotation(ours + "unserved-names"); strings.Contains(late, "ingress") {
		w.fail("%s are still recorded as late", late)
	}
}
