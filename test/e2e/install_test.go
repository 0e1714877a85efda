package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

func TestCrossplaneIsNotAnAdministrator(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		group, resource string
		want            bool
	}{
		"OurClusterRole": {group: "k3k.io", resource: "clusters", want: true},
		"ItsChart":       {resource: "services", want: true},
		"NothingElse":    {resource: "pods"},
	}
	for name, tc := range cases {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: "system:serviceaccount:" + stack.CrossplaneNamespace + ":crossplane",
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Verb:     "create",
				Group:    tc.group,
				Resource: tc.resource,
			},
		}}
		expect.NoError(t, host.Client.Create(t.Context(), review))
		expect.Equal(t, name, tc.want, review.Status.Allowed)
	}
}

func TestEveryExampleApplies(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	for _, pattern := range []string{"xr.yaml", "composition*.yaml"} {
		files, err := filepath.Glob(checkout.Path("example", "*", pattern))
		if len(files) == 0 {
			t.Fatalf("no example has a %s: %v", pattern, err)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			expect.NoError(t, err)
			objects, err := checkout.ParseObjects(text)
			expect.NoError(t, err)
			for _, object := range objects {
				object.SetNamespace(namespace) // The client ignores it for a Composition.
				object.SetName("example")      // One has the name of the packaged Composition.
				err := host.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
				if err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
}

func TestRuntimeConfigReachesTheDeployment(t *testing.T) {
	t.Parallel()
	deployment := host.Function.Deployment
	expect.Equal(t, "replicas", 2, *deployment.Spec.Replicas)
	resources := deployment.Spec.Template.Spec.Containers[0].Resources
	if resources.Requests.Cpu().IsZero() || resources.Limits.Memory().IsZero() {
		t.Errorf("no CPU request or no memory limit in %v", resources)
	}
}

func TestProbesAnswerWithoutACertificate(t *testing.T) {
	t.Parallel()
	container := host.Function.Deployment.Spec.Template.Spec.Containers[0]
	ports := map[string]int32{}
	for _, port := range container.Ports {
		ports[port.Name] = port.ContainerPort
	}
	probes := map[string]*corev1.Probe{"liveness": container.LivenessProbe, "readiness": container.ReadinessProbe}
	for name, probe := range probes {
		if probe == nil || probe.HTTPGet == nil {
			t.Fatalf("no HTTP %s probe", name)
		}
		expect.Equal(t, name+" port", 8080, ports[probe.HTTPGet.Port.String()])
		// Another test may be restarting the function.
		expect.Eventually(t, func() error {
			url := "http://" + stack.FunctionHTTPAddress + probe.HTTPGet.Path
			_, err := stack.Fetch(t.Context(), http.DefaultClient, url)
			return err
		})
	}
}

func TestPodMeetsTheRestrictedStandard(t *testing.T) {
	t.Parallel()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: newNamespace(t)}}
	mergePatch(t, namespace, `{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}`)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "function"},
		Spec:       *host.Function.Deployment.Spec.Template.Spec.DeepCopy(),
	}
	pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "", ""

	lax := pod.DeepCopy()
	lax.Spec.Containers[0].SecurityContext = nil
	createLax := func() error { return host.Client.Create(t.Context(), lax.DeepCopy(), client.DryRunAll) }
	waitRefused(t, "violates PodSecurity", createLax)
	expect.NoError(t, host.Client.Create(t.Context(), pod, client.DryRunAll))
}
