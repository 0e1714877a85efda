package testkit

import (
	"fmt"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

// This file stands in for the controllers of Gateways and of load balancers.

// No controller serves a Gateway or a load balancer class with these names.
const (
	UnknownGateway = "mistyped"
	UnservedClass  = "nobody"
)

// Network is the state of the Gateways and the load balancers.
type Network struct {
	// GatewayFlavour copies a controller's habits. "envoy" resolves no backend until a server is ready, and
	// "nginx" fills in a listener's name.
	GatewayFlavour string

	// GatewaysDown keeps the Gateways from answering.
	GatewaysDown bool

	// Addresses counts the addresses that have been handed out.
	Addresses int

	// Programmed holds the server names that each Gateway routes to the cluster.
	Programmed map[string][]string
}

// RunGateways has the Gateways answer for the route, unless they are down.
func (w *World) RunGateways() {
	switch {
	case w.GatewaysDown:
	case w.GatewayFlavour == "envoy" && !w.anyServerIsReady():
		w.AnswerRoute("ResolvedRefs", "EndpointsNotFound")
	default:
		w.AnswerRoute("", "")
	}
}

// AnswerRoute writes the status of the route's current generation. One condition may be false, for a reason.
func (w *World) AnswerRoute(failing, reason string) {
	route := w.Object(KeyRoute)
	if w.Programmed = map[string][]string{}; route == nil {
		return
	}
	var conditions, parents []any
	for _, conditionType := range []string{"Accepted", "ResolvedRefs"} {
		c := fields.Map{
			"type": conditionType, "status": "True", "reason": conditionType,
			"observedGeneration": route.Get("metadata", "generation"),
		}
		if conditionType == failing {
			c["status"], c["reason"], c["message"] = "False", reason, "The controller's own words"
		}
		conditions = append(conditions, c)
	}
	for _, ref := range route.Objects("spec", "parentRefs") {
		if name := ref.Text("name"); name != UnknownGateway {
			w.Programmed[name] = route.Texts("spec", "hostnames")
			if w.GatewayFlavour == "nginx" && !ref.Has("sectionName") {
				ref = fields.With(ref, "kube", "sectionName")
			}
			parents = append(parents, fields.Map{"parentRef": fields.Map(ref), "conditions": conditions})
		}
	}
	w.Log("the Gateways route %v, with the failing condition %q", w.Programmed, failing)
	w.SetField(KeyRoute, parents, "status", "parents")
}

// RunLoadBalancers gives an address to each Service that has no status, unless no controller serves its class.
func (w *World) RunLoadBalancers() {
	for _, key := range w.ServiceKeys() {
		if s := w.Object(key); !s.Has("status") && s.Text("spec", "loadBalancerClass") != UnservedClass {
			w.GiveAddress(key)
		}
	}
}

// GiveAddress gives a Service an address that no Service has had.
func (w *World) GiveAddress(key string) {
	w.Addresses++
	ip := fmt.Sprint("203.0.113.", w.Addresses)
	w.Log("%s gets %s", w.Object(key).Name(), ip)
	w.SetField(key, []any{fields.Map{"ip": ip}}, "status", "loadBalancer", "ingress")
}

// AddressOf returns a Service's first IP, or "".
func AddressOf(service Object) string {
	if ingress := service.Objects("status", "loadBalancer", "ingress"); len(ingress) > 0 {
		return ingress[0].Text("ip")
	}
	return ""
}
