package gateway

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A state is what a route's parent has said of it. Of several answers, the highest counts.
type state int

const (
	unanswered state = iota
	outdated         // The answer is not for the route's current generation, or is not whole.
	rejected
	accepted
)

// An answer is a state, and for rejected the condition that says why.
type answer struct {
	state state
	cause metav1.Condition
}

// readAnswer goes by the route alone. The Gateway's status changes with every route, so
// reading it would wake the whole fleet. A controller may leave the status that it wrote
// for an earlier parent or generation, so both are compared.
func readAnswer(route *gatewayv1.TLSRoute) answer {
	var best answer
	parent := readTarget(route).parent
	for _, status := range route.Status.Parents {
		if readParent(status.ParentRef, route.Namespace) != parent {
			continue
		}
		if a := answerIn(status.Conditions, route.Generation); a.state > best.state {
			best = a
		}
	}
	return best
}

func answerIn(conditions []metav1.Condition, generation int64) answer {
	a := answer{state: accepted}
	for _, conditionType := range []gatewayv1.RouteConditionType{
		gatewayv1.RouteConditionAccepted, gatewayv1.RouteConditionResolvedRefs,
	} {
		switch c := meta.FindStatusCondition(conditions, string(conditionType)); {
		case c == nil || c.ObservedGeneration != generation || c.Status == metav1.ConditionUnknown:
			a.state = outdated
		case c.Status != metav1.ConditionTrue:
			return answer{rejected, *c}
		}
	}
	return a
}

// lacksBackend is true of a route that only waits for k3k's Service or its servers.
func (a answer) lacksBackend() bool {
	return a.cause.Reason == string(gatewayv1.RouteReasonBackendNotFound)
}

// explain says why a route is not accepted, and what to try.
func (a answer) explain(route *gatewayv1.TLSRoute, wanted *model.Gateway) string {
	const check = "If this lasts, check that it exists, and that its controller runs and supports TLSRoutes."
	parent, name := describeParent(readTarget(route).parent), Kind+" "+report.Word(route.Name)
	switch {
	case a.state == rejected:
		verdict := fmt.Sprintf("%s reports %s=False for %s, with reason %s.",
			parent, a.cause.Type, name, report.Word(a.cause.Reason))
		return report.Sentences(verdict, quote(a.cause.Message), a.advice(route, wanted))
	case len(route.Status.Parents) > 0:
		return fmt.Sprintf("%s has not answered for generation %d of %s, whose status is left from an earlier one. %s",
			parent, route.Generation, name, check)
	default:
		return fmt.Sprintf("%s has not answered for %s. %s", parent, name, check)
	}
}

func quote(message string) string {
	if message == "" {
		return ""
	}
	return `It says: "` + report.Prose(message) + `".`
}

func (a answer) advice(route *gatewayv1.TLSRoute, wanted *model.Gateway) string {
	serverName := report.Word(readTarget(route).serverName)
	switch gatewayv1.RouteConditionReason(a.cause.Reason) {
	case gatewayv1.RouteReasonNoMatchingListenerHostname:
		if wanted.RouteBy == v1alpha1.RouteByHostname {
			return "Set expose.gateway.hostname to a name that the listener's hostname covers, which " + serverName +
				" is not."
		}
		return "The listener has a hostname, and so ignores the server name " + serverName + ". Use a listener " +
			"with none, or set expose.gateway.routeBy to Hostname, with a hostname that the listener's covers."
	case gatewayv1.RouteReasonNotAllowedByListeners:
		return "Ask the Gateway's owner to allow TLSRoutes from namespace " + report.Word(route.Namespace) +
			" in the listener's allowedRoutes."
	case gatewayv1.RouteReasonNoMatchingParent:
		return "Check that expose.gateway.parentRef.sectionName names a listener with protocol TLS."
	case gatewayv1.RouteReasonBackendNotFound:
		return "That should end once k3k has started the servers. If it lasts, see ClusterReady."
	default:
		return "See the Gateway's status, and its controller's log."
	}
}
