package standin

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// podFields are the fields of a Cluster's spec that k3k puts in the servers' pod template.
var podFields = []string{
	"addons", "customCAs", "hostUsers", "mode", "nodeSelector", "podSecurityContext", "priorityClass",
	"runtimeClassName", "secretMounts", "securityContext", "serverAffinity", "serverArgs", "serverEnvs",
	"serverLimit", "serverResources", "version",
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

	// Settings changes when k3k's pod template would.
	Settings string `json:"-"`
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
