package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// podFields are the fields of a Cluster's spec that k3k puts in the servers' pod template, and
// that the stand-in only records in an annotation there.
var podFields = []string{
	"addons", "customCAs", "hostUsers", "mode", "nodeSelector", "podSecurityContext", "priorityClass",
	"runtimeClassName", "securityContext", "serverAffinity", "serverResources",
}

// keptWhenEmpty are the fields for which k3k tells an empty value from none.
var keptWhenEmpty = []string{
	"agentAffinity", "agents", "customCAs", "expose", "hostUsers", "persistence", "podSecurityContext",
	"runtimeClassName", "securityContext", "serverAffinity", "serverResources", "servers", "sync",
	"tokenSecretRef", "workerResources",
}

// resourceLists are the paths of the maps whose values are quantities.
var resourceLists = [][]string{
	{"serverLimit"},
	{"workerLimit"},
	{"serverResources", "limits"},
	{"serverResources", "requests"},
	{"workerResources", "limits"},
	{"workerResources", "requests"},
}

// typedSpec returns a Cluster's spec as it comes back out of k3k's Go types: empty
// fields are gone, persistence is there, and quantities have their canonical spelling.
func typedSpec(cluster *unstructured.Unstructured) (map[string]any, error) {
	given, _, err := unstructured.NestedMap(cluster.Object, "spec")
	if err != nil {
		return nil, err
	}
	spec := map[string]any{"persistence": map[string]any{}}
	for field, value := range given {
		if !isEmpty(value) || slices.Contains(keptWhenEmpty, field) {
			spec[field] = value
		}
	}

	quantities := [][]string{{"persistence", "storageRequestSize"}}
	for _, path := range resourceLists {
		list, _, _ := unstructured.NestedMap(spec, path...)
		for name := range list {
			quantities = append(quantities, append(slices.Clone(path), name))
		}
	}
	for _, path := range quantities {
		if err := respell(spec, path); err != nil {
			return nil, fmt.Errorf("cannot read the quantity at %v: %w", path, err)
		}
	}
	return spec, nil
}

func respell(spec map[string]any, path []string) error {
	value, found, err := unstructured.NestedFieldNoCopy(spec, path...)
	if !found {
		return err
	}
	quantity, err := resource.ParseQuantity(fmt.Sprint(value))
	if err != nil {
		return err
	}
	return unstructured.SetNestedField(spec, quantity.String(), path...)
}

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		return v.Len() == 0
	}
	return value == nil || v.IsZero()
}

// servers is what a Cluster asks of its StatefulSet.
type servers struct {
	Count       int32 `json:"servers"`
	Persistence struct {
		Type               string            `json:"type"`
		StorageClassName   *string           `json:"storageClassName"`
		StorageRequestSize resource.Quantity `json:"storageRequestSize"`
	} `json:"persistence"`

	Version string              `json:"version"`
	Args    []string            `json:"serverArgs"`
	Env     []corev1.EnvVar     `json:"serverEnvs"`
	Mounts  []secretMount       `json:"secretMounts"`
	Addons  []addon             `json:"addons"`
	Limits  corev1.ResourceList `json:"serverLimit"`

	// Settings changes when another part of k3k's pod template would.
	Settings string `json:"-"`
}

type addon struct {
	Namespace string `json:"secretNamespace"`
	Name      string `json:"secretRef"`
}

type secretMount struct {
	SecretName string `json:"secretName"`
	MountPath  string `json:"mountPath"`
	Role       string `json:"role"`
}

// pod has the image, limits, environment, arguments and Secret mounts where k3k v1.2 puts them.
func (s servers) pod() corev1.PodSpec {
	fromPod := func(name, path string) corev1.EnvVar {
		source := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}
		return corev1.EnvVar{Name: name, ValueFrom: source}
	}
	server := corev1.Container{
		Name:    "server",
		Image:   "rancher/k3s:" + cmp.Or(s.Version, hostVersion+"-k3s1"),
		Command: []string{"/bin/sh", "-c", "\nEXTRA_ARGS=\"" + strings.Join(s.Args, " ") + "\"\n"},
		Env: append(
			[]corev1.EnvVar{fromPod("POD_NAME", "metadata.name"), fromPod("POD_IP", "status.podIP")},
			s.Env...),
	}
	server.Resources.Limits = s.Limits
	var volumes []corev1.Volume
	for _, m := range s.Mounts {
		if m.SecretName == "" || m.MountPath == "" || m.Role == "agent" {
			continue
		}
		secret := &corev1.SecretProjection{LocalObjectReference: corev1.LocalObjectReference{Name: m.SecretName}}
		source := &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{Secret: secret}}}
		volumes = append(
			volumes,
			corev1.Volume{Name: m.SecretName, VolumeSource: corev1.VolumeSource{Projected: source}},
		)
		server.VolumeMounts = append(
			server.VolumeMounts,
			corev1.VolumeMount{Name: m.SecretName, MountPath: m.MountPath},
		)
	}
	return corev1.PodSpec{Containers: []corev1.Container{server}, Volumes: volumes}
}

func serversOf(cluster *unstructured.Unstructured) (servers, error) {
	spec, err := typedSpec(cluster)
	if err != nil {
		return servers{}, err
	}
	var s servers
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &s); err != nil {
		return servers{}, err
	}

	// A lone server starts with another command than one of several.
	settings := map[string]any{"alone": s.Count <= 1}
	for _, field := range podFields {
		settings[field] = spec[field]
	}
	if isEmpty(spec["podSecurityContext"]) {
		settings["podSecurityContext"] = nil // The API server gives every pod an empty one.
	}
	text, err := json.Marshal(settings)
	s.Settings = string(text)
	return s, err
}
