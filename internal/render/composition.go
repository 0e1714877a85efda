package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A step is this function's place in a Composition.
type step struct {
	name, composition string
	input             object.Object

	// place is where the Input is written, and composes the Composition's type.
	// Each is empty if there is none.
	place    string
	composes object.Object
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
		switch {
		case d.Kind() == v1alpha1.KindInput && d.Group() == v1alpha1.Group:
			found = append(found, &step{name: defaultName, composition: defaultName, input: d.Object, place: d.Place})
		case d.Kind() == "Composition":
			steps, err := r.stepsOf(d)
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
		return nil, fmt.Errorf("%s: has no step of this function; give a Composition with a step whose functionRef.name has %s in it or whose input is an Input of %s, or such an Input by itself", displayName(path), defaultName, v1alpha1.APIVersion)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%s: is a second use of this function, after %s; keep one", found[1].place, found[0].place)
	}
}

func (r *reader) stepsOf(d manifest.Document) ([]*step, error) {
	// An input under a mistyped key or at the wrong depth would mean no policy.
	var problems report.Problems
	checkKeys(d.Object, "", &problems, "apiVersion", "kind", "metadata", "spec", "status")
	checkKeys(d.Object.Object("spec"), "spec.", &problems, "compositeTypeRef", "mode", "pipeline", "writeConnectionSecretsToNamespace")

	var ours []*step
	for i, s := range d.Objects("spec", "pipeline") {
		function, path := s.Text("functionRef", "name"), report.Index("spec.pipeline", i)+"."
		if !strings.Contains(function, defaultName) && s.Object("input").Group() != v1alpha1.Group {
			_, _ = fmt.Fprintf(r.notes, "%s: skipping step %s, which runs %s\n", d.Place, report.Word(s.Text("step")), report.Word(function))
			continue
		}
		checkKeys(s, path, &problems, "step", "functionRef", "input", "credentials", "requirements")
		checkKeys(s.Object("functionRef"), path+"functionRef.", &problems, "name")
		if s.Has("input") && s.Object("input") == nil {
			problems.Add(path+"input", "is not an object; write an Input here")
		}
		ours = append(ours, &step{name: s.Text("step"), composition: d.Name(), input: s.Object("input"), place: d.Place, composes: d.Object.Object("spec", "compositeTypeRef")})
	}
	if problems.Len() > 0 {
		return nil, errors.New(problems.Message(d.Place + ": the Composition is not valid:"))
	}
	return ours, nil
}
