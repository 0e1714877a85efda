package standin

import (
	"context"
	"errors"
	"net"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const servicePort = 443

// exposure is what a Cluster asks of its Service and its Ingress.
type exposure struct {
	Names  []string `json:"tlsSANs"`
	Expose struct {
		NodePort *struct {
			ServerPort int32 `json:"serverPort"`
		} `json:"nodePort"`
		Ingress *struct {
			Class       *string           `json:"ingressClassName"`
			Annotations map[string]string `json:"annotations"`
		} `json:"ingress"`
	} `json:"expose"`
}

func exposureOf(cluster *unstructured.Unstructured) (exposure, error) {
	var e exposure
	spec, _, err := unstructured.NestedMap(cluster.Object, "spec")
	if err != nil {
		return e, err
	}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &e)
	return e, err
}

// ensureService returns the address of k3k's own Service.
func (k k3k) ensureService(ctx context.Context, cluster *unstructured.Unstructured) (string, error) {
	asked, err := exposureOf(cluster)
	if err != nil {
		return "", err
	}
	service := serviceOf(cluster)
	err = k.ensure(ctx, cluster, service, func() {
		service.Spec.Type, service.Spec.Selector = corev1.ServiceTypeClusterIP, ServerLabels(cluster.GetName())
		service.Spec.Ports = []corev1.ServicePort{
			tcpPort("k3s-server-port", servicePort, apiServerPort),
			tcpPort("k3s-etcd-port", etcdPort, etcdPort),
		}
		if nodePort := asked.Expose.NodePort; nodePort != nil {
			service.Spec.Type, service.Spec.Ports[0].NodePort = corev1.ServiceTypeNodePort, nodePort.ServerPort
		}
	})
	return service.Spec.ClusterIP, err
}

// ensureIngress makes a rule of each DNS name, as k3k v1.2 does. It returns the first rule's host, if any.
func (k k3k) ensureIngress(ctx context.Context, cluster *unstructured.Unstructured) (string, error) {
	asked, err := exposureOf(cluster)
	if err != nil {
		return "", err
	}
	ingress := &networkingv1.Ingress{ObjectMeta: childOf(cluster, "ingress")}
	if asked.Expose.Ingress == nil {
		return "", client.IgnoreNotFound(k.client.Delete(ctx, ingress))
	}
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
		Name: serviceOf(cluster).Name, Port: networkingv1.ServiceBackendPort{Number: servicePort},
	}}
	everything := networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
		Paths: []networkingv1.HTTPIngressPath{
			{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: backend},
		},
	}}
	spec := networkingv1.IngressSpec{IngressClassName: asked.Expose.Ingress.Class}
	for _, name := range asked.Names {
		if net.ParseIP(name) == nil {
			spec.Rules = append(spec.Rules, networkingv1.IngressRule{Host: name, IngressRuleValue: everything})
		}
	}
	if len(spec.Rules) == 0 {
		return "", errors.New("tlsSANs has no DNS name")
	}
	return spec.Rules[0].Host, k.ensure(ctx, cluster, ingress, func() {
		ingress.Annotations, ingress.Spec = asked.Expose.Ingress.Annotations, spec
	})
}

func tcpPort(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name:       name,
		Protocol:   corev1.ProtocolTCP,
		Port:       port,
		TargetPort: intstr.FromInt32(target),
	}
}
