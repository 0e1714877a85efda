package render

import (
	"errors"
	"fmt"
	"slices"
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

	// place names the file and document that hold the Input. composes is the Composition's compositeTypeRef.
	// Each field is empty if no such document or Composition was given.
	place    string
	composes metav1.TypeMeta

	// labels are the Composition's, and so those of its next revision.
	labels map[string]string

	// earlier and later name the other steps of the pipeline that may compose or patch resources.
	earlier, later []string

	// bare is true if an Input was given without a Composition. That Input is then used whichever Composition
	// an XR names.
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
	pipeline := fields.Get[[]any](spec, "pipeline")
	ourFunctions := functionsThatAreOurs(pipeline)
	for i, item := range pipeline {
		s, _ := item.(fields.Map)
		name, input := fields.Get[string](s, "step"), fields.Get[fields.Map](s, "input")
		if !slices.Contains(ourFunctions, functionOf(s)) {
			skip(report.Word(name) + ", which runs " + report.Word(functionOf(s)))
			continue
		}
		path := field.NewPath("spec", "pipeline").Index(i)
		checkKeys(s, path, &problems, "step", "functionRef", "input", "credentials", "requirements")
		checkKeys(fields.Get[fields.Map](s, "functionRef"), path.Child("functionRef"), &problems, "name")
		if s["input"] != nil && input == nil {
			problems.Add(path.Child("input"), "is not an object; write an Input here")
		}
		ours = append(ours, &step{
			name: name, composition: d.GetName(), input: input, place: d.Place,
			composes: composes, labels: d.GetLabels(),
			earlier: composingSteps(pipeline[:i]), later: composingSteps(pipeline[i+1:]),
		})
	}
	if problems.Len() > 0 {
		return nil, errors.New(problems.Message(d.Place + ": the Composition is not valid:"))
	}
	return ours, nil
}

func functionOf(step fields.Map) string {
	return fields.Get[string](step, "functionRef", "name")
}

// functionsThatAreOurs returns the names under which a pipeline refers to this function. A platform names its
// Functions as it likes, so steps are first recognised by our Input, and by name only if no step has our Input.
func functionsThatAreOurs(pipeline []any) []string {
	for _, isOurs := range []func(step fields.Map) bool{
		func(s fields.Map) bool {
			return strings.HasPrefix(fields.Get[string](s, "input", "apiVersion"), v1alpha1.Group+"/")
		},
		func(s fields.Map) bool { return strings.HasSuffix(functionOf(s), "function-"+defaultName) },
		func(s fields.Map) bool { return strings.Contains(functionOf(s), defaultName) },
	} {
		var functions []string
		for _, item := range pipeline {
			if s, _ := item.(fields.Map); isOurs(s) {
				functions = append(functions, functionOf(s))
			}
		}
		if functions != nil {
			return functions
		}
	}
	return nil
}

// composingSteps names some steps of a pipeline. It leaves out function-auto-ready, which ends
// most pipelines and changes no object.
func composingSteps(steps []any) []string {
	var names []string
	for _, item := range steps {
		if s, _ := item.(fields.Map); !strings.HasSuffix(functionOf(s), "function-auto-ready") {
			names = append(names, report.Word(fields.Get[string](s, "step")))
		}
	}
	return names
}
