package fn_test

import (
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestPlaceholdersExpandInThePlatformsValuesOnly(t *testing.T) {
	w := newWorld(`{expose: {loadBalancer: {profile: a, annotations: {mine: "{name}"}}}}`)
	w.Input = testkit.Input(`
defaults: {loadBalancer: {annotations: {team: "{namespace}", json: '{"a": 1}'}}}
profiles: [{name: a, loadBalancer: {labels: {cluster: "{namespace}.{name}"}}}]`)
	service := w.settle().accepted(t).services()[0]
	testkit.Equal(t, "values", []string{"testing", `{"a": 1}`, "{name}", "testing.guest"}, []string{
		service.Annotation("team"), service.Annotation("json"), service.Annotation("mine"), service.Label("cluster"),
	})
}

func TestServiceKeepsALiteralPlaceholderUntilItIsReplaced(t *testing.T) {
	const annotations = `annotations: {metallb.io/address-pool: "{namespace}"}`
	// The XR's own values never expand, so this is the Service that format 1 made of the Input.
	w := running(`{expose: {loadBalancer: {` + annotations + `}}}`)
	before := w.call().services()
	w.Input = testkit.Input(`{defaults: {loadBalancer: {` + annotations + `}}}`)
	w.edit(`{expose: {loadBalancer: {}}}`)
	testkit.Equal(t, "Services", before, w.settle().services())

	w.edit(`{expose: {loadBalancer: {loadBalancerClass: a.io/b, replacement: {drainPeriod: 0s}}}}`)
	w.settle()
	after := w.settle().services()
	testkit.Equal(t, "Services after a replacement", 1, len(after))
	testkit.Equal(t, "pool", "testing", after[0].Annotation("metallb.io/address-pool"))
}

func TestSecretFollowsItsLabelsAndAnnotations(t *testing.T) {
	w := running(`{kubeconfig: {labels: {team: a}, annotations: {note: b}}}`)
	labelled := w.call().desired(keySecret)
	testkit.Equal(t, "values", []string{"a", "b", "guest"},
		[]string{labelled.Label("team"), labelled.Annotation("note"), labelled.Label(ours + "owner")})
	testkit.Equal(t, "sent to k3k", false, w.call().desired(keyCluster).Has("spec", "kubeconfig"))

	w.edit(`{}`)
	plain := labelled.With(nil, "metadata", "labels", "team").With(nil, "metadata", "annotations", "note")
	testkit.Equal(t, "the Secret", plain, w.call().desired(keySecret))
}
