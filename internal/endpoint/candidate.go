// Package endpoint decides where clients are sent. It is pure, and it is the only package
// that makes this decision: the Secret, status, health, the TTL and the plan all read its Choice.
//
// An endpoint is a load balancer, a gateway, an Ingress or a node port. Clients use an
// endpoint through a target, which is a URL and a TLS server name. A target works when its
// object is ready and the servers' certificate has its server name. Each endpoint with a
// working target has a context in the kubeconfig Secret. The published target is the one in
// status.url and in the Secret's current context.
//
// The rules are the same for every kind of endpoint:
//
//  1. Clients never move from a target that works to a target that does not.
//  2. While clients have a working external target, a new target warms up before they move.
//  3. The old target is kept until the Secret is seen to have moved. It closes sooner only if
//     its successor cannot start beside it, or if the XR asks for the in-cluster URL. A removed
//     endpoint that is not published closes as soon as k3k's Cluster object has accepted the edit.
//  4. If the published target stops working, clients go to the primary endpoint if that works, or else to
//     a working endpoint that is not an Ingress. They get the in-cluster URL only if there is none.
//  5. Each endpoint waits on its own timer, and holds back no other endpoint.
//
// Read candidate.go for the inputs, and then choose.go for the rules.
package endpoint

import (
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// DefaultWarmup is the warm-up of every kind of endpoint that has no setting for it.
const DefaultWarmup = 30 * time.Second

// A Target is what a client needs to reach the API server.
type Target struct {
	URL, ServerName string
}

// An Offer is a target that an endpoint could give to clients, with the state of the objects that serve the target.
type Offer struct {
	Target

	// Ready is whether the target's object is ready, such as a Service with an address.
	Ready bool

	// NameState is whether the servers' certificate has the server name.
	NameState NameState

	// Via tells apart two offers of the same target, such as one hostname on two Gateways.
	Via string

	// NeedsRepair is true if the target is down, but this reconcile restores it. For example, a load
	// balancer's hostname may still lead to a deleted Service. Ready is then true, so that clients are
	// not moved, but the XR is not healthy yet.
	NeedsRepair bool

	// PortChanging is true if the target is about to stop working, because its object is being given a new port.
	PortChanging bool

	// ReadySince is set if the object itself records when it became ready.
	ReadySince time.Time
}

// A NameState says whether the running servers' certificate has a name.
type NameState int

// The states of a name. k3s reads its names only when it starts.
const (
	NameInCertificate NameState = iota
	NameAwaitsRestart           // A restart that adds the name is under way.
	NameMissing                 // The name is added only if someone restarts the servers.
)

// A Certificate knows which names the running servers have.
type Certificate interface {
	State(name string) NameState
}

// A Candidate is what one endpoint offers. Each kind of endpoint reads its candidates from its own objects.
type Candidate struct {
	// Entry has the endpoint's name and type, and the details that its kind puts in status.
	Entry v1alpha1.Endpoint

	// Removed is true if the XR no longer asks for the endpoint.
	Removed bool

	// Wanted is the target that the XR asks for. It is nil for a removed endpoint, and for a
	// node port that has no address.
	Wanted *Offer

	// EventualURL is set if the wanted URL will change once the objects have caught up, as when
	// a load balancer has yet to get its address.
	EventualURL string

	// Live is the target that clients were given before an edit, if that is not the wanted target.
	// It is set only while the Secret still has that target, and it may have stopped working.
	Live *Offer

	// Superseded are targets that still work, but that clients leave with no warm-up: the URL of
	// a draining Service, or the URL from before a new port or external address.
	Superseded []Target

	// Warmup is how long the wanted target must work before clients move to it.
	Warmup time.Duration

	// WarmupPaused is true while k3k connects through this endpoint and does not report Ready.
	// The target is then not warm, and an unfinished warm-up starts again from zero afterwards.
	WarmupPaused bool

	// Blocks names the endpoints that may be unable to start until this removed endpoint is
	// gone, because they need its address, its quota or its place in k3k's spec.
	Blocks []string

	// Recreating is true when the endpoint's old object is deleted before the new object works.
	Recreating bool

	// Wait says why the endpoint's objects are not yet as the XR asks. If there is no Wait,
	// Description says what the endpoint serves.
	Wait        *Wait
	Description string
}

// InUse is where clients are sent now.
type InUse struct {
	// Contexts holds the target of each context, by endpoint. Current names the endpoint of the
	// current context.
	Contexts map[string]Target
	Current  string

	// FromSecret is false if there is no Secret to read, and the XR's status stands in for the
	// Secret. Status has no server names.
	FromSecret bool

	// StatusURL is the XR's status.url.
	StatusURL string

	Memory Memory
}

// Has reports whether an endpoint's context leads to a target.
func (u *InUse) Has(endpoint string, target Target) bool {
	context, found := u.Contexts[endpoint]
	return found && context.URL == target.URL && (!u.FromSecret || context.ServerName == target.ServerName)
}

// A Situation is all that Choose needs.
type Situation struct {
	// Candidates are in the order of status.endpoints.
	Candidates []Candidate

	// Primary names the endpoint that the XR asks to publish.
	Primary string

	// InCluster is the target that every cluster has, through k3k's own Service.
	InCluster Target

	InUse *InUse

	// Edit is a hash that changes whenever the XR asks for something else. EditApplied is whether
	// k3k's Cluster object has accepted that edit.
	Edit        string
	EditApplied bool

	// WasWaiting is whether the previous reconcile reported a wait too. A new timer is stored only then,
	// so that a wait of a single reconcile, as for an object to be created, does not rewrite the Secret.
	WasWaiting bool

	// RestartAdvice tells a user how to get a name into the certificate.
	RestartAdvice string

	Now time.Time
}
