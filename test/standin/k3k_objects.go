package standin

import (
	"context"
	"errors"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"
)

// ensureServerConfig writes the certificate's names to a Secret, so editing them restarts nothing.
func (k k3k) ensureServerConfig(ctx context.Context, cluster *unstructured.Unstructured, address string) error {
	names, _, _ := unstructured.NestedStringSlice(cluster.Object, "spec", "tlsSANs")
	service := serviceOf(cluster)
	names = append(names, address, service.Name, service.Name+"."+service.Namespace)
	config, err := yaml.Marshal(k3sConfig{CertificateNames: names})
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: childOf(cluster, k3sConfigSuffix)}
	return k.ensure(ctx, cluster, secret, func() { secret.Data = map[string][]byte{k3sConfigKey: config} })
}

// copyAddons copies each addon's Secret from any other namespace, under the same name.
func (k k3k) copyAddons(ctx context.Context, cluster *unstructured.Unstructured) error {
	servers, err := serversOf(cluster)
	if err != nil {
		return err
	}
	for _, addon := range servers.Addons {
		if addon.Namespace == "" || addon.Namespace == cluster.GetNamespace() {
			continue
		}
		var source corev1.Secret
		if err := k.client.Get(ctx, client.ObjectKey(addon), &source); err != nil {
			return err
		}
		copied := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.GetNamespace(), Name: addon.Name}}
		if err := k.ensure(ctx, cluster, copied, func() { copied.Data = source.Data }); err != nil {
			return err
		}
	}
	return nil
}

func (k k3k) ensureServers(ctx context.Context, cluster *unstructured.Unstructured) error {
	servers, err := serversOf(cluster)
	if err != nil {
		return err
	}
	labels := ServerLabels(cluster.GetName())
	spec := appsv1.StatefulSetSpec{
		Replicas: &servers.Count,
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: map[string]string{"settings": servers.Settings}},
			Spec:       servers.pod(),
		},
	}
	if servers.Persistence.Type == "dynamic" {
		owner := metav1.NewControllerRef(cluster, ClusterKind)
		spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data", OwnerReferences: []metav1.OwnerReference{*owner}},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				StorageClassName: servers.Persistence.StorageClassName,
				Resources: corev1.VolumeResourceRequirements{
					Requests: corev1.ResourceList{corev1.ResourceStorage: servers.Persistence.StorageRequestSize},
				},
			},
		}}
	}
	set := &appsv1.StatefulSet{ObjectMeta: childOf(cluster, "server")}
	return k.ensure(ctx, cluster, set, func() { set.Spec = spec })
}

// reissueKubeconfig writes a new admin certificate, under the authorities that a server has now.
func (k k3k) reissueKubeconfig(ctx context.Context, cluster client.Object, host string) ([]byte, error) {
	cas, err := k.askAnyServer(ctx, cluster)
	if err != nil {
		return nil, errors.Join(errNoServer, err)
	}
	kubeconfig, err := cas.adminKubeconfig("https://" + host)
	if err != nil {
		return nil, err
	}
	secret := &corev1.Secret{ObjectMeta: childOf(cluster, "kubeconfig")}
	fill := func() { secret.Data = map[string][]byte{"kubeconfig.yaml": kubeconfig} }
	return kubeconfig, k.ensure(ctx, cluster, secret, fill)
}

// askAnyServer needs only one ready server, as k3k's call through its Service does.
func (k k3k) askAnyServer(ctx context.Context, cluster client.Object) (*authorities, error) {
	var pods corev1.PodList
	ofCluster := client.MatchingLabels(ServerLabels(cluster.GetName()))
	if err := k.client.List(ctx, &pods, client.InNamespace(cluster.GetNamespace()), ofCluster); err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		if isReady(&pod) {
			return fetchAuthorities(ctx, pod.Status.PodIP)
		}
	}
	return nil, errors.New("no server pod is ready")
}

// dial calls the guest's API with k3k's own kubeconfig.
func dial(ctx context.Context, kubeconfig []byte) error {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return err
	}
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, config.Host+"/api", nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{TLSClientConfig: tlsConfig, DisableKeepAlives: true}
	rsp, err := (&http.Client{Transport: transport, Timeout: 10 * time.Second}).Do(req)
	if err != nil {
		return err
	}
	return rsp.Body.Close()
}

// ensure creates or updates an object that the Cluster controls.
func (k k3k) ensure(ctx context.Context, cluster, object client.Object, fill func()) error {
	_, err := controllerutil.CreateOrPatch(ctx, k.client, object, func() error {
		fill()
		return controllerutil.SetControllerReference(cluster, object, k.client.Scheme())
	})
	return err
}

func serviceOf(cluster client.Object) *corev1.Service {
	return &corev1.Service{ObjectMeta: childOf(cluster, "service")}
}

func childOf(cluster client.Object, suffix string) metav1.ObjectMeta {
	key := ChildKey(client.ObjectKeyFromObject(cluster), suffix)
	return metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}
}
