// Package kubeconfig makes the kubeconfig Secret from k3k's admin Secret, and
// keeps it steady while k3k reissues its certificate on every reconcile.
package kubeconfig

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Compose returns the Secret and KubeconfigReady, and when the certificate expires.
// There is no Secret only if none is published and none can be made.
func Compose(observed *model.Observed, choice *endpoint.Choice, asked model.Metadata) (_ model.Part, expires time.Time) {
	published := readPublished(observed.Secret.Object)
	chosen, sourceErr := choose(published, observed.K3kSecret, observed.Now)
	if chosen == nil {
		part := model.Part{Condition: withoutCredentials(observed, sourceErr)}
		if observed.Secret.Object != nil {
			// Nothing better can be made, and leaving it out would delete it.
			part.Resources = resources(observed, unchanged(observed), asked, nil)
		}
		return part, time.Time{}
	}

	annotations := choice.Memory.Annotations()
	annotations[annotationDigest] = chosen.digest()
	part := model.Part{
		Resources: resources(observed, secretData(observed, choice, chosen), asked, annotations),
		Condition: withCredentials(observed, choice, chosen, sourceErr),
		Deadlines: []time.Time{chosen.renewAt(), chosen.leaf.NotAfter},
	}
	if published != nil && chosen != published {
		part.Events = []model.Event{{Reason: "RenewingKubeconfig", Message: fmt.Sprintf(
			"Writing new credentials to Secret %s. Fetch any downloaded kubeconfig again.", observed.Secret.Name)}}
	}
	return part, chosen.leaf.NotAfter
}

// choose returns the credentials to publish, if any, and what is wrong with
// k3k's Secret, if anything.
func choose(published *credentials, k3kSecret *corev1.Secret, now time.Time) (*credentials, error) {
	if k3kSecret == nil || (published != nil && now.Before(published.renewAt()) && published.sameIssuers(k3kSecret)) {
		return published, nil
	}
	source, err := readSource(k3kSecret)
	if err != nil || (published != nil && !source.supersedes(published, now)) {
		return published, err
	}
	if err := source.checkKey(); err != nil {
		return published, err
	}
	return source, nil
}

func withoutCredentials(o *model.Observed, sourceErr error) model.Condition {
	xr := &o.XR
	if sourceErr != nil {
		return model.Condition{Reason: v1alpha1.ReasonInvalidSource, Message: sourceTrouble(xr, sourceErr)}
	}
	if o.Cluster.Ownership == model.Composed && k3k.IsReady(o.Cluster.Object) {
		return pending("%s", sourceTrouble(xr, nil)) // k3k writes it before it calls a Cluster ready.
	}
	return pending("Waiting for k3k to write Secret %s, which it does once the servers are up.",
		k3k.KubeconfigSecretName(xr.Name))
}

func withCredentials(o *model.Observed, choice *endpoint.Choice, c *credentials, sourceErr error) model.Condition {
	onlyInCluster := choice.StatusURL == "" || server(o.Secret.Object) == k3k.InCluster(o).URL
	switch name := o.Secret.Name; {
	case !o.Now.Before(c.leaf.NotAfter):
		return expired(o.XR.Name)
	case o.Secret.Object == nil:
		return pending("Secret %s does not exist yet. %s", name, report.SeeEvents)
	case choice.Primary != v1alpha1.EndpointInCluster && onlyInCluster:
		return pending("Secret %s leads only to the in-cluster address, until it has that of %s.",
			name, describePrimary(choice))
	case sourceErr != nil, o.K3kSecret == nil && o.Cluster.Ownership == model.Composed: // Only then is it asked for.
		return available("Secret " + name + " is kept, but cannot be renewed. " + sourceTrouble(&o.XR, sourceErr))
	default:
		return available("")
	}
}

// server returns the URL of the current context in our Secret, which may be nil.
func server(secret *corev1.Secret) string {
	if secret == nil {
		return ""
	}
	return string(secret.Data[keyServer])
}

func describePrimary(choice *endpoint.Choice) string {
	if choice.Find(v1alpha1.TypeLoadBalancer, choice.Primary).Wanted != nil {
		return "load balancer " + choice.Primary
	}
	return "endpoint " + choice.Primary
}

// WhileRefused returns KubeconfigReady for a Secret that a refusal leaves as it is.
func WhileRefused(observed *model.Observed) model.Condition {
	switch c := readPublished(observed.Secret.Object); {
	case c == nil:
		return pending("No kubeconfig is written until SpecValid is True.")
	case !observed.Now.Before(c.leaf.NotAfter):
		return expired(observed.XR.Name)
	default:
		return available("Renewal is paused until SpecValid is True.")
	}
}

func sourceTrouble(xr *model.XR, err error) string {
	trouble := "is missing"
	if err != nil {
		trouble = "cannot be used: " + err.Error()
	}
	return fmt.Sprintf("The source, k3k's Secret %s, %s. To make k3k write it again, run: %s",
		k3k.KubeconfigSecretName(xr.Name), trouble, k3k.WakeCommand(xr))
}

func available(message string) model.Condition {
	return model.Condition{OK: true, Reason: v1alpha1.ReasonAvailable, Message: message}
}

func pending(format string, args ...any) model.Condition {
	return model.Condition{Reason: v1alpha1.ReasonPending, Message: fmt.Sprintf(format, args...)}
}

func expired(owner string) model.Condition {
	return model.Condition{Reason: v1alpha1.ReasonExpired, Message: fmt.Sprintf(
		"The certificate in Secret %s has expired. "+
			"Renewal needs SpecValid to be True, and a newer certificate in Secret %s from k3k's controller.",
		SecretName(owner), k3k.KubeconfigSecretName(owner))}
}
