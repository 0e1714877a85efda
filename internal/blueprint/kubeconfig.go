package blueprint

import (
	"maps"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// kubeconfig returns the labels and annotations for the Secret. For each key, the XR's value wins over the
// platform's default.
func (r *resolver) kubeconfig() model.Metadata {
	platform := ptr.Deref(r.input.value.Defaults, v1alpha1.Defaults{}).Kubeconfig
	if platform == nil && r.spec.value.Kubeconfig == nil {
		return model.Metadata{}
	}
	defaults := expandKubeconfig(platform, r.xr.Name, r.xr.Namespace)
	own := ptr.Deref(r.spec.value.Kubeconfig, v1alpha1.Kubeconfig{})
	m := model.Metadata{Labels: map[string]string{}, Annotations: map[string]string{}}
	for _, layer := range []v1alpha1.Kubeconfig{defaults, own} {
		maps.Copy(m.Annotations, layer.Annotations)
		for key, value := range layer.Labels {
			m.Labels[key] = string(value)
		}
	}
	// Check the default labels again, because a long {name} or {namespace} may have made a value too long.
	overridden := func(key string, value v1alpha1.LabelValue) bool { return m.Labels[key] != string(value) }
	maps.DeleteFunc(defaults.Labels, overridden)
	checkLabels(defaults.Labels, inputPath("defaults", "kubeconfig", "labels"), &r.verdict.Spec)
	return m
}

func expandKubeconfig(k *v1alpha1.Kubeconfig, name, namespace string) v1alpha1.Kubeconfig {
	if k == nil {
		return v1alpha1.Kubeconfig{}
	}
	return v1alpha1.Kubeconfig{
		Labels: expandValues(k.Labels, name, namespace), Annotations: expandValues(k.Annotations, name, namespace),
	}
}

func checkKubeconfig(k v1alpha1.Kubeconfig, path *field.Path, problems *report.Problems) {
	checkLabels(k.Labels, path.Child("labels"), problems)
	checkAnnotations(k.Annotations, path.Child("annotations"), problems)
	checkLength(sizeOf(k.Annotations), maxAnnotationBytes, "bytes in all", path.Child("annotations"), problems)
}
