package testkit

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
)

// An Object is JSON that a test can read and vary in one line. A field that is
// missing reads as its zero value.
type Object fields.Map

// From returns the Object in a protobuf Struct, or nil.
func From(s *structpb.Struct) Object {
	if s == nil {
		return nil
	}
	return s.AsMap()
}

// Merge returns an Object in which later layers win.
func Merge(layers ...Object) Object {
	var out fields.Map
	for _, layer := range layers {
		out = fields.Merge(out, layer)
	}
	return out
}

// Struct returns the Object as Crossplane sends it.
func (o Object) Struct() *structpb.Struct { return must(structpb.NewStruct(o)) }

// With returns a copy that has a value at a path. A nil value removes the field.
func (o Object) With(v any, path ...string) Object { return fields.With(o, fields.As[any](v), path...) }

// Without returns a copy that lacks some keys.
func (o Object) Without(keys ...string) Object { return fields.Without(o, keys...) }

// Get returns the value at a path.
func (o Object) Get(path ...string) any { return fields.Get[any](o, path...) }

// Has reports whether a path holds a value.
func (o Object) Has(path ...string) bool { return fields.Has(o, path...) }

// Object returns the object at a path.
func (o Object) Object(path ...string) Object { return fields.Get[fields.Map](o, path...) }

// Objects returns the list of objects at a path.
func (o Object) Objects(path ...string) []Object {
	var all []Object
	for _, item := range fields.Get[[]any](o, path...) {
		object, _ := item.(fields.Map)
		all = append(all, object)
	}
	return all
}

// Text returns the string at a path.
func (o Object) Text(path ...string) string { return fields.Get[string](o, path...) }

// Texts returns the list of strings at a path.
func (o Object) Texts(path ...string) []string { return fields.Strings(o.Get(path...)) }

// Int returns the number at a path.
func (o Object) Int(path ...string) int { return int(fields.Get[float64](o, path...)) }

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Text("kind") }

// Name returns metadata.name.
func (o Object) Name() string { return o.Text("metadata", "name") }

// Label returns the value of a label.
func (o Object) Label(key string) string { return o.Text("metadata", "labels", key) }

// Annotation returns the value of an annotation.
func (o Object) Annotation(key string) string { return o.Text("metadata", "annotations", key) }

// Key returns the resource key that Crossplane composed the object under.
func (o Object) Key() string { return o.Annotation(keyAnnotation) }
