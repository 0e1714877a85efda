package render

import (
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A step is this function's place in a Composition.
type step struct {
	name, composition string
	input             fields.Map

	// place is where the Input is written, and composes the Composition's type.
	// Each is empty if there is none.
	place    string
	composes metav1.TypeMeta

	// labels are the Composition's, and so those of its next revision.
	labels map[string]string

	// bare is true of an Input by itself, which stands for that of any Composition.
	bare bool
}

const defaultName = "virtualcluster"

// readStep finds our step in a file with a Composition or a bare Input.
func (r *reader) readStep(path string) (*step, error) {
	if path == "" {
		return &step{name: defaultName, composition: defaultName}, nil
	}
	documents, err := r.some(path, "a Composition or an Input")
	if err != nil {
		return nil, err
	}
	var found []*step
	for _, d := range documents {
		switch gvk := d.GroupVersionKind(); {
		case gvk.Kind == v1alpha1.KindInput && gvk.Group == v1alpha1.Group:
			found = append(found, &step{
				name: defaultName, composition: defaultName, input: d.Object, place: d.Place, bare: true,
			})
		case gvk.Kind == "Composition":
			steps, err := stepsOf(d, func(step string) { r.note("%s: skipping step %s", d.Place, step) })
			if err != nil {
				return nil, err
			}
			found = append(found, steps...)
		default:
			r.skip(d, "which is neither a Composition nor this function's Input")
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%s: has no step of this function; give a Composition with a step whose "+
			"functionRef.name has %s in it or whose input is an Input of %s, or such an Input by itself",
			displayName(path), defaultName, v1alpha1.APIVersion)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%s: is a second use of this function, after %s; keep one",
			found[1].place, found[0].place)
	}
}

// stepsOf returns our steps of a Composition or a revision of one.
func stepsOf(d manifest.Document, skip func(step string)) ([]*step, error) {
	// An input under a mistyped key or at the wrong depth would mean no policy.
	var problems report.Problems
	spec := fields.Get[fields.Map](d.Object, "spec")
	checkKeys(d.Object, nil, &problems, "apiVersion", "kind", "metadata", "spec", "status")
	checkKeys(spec, field.NewPath("spec"), &problems,
		"compositeTypeRef", "mode", "pipeline", "writeConnectionSecretsToNamespace", "revision")

	var ours []*step
	composes := fields.As[metav1.TypeMeta](spec["compositeTypeRef"])
	for i, item := range fields.Get[[]any](spec, "pipeline") {
		s, _ := item.(fields.Map)
		name, function := fields.Get[string](s, "step"), fields.Get[string](s, "functionRef", "name")
		input := fields.Get[fields.Map](s, "input")
		hasOurInput := strings.HasPrefix(fields.Get[string](input, "apiVersion"), v1alpha1.Group+"/")
		if !hasOurInput && !strings.Contains(function, defaultName) {
			skip(report.Word(name) + ", which runs " + report.Word(function))
			continue
		}
		path := field.NewPath("spec", "pipeline").Index(i)
		checkKeys(s, path, &problems, "step", "functionRef", "input", "credentials", "requirements")
		checkKeys(fields.Get[fields.Map](s, "functionRef"), path.Child("functionRef"), &problems, "name")
		if s["input"] != nil && input == nil {
			problems.Add(path.Child("input"), "is not an object; write an Input here")
		}
		ours = append(ours, &step{name, d.GetName(), input, d.Place, composes, d.GetLabels(), false})
	}
	if problems.Len() > 0 {
		return nil, errors.New(problems.Message(d.Place + ": the Composition is not valid:"))
	}
	return ours, nil
}
