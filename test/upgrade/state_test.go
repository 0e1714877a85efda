package upgrade

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// A state is what an upgrade must leave alone. A release may add labels,
// annotations, status fields, conditions and Secret keys, so those are not part of it.
type state struct {
	URL   string
	Ready metav1.ConditionStatus
	// Phases has each load balancer's phase, by its name.
	Phases map[string]string

	CurrentContext string
	Server         string

	Services map[types.UID]service

	ClusterUID types.UID
	// ClusterSpec lacks tlsSANs, which restart nothing.
	ClusterSpec map[string]any
	Servers     map[string]types.UID
}

type service struct {
	Name        string
	Terminating bool
	Spec        corev1.ServiceSpec
}

func (f fleet) state(name string) state {
	t, c := f.T, f.Client
	t.Helper()
	xr, err := f.GetXR(t.Context(), key(name))
	expect.NoError(t, err)
	s := state{
		URL:      xr.Status.URL,
		Ready:    xr.Condition("Ready").Status,
		Phases:   map[string]string{},
		Services: map[types.UID]service{},
	}
	for _, endpoint := range xr.Status.Endpoints {
		if endpoint.Type == "LoadBalancer" {
			s.Phases[endpoint.Name] = endpoint.Phase
		}
	}

	var secret corev1.Secret
	expect.NoError(t, c.Get(t.Context(), key(name+"-kubeconfig"), &secret))
	kubeconfig, err := clientcmd.Load(secret.Data["value"])
	expect.NoError(t, err)
	s.CurrentContext = kubeconfig.CurrentContext
	s.Server = kubeconfig.Clusters[kubeconfig.Contexts[s.CurrentContext].Cluster].Server

	var services corev1.ServiceList
	expect.NoError(t, c.List(t.Context(), &services, client.InNamespace(namespace)))
	for _, svc := range services.Items {
		if metav1.IsControlledBy(&svc, xr) {
			s.Services[svc.UID] = service{Name: svc.Name, Terminating: svc.DeletionTimestamp != nil, Spec: svc.Spec}
		}
	}

	cluster := stack.Object(standin.ClusterKind, key(name))
	expect.NoError(t, c.Get(t.Context(), key(name), cluster))
	s.ClusterUID = cluster.GetUID()
	s.ClusterSpec, _, err = unstructured.NestedMap(cluster.Object, "spec")
	expect.NoError(t, err)
	delete(s.ClusterSpec, "tlsSANs")
	s.Servers, err = f.Servers(t.Context(), key(name))
	expect.NoError(t, err)
	return s
}
