package gateway

import (
	"slices"
	"time"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// Before v3.7.6, Traefik accepts a Gateway that does not exist, as long as the route also lists a
// Gateway that does exist. Once the route lists only the missing Gateway, Traefik stops serving the
// route and never answers again. So a mistyped parent looks like a move that has worked, and then
// like a slow controller.

const (
	traefikController = "traefik.io/gateway-controller"

	// traefikAnswersWithin is generous. Traefik batches changes for 2 seconds by default.
	traefikAnswersWithin = 10 * time.Second
)

// traefikFellSilent reports whether Traefik last answered while the route still listed another
// Gateway. One Traefik process both writes the status and carries the traffic, so if the status stays out of date
// for long, Traefik is not serving the route either.
func traefikFellSilent(route *gatewayv1.TLSRoute, parent v1alpha1.ParentReference) bool {
	isForAnotherGateway := func(status gatewayv1.RouteParentStatus) bool {
		return status.ControllerName == traefikController &&
			!sameGateway(readParent(status.ParentRef, route.Namespace), parent)
	}
	isOurs := func(status gatewayv1.RouteParentStatus) bool {
		return status.ControllerName == traefikController && !isForAnotherGateway(status)
	}
	return len(route.Spec.ParentRefs) == 1 && readAnswer(route, parent).state == outdated &&
		slices.ContainsFunc(route.Status.Parents, isOurs) &&
		slices.ContainsFunc(route.Status.Parents, isForAnotherGateway)
}
