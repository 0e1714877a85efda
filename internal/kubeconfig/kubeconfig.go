// Package kubeconfig makes the kubeconfig Secret from k3k's admin Secret, and
// keeps it steady while k3k reissues its certificate on every reconcile.
package kubeconfig

import (
	"fmt"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A Request holds all that decides a VirtualCluster's Secret.
type Request struct {
	// Owner is the VirtualCluster's name.
	Owner string

	// Endpoints starts with the one that status.url shows.
	Endpoints    []v1alpha1.Endpoint
	InClusterURL string

	// Source is k3k's Secret, and Published is ours. Either may be nil.
	Source, Published object.Object

	Now time.Time
}

// A Result holds the Secret to compose, and what to say of it.
type Result struct {
	// Secret is nil only if none is published and none can be made.
	Secret object.Object

	// ExpiresAt is zero if the Secret has no certificate that can be read.
	ExpiresAt time.Time

	Condition report.Condition
	Events    []report.Event
	Deadline  report.Deadline
}

// Reconcile decides a VirtualCluster's Secret.
func Reconcile(req *Request) Result {
	var result Result
	published := readPublished(req.Published)
	chosen, err := req.choose(published)
	if chosen == nil {
		result.Condition = req.withoutCredentials(err)
		if req.Published != nil {
			result.Secret = req.unchanged()
		}
		return result
	}

	result.Secret = req.secret(chosen)
	result.ExpiresAt = chosen.leaf.NotAfter
	result.Condition = req.condition(chosen, err)
	result.Deadline.Consider(chosen.renewAt(), req.Now)
	result.Deadline.Consider(chosen.leaf.NotAfter, req.Now)
	if published != nil && chosen != published {
		result.Events = []report.Event{{Reason: "RenewingKubeconfig", Message: fmt.Sprintf("Writing new credentials to Secret %s. Fetch any downloaded kubeconfig again.", SecretName(req.Owner))}}
	}
	return result
}

// choose returns the credentials to publish, if any, and what is wrong with
// k3k's Secret, if anything.
func (r *Request) choose(published *credentials) (*credentials, error) {
	if r.Source == nil {
		return published, nil
	}
	source, err := readSource(r.Source)
	if err != nil || (published != nil && !source.supersedes(published, r.Now)) {
		return published, err
	}
	if err := source.checkKey(); err != nil {
		return published, err
	}
	return source, nil
}

func (r *Request) withoutCredentials(sourceErr error) report.Condition {
	if sourceErr != nil {
		return report.Condition{Reason: v1alpha1.ReasonInvalidSource, Message: r.sourceTrouble(sourceErr)}
	}
	return report.Condition{Reason: v1alpha1.ReasonPending, Message: fmt.Sprintf("Waiting for k3k to write Secret %s, which it does once the servers are up.", k3k.KubeconfigSecretName(r.Owner))}
}

func (r *Request) condition(c *credentials, sourceErr error) report.Condition {
	name := SecretName(r.Owner)
	switch {
	case !r.Now.Before(c.leaf.NotAfter):
		return expired(r.Owner)
	case r.Published == nil:
		return report.Condition{Reason: v1alpha1.ReasonPending, Message: fmt.Sprintf("Secret %s does not exist yet. %s", name, report.SeeEvents)}
	case len(r.Endpoints) > 0 && (r.Endpoints[0].URL == "" || Server(r.Published) == r.InClusterURL):
		return report.Condition{Reason: v1alpha1.ReasonPending, Message: fmt.Sprintf("Secret %s leads only to the in-cluster address, until it has that of load balancer %s.", name, r.Endpoints[0].Name)}
	case r.Source == nil || sourceErr != nil:
		return report.Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: fmt.Sprintf("Secret %s is kept, but cannot be renewed. %s", name, r.sourceTrouble(sourceErr))}
	default:
		return report.Condition{OK: true, Reason: v1alpha1.ReasonAvailable}
	}
}

func (r *Request) sourceTrouble(err error) string {
	source := k3k.KubeconfigSecretName(r.Owner)
	if err == nil {
		return fmt.Sprintf("The source, k3k's Secret %s, is missing. Check that k3k's controller runs.", source)
	}
	return fmt.Sprintf("The source, k3k's Secret %s, cannot be used: %s. Delete it, and k3k will write it again.", source, err)
}

func expired(owner string) report.Condition {
	return report.Condition{Reason: v1alpha1.ReasonExpired, Message: fmt.Sprintf("The certificate in Secret %s has expired. Renewal needs SpecValid to be True, and a newer certificate in Secret %s from k3k's controller.", SecretName(owner), k3k.KubeconfigSecretName(owner))}
}

// Condition returns KubeconfigReady for a Secret that a refusal leaves as it is.
func Condition(owner string, published object.Object, now time.Time) report.Condition {
	switch c := readPublished(published); {
	case c == nil:
		return report.Condition{Reason: v1alpha1.ReasonPending, Message: "No kubeconfig is written until SpecValid is True."}
	case !now.Before(c.leaf.NotAfter):
		return expired(owner)
	default:
		return report.Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: "Renewal is paused until SpecValid is True."}
	}
}
