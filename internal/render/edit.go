package render

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file does to an edited XR what the API server would, before the function sees it.

// checkEdit refuses an edit that the XRD's validation would refuse, but that the function itself does not check.
func (xr *composite) checkEdit() error {
	var problems report.Problems
	settings, path := fields.Get[fields.Map](xr.Object, "spec", "crossplane"), field.NewPath("spec", "crossplane")
	checkKeys(settings, path, &problems, "compositionRef", "compositionSelector", "compositionRevisionRef",
		"compositionRevisionSelector", "compositionUpdatePolicy", "resourceRefs")
	if policy := settings["compositionUpdatePolicy"]; policy != nil && policy != "Manual" && policy != "Automatic" {
		problems.Add(path.Child("compositionUpdatePolicy"), "%s is not valid; write Manual or Automatic",
			report.Value(policy))
	}
	xr.checkImmutable(&problems)
	if problems.Len() > 0 {
		return errors.New(problems.Message("The API server would refuse this edit:"))
	}
	return nil
}

// checkImmutable compares the immutable fields with the live XR's spec, as the XRD's validation rules do. The
// function's own check differs, because it compares them with the values that the Cluster runs with.
func (xr *composite) checkImmutable(problems *report.Problems) {
	live := model.ReadXR(xr.live)
	isRefused := live.Condition(xpv2.ConditionType(v1alpha1.ConditionSpecValid)).Status == corev1.ConditionFalse
	if !fields.Has(xr.live, "spec") || isRefused || xr.GroupVersionKind() != ourType() {
		return
	}
	for _, path := range k3k.ImmutableFields() {
		at := append([]string{"spec"}, path...)
		from, to := fields.Get[any](xr.live, at...), fields.Get[any](xr.Object, at...)
		leftToProfile := to == nil && fields.Has(xr.Object, "spec", "profile")
		if !reflect.DeepEqual(from, to) && !leftToProfile {
			problems.Add(field.NewPath("spec", path...), "is %s, and the live XR's is %s; it cannot be edited, "+
				"added or removed, so put it back, or make a new VirtualCluster", report.Value(to), report.Value(from))
		}
	}
}

// crossplaneSettings returns spec.crossplane once the file is applied. What an earlier apply
// set goes, unless the file still has it. What Crossplane or a patch set stays.
func (xr *composite) crossplaneSettings() fields.Map {
	metadata := fields.As[metav1.ObjectMeta](xr.live["metadata"])
	applied := []fields.Map{objectIn([]byte(metadata.Annotations[corev1.LastAppliedConfigAnnotation]))}
	for _, entry := range metadata.ManagedFields {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil {
			applied = append(applied, objectIn(entry.FieldsV1.Raw))
		}
	}
	settings := fields.Get[fields.Map](xr.live, "spec", "crossplane")
	for _, key := range fields.Keys(settings) {
		if slices.ContainsFunc(applied, func(m fields.Map) bool {
			return fields.Has(m, "spec", "crossplane", key) || fields.Has(m, "f:spec", "f:crossplane", "f:"+key)
		}) {
			settings = fields.Without(settings, key)
		}
	}
	return fields.Merge(settings, fields.Get[fields.Map](xr.Object, "spec", "crossplane"))
}

// objectIn returns nil for text that is no JSON object.
func objectIn(text []byte) fields.Map {
	var m fields.Map
	_ = json.Unmarshal(text, &m)
	return m
}
