// Package standin stands in for k3k, which needs a kubelet to run its servers.
// The controller leaves what k3k's does: a ClusterIP Service, an admin kubeconfig
// that every reconcile reissues, and a phase. APIServer plays the guest's server.
package standin

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const apiServerPort = 6443

// ClusterKind is k3k's Cluster.
var ClusterKind = schema.GroupVersionKind{Group: "k3k.io", Version: "v1beta1", Kind: "Cluster"}

// A Controller stands in for k3k's.
type Controller struct {
	client client.Client

	mu     sync.Mutex
	guests map[types.UID]*guest
}

// Start runs a Controller until ctx ends.
func Start(ctx context.Context, config *rest.Config) (*Controller, error) {
	mgr, err := manager.New(config, manager.Options{Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return nil, err
	}
	c := &Controller{guests: map[types.UID]*guest{}}
	if c.client, err = client.New(config, client.Options{}); err != nil {
		return nil, err
	}
	if err := builder.ControllerManagedBy(mgr).
		For(newCluster(), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: 8}).
		Complete(c); err != nil {
		return nil, err
	}
	go func() {
		if err := mgr.Start(ctx); err != nil {
			mgr.GetLogger().Error(err, "The k3k stand-in stopped")
		}
	}()
	return c, nil
}

// Reconcile implements reconcile.Reconciler.
func (c *Controller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	return reconcile.Result{}, client.IgnoreNotFound(c.Reissue(ctx, req.NamespacedName))
}

// Reissue reconciles a Cluster now, which gives it a new admin certificate.
func (c *Controller) Reissue(ctx context.Context, key client.ObjectKey) error {
	cluster := newCluster()
	if err := c.client.Get(ctx, key, cluster); err != nil {
		return err
	}
	if cluster.GetDeletionTimestamp() != nil {
		return nil
	}
	service, err := c.ensureService(ctx, cluster)
	if err != nil {
		return fmt.Errorf("cannot ensure the Service: %w", err)
	}
	if err := c.ensureKubeconfig(ctx, cluster, "https://"+service.Spec.ClusterIP); err != nil {
		return fmt.Errorf("cannot ensure the kubeconfig: %w", err)
	}
	return c.reportReady(ctx, cluster)
}

func (c *Controller) ensureService(ctx context.Context, cluster client.Object) (*corev1.Service, error) {
	service := &corev1.Service{ObjectMeta: childOf(cluster, "service")}
	_, err := controllerutil.CreateOrUpdate(ctx, c.client, service, func() error {
		service.Spec.Selector = serverLabels(cluster.GetName())
		service.Spec.Ports = []corev1.ServicePort{
			{Name: "k3s-server-port", Protocol: corev1.ProtocolTCP, Port: 443, TargetPort: intstr.FromInt32(apiServerPort)},
			{Name: "k3s-etcd-port", Protocol: corev1.ProtocolTCP, Port: 2379, TargetPort: intstr.FromInt32(2379)},
		}
		return nil
	})
	return service, err
}

func (c *Controller) ensureKubeconfig(ctx context.Context, cluster client.Object, server string) error {
	g, err := c.guestOf(cluster)
	if err != nil {
		return err
	}
	kubeconfig, err := g.adminKubeconfig(server)
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: childOf(cluster, "kubeconfig")}
	_, err = controllerutil.CreateOrPatch(ctx, c.client, secret, func() error {
		secret.Data = map[string][]byte{"kubeconfig.yaml": kubeconfig}
		return nil
	})
	return err
}

func (c *Controller) reportReady(ctx context.Context, cluster *unstructured.Unstructured) error {
	ready := cluster.DeepCopy()
	sans, _, _ := unstructured.NestedSlice(cluster.Object, "spec", "tlsSANs")
	ready.Object["status"] = map[string]any{
		"phase":   "Ready",
		"tlsSANs": append([]any{"127.0.0.1"}, sans...),
		"conditions": []any{map[string]any{
			"type":               "Ready",
			"status":             "True",
			"reason":             "Provisioned",
			"message":            "Cluster successfully provisioned",
			"lastTransitionTime": cluster.GetCreationTimestamp().ToUnstructured(),
		}},
	}
	return c.client.Status().Patch(ctx, ready, client.MergeFrom(cluster))
}

func (c *Controller) guestOf(cluster client.Object) (*guest, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.guests[cluster.GetUID()] == nil {
		g, err := newGuest()
		if err != nil {
			return nil, err
		}
		c.guests[cluster.GetUID()] = g
	}
	return c.guests[cluster.GetUID()], nil
}

func newCluster() *unstructured.Unstructured {
	cluster := &unstructured.Unstructured{}
	cluster.SetGroupVersionKind(ClusterKind)
	return cluster
}

func childOf(cluster client.Object, suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:       cluster.GetNamespace(),
		Name:            "k3k-" + cluster.GetName() + "-" + suffix,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(cluster, ClusterKind)},
	}
}

func serverLabels(cluster string) map[string]string {
	return map[string]string{"cluster": cluster, "role": "server"}
}
