package e2e

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

const (
	endpointLabel = stack.Group + "/endpoint"
	unservedClass = "example.com/nobody"
)

func mergePatch(t *testing.T, object client.Object, patch string) {
	t.Helper()
	expect.NoError(t, host.Client.Patch(t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// newNamespace returns a namespace with a name that is also free at cluster scope.
func newNamespace(t *testing.T) string {
	t.Helper()
	name := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(t.Name(), "Test"), "/", "-"))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: fmt.Sprintf("%.30s-", name), Labels: map[string]string{stack.PodSecurityLabel: "privileged"},
	}}
	expect.NoError(t, host.Client.Create(t.Context(), namespace))
	return namespace.Name
}

var addressesTaken atomic.Int32

// newAddress returns an address in a /24, such as 127.11.0, that no test has had.
func newAddress(network string) string {
	return fmt.Sprintf("%s.%d", network, addressesTaken.Add(1))
}

// A virtualCluster adds this suite's checks of what is composed for an XR.
type virtualCluster struct {
	expect.VirtualCluster
}

func newVirtualCluster(t *testing.T, namespace, name string) virtualCluster {
	t.Helper()
	key := client.ObjectKey{Namespace: namespace, Name: name}
	return virtualCluster{expect.VirtualCluster{ObjectKey: key, T: t, Stack: host}}
}

func (v virtualCluster) object() *unstructured.Unstructured {
	return stack.Object(stack.XRKind, v.ObjectKey)
}

// waitReadyAt is for an edit that moves the URL. Crossplane writes status and
// conditions apart, so for a moment an XR can look ready with its old one.
func (v virtualCluster) waitReadyAt(url string) *stack.XR {
	v.T.Helper()
	return v.WaitUntil(func(xr *stack.XR) error {
		if xr.Status.URL != url {
			return fmt.Errorf("the URL is not %s: %+v", url, xr.Status)
		}
		return xr.AllIsWell()
	})
}

// services returns the Services of the XR's default load balancer, terminating or not.
func (v virtualCluster) services() []corev1.Service {
	v.T.Helper()
	var list corev1.ServiceList
	expect.NoError(v.T, host.Client.List(v.T.Context(), &list, client.InNamespace(v.Namespace),
		client.MatchingLabels{endpointLabel: "default", "crossplane.io/composite": v.Name}))
	return list.Items
}

// waitOnlyService waits until the default load balancer has one Service, and that of a class.
func (v virtualCluster) waitOnlyService(class string) *corev1.Service {
	v.T.Helper()
	var services []corev1.Service
	expect.Eventually(v.T, func() error {
		services = v.services()
		if len(services) != 1 || classOf(&services[0]) != class || services[0].DeletionTimestamp != nil {
			return fmt.Errorf("want one live Service of class %q, have %v", class, describe(services))
		}
		return nil
	})
	return &services[0]
}

// waitAddress waits until a Service of the default load balancer has an address from a MetalLB.
func (v virtualCluster) waitAddress(lb stack.MetalLB) *corev1.Service {
	v.T.Helper()
	var found corev1.Service
	expect.Eventually(v.T, func() error {
		services := v.services()
		for _, found = range services {
			if lb.Pool.Contains(addressOf(&found)) {
				return nil
			}
		}
		return fmt.Errorf("no address from %s among %v", lb.Pool, describe(services))
	})
	return &found
}

func (v virtualCluster) cluster() *unstructured.Unstructured {
	v.T.Helper()
	cluster := stack.Object(standin.ClusterKind, v.ObjectKey)
	expect.NoError(v.T, host.Client.Get(v.T.Context(), v.ObjectKey, cluster))
	return cluster
}

func (v virtualCluster) secret(name string) *corev1.Secret {
	v.T.Helper()
	secret := &corev1.Secret{}
	expect.NoError(v.T, host.Client.Get(v.T.Context(), client.ObjectKey{Namespace: v.Namespace, Name: name}, secret))
	return secret
}

func (v virtualCluster) kubeconfig() []byte {
	v.T.Helper()
	return v.secret(v.Name + "-kubeconfig").Data["value"]
}

// settled returns a namespace's composed objects, once reconciling its XRs changes none.
func settled(t *testing.T, vcs ...virtualCluster) map[string]stack.Revision {
	t.Helper()
	var names []string
	for _, vc := range vcs {
		vc.waitK3kRests()
		names = append(names, vc.Name)
	}
	revisions, err := host.Settle(t.Context(), vcs[0].Namespace, names...)
	expect.NoError(t, err)
	return revisions
}

func composed(t *testing.T, namespace string) map[string]stack.Revision {
	t.Helper()
	revisions, err := host.Composed(t.Context(), namespace)
	expect.NoError(t, err)
	return revisions
}

// stillLive fails the test if a Service has been deleted or made anew.
func stillLive(t *testing.T, service *corev1.Service) {
	t.Helper()
	var now corev1.Service
	expect.NoError(t, host.Client.Get(t.Context(), client.ObjectKeyFromObject(service), &now))
	if now.UID != service.UID || now.DeletionTimestamp != nil {
		t.Fatalf("Service %s was deleted", service.Name)
	}
}

func classOf(service *corev1.Service) string {
	if service.Spec.LoadBalancerClass == nil {
		return ""
	}
	return *service.Spec.LoadBalancerClass
}

// addressOf returns the zero address for a Service that has none.
func addressOf(service *corev1.Service) netip.Addr {
	if len(service.Status.LoadBalancer.Ingress) == 0 {
		return netip.Addr{}
	}
	return netip.MustParseAddr(service.Status.LoadBalancer.Ingress[0].IP)
}

func urlOf(service *corev1.Service, port int) string {
	return fmt.Sprintf("https://%s:%d", addressOf(service), port)
}

func describe(services []corev1.Service) []string {
	lines := make([]string, len(services))
	for i, s := range services {
		deleted := s.DeletionTimestamp != nil
		lines[i] = fmt.Sprintf("{%s class=%q address=%s deleted=%t}", s.Name, classOf(&s), addressOf(&s), deleted)
	}
	return lines
}

// waitRefused waits until the API server refuses a request, which shows that new
// admission rules are in force.
func waitRefused(t *testing.T, message string, request func() error) {
	t.Helper()
	expect.Eventually(t, func() error {
		if err := request(); err == nil || !strings.Contains(err.Error(), message) {
			return errors.Join(fmt.Errorf("want a refusal that mentions %q", message), err)
		}
		return nil
	})
}
