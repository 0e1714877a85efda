package stack

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionvirtualcluster/function-virtualcluster/test/standin"
)

// WakeK3k has k3k reconcile a Cluster soon, which reissues its admin certificate.
// It annotates k3k's StatefulSet, so that the Cluster itself stays as it is.
func (s *Stack) WakeK3k(ctx context.Context, cluster client.ObjectKey) error {
	set := Object(appsv1.SchemeGroupVersion.WithKind("StatefulSet"), standin.ChildKey(cluster, "server"))
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"example.com/woken": %q}}}`, rand.Text())
	return s.Client.Patch(ctx, set, client.RawPatch(types.MergePatchType, patch))
}

// ReconcileK3k returns once k3k has finished a reconcile of a Cluster that it began after the call.
// It waits for two new certificates, since the first may be the end of an earlier reconcile.
func (s *Stack) ReconcileK3k(ctx context.Context, cluster client.ObjectKey) error {
	for range 2 {
		before, err := s.adminKubeconfig(ctx, cluster)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if err := Eventually(ctx, func() error { return s.WakeK3k(ctx, cluster) }); err != nil {
			return err
		}
		if err := Eventually(ctx, func() error {
			after, err := s.adminKubeconfig(ctx, cluster)
			if err == nil && bytes.Equal(before, after) {
				return fmt.Errorf("k3k has not reissued the kubeconfig of %s", cluster)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) adminKubeconfig(ctx context.Context, cluster client.ObjectKey) ([]byte, error) {
	var secret corev1.Secret
	err := s.Client.Get(ctx, standin.ChildKey(cluster, "kubeconfig"), &secret)
	return secret.Data["kubeconfig.yaml"], err
}

// Servers returns the UIDs of a Cluster's server pods, by name. It first waits until
// they run the Cluster's present spec, so equal results mean that none restarted.
func (s *Stack) Servers(ctx context.Context, cluster client.ObjectKey) (map[string]types.UID, error) {
	if err := s.ReconcileK3k(ctx, cluster); err != nil {
		return nil, err
	}
	var servers map[string]types.UID
	err := Eventually(ctx, func() (err error) {
		servers, err = s.rolledOutServers(ctx, cluster)
		return err
	})
	return servers, err
}

func (s *Stack) rolledOutServers(ctx context.Context, cluster client.ObjectKey) (map[string]types.UID, error) {
	var set appsv1.StatefulSet
	if err := s.Client.Get(ctx, standin.ChildKey(cluster, "server"), &set); err != nil {
		return nil, err
	}
	var pods corev1.PodList
	if err := s.listOfServers(ctx, cluster, &pods); err != nil {
		return nil, err
	}
	if set.Status.ObservedGeneration != set.Generation || len(pods.Items) != int(*set.Spec.Replicas) {
		return nil, fmt.Errorf("%s has %d pods, and is not rolled out: %+v", set.Name, len(pods.Items), set.Status)
	}
	servers := map[string]types.UID{}
	for _, pod := range pods.Items {
		current := pod.Labels[appsv1.StatefulSetRevisionLabel] == set.Status.UpdateRevision
		if !current || pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning {
			return nil, fmt.Errorf("pod %s does not run revision %s", pod.Name, set.Status.UpdateRevision)
		}
		servers[pod.Name] = pod.UID
	}
	return servers, nil
}

// SetCrashing makes a server crash in a loop, or ends that loop.
func (s *Stack) SetCrashing(ctx context.Context, cluster client.ObjectKey, ordinal int, crashing bool) error {
	key := standin.ChildKey(cluster, fmt.Sprintf("server-%d", ordinal))
	value := "null"
	if crashing {
		value = `"true"`
	}
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, standin.CrashAnnotation, value)
	pod := Object(corev1.SchemeGroupVersion.WithKind("Pod"), key)
	return s.Client.Patch(ctx, pod, client.RawPatch(types.MergePatchType, patch))
}

// VolumeClaims returns the UIDs of a Cluster's volume claims, by name. One that is being deleted is left out.
func (s *Stack) VolumeClaims(ctx context.Context, cluster client.ObjectKey) (map[string]types.UID, error) {
	var list corev1.PersistentVolumeClaimList
	if err := s.listOfServers(ctx, cluster, &list); err != nil {
		return nil, err
	}
	claims := map[string]types.UID{}
	for _, claim := range list.Items {
		if claim.DeletionTimestamp == nil {
			claims[claim.Name] = claim.UID
		}
	}
	return claims, nil
}

func (s *Stack) listOfServers(ctx context.Context, cluster client.ObjectKey, list client.ObjectList) error {
	labels := client.MatchingLabels(standin.ServerLabels(cluster.Name))
	return s.Client.List(ctx, list, client.InNamespace(cluster.Namespace), labels)
}
