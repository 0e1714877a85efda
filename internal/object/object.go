// Package object reads and builds Kubernetes objects in the form in which
// Crossplane sends them, so that nothing is converted that is not used.
package object

import (
	"maps"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// An Object is a JSON object. Reading is lenient: a field that is missing or of
// another type gives the zero value, and so does any field of a nil Object.
//
// Values are shared between requests and responses, so only change an Object
// that you have made or cloned.
type Object map[string]*structpb.Value

// From views a protobuf Struct as an Object.
func From(s *structpb.Struct) Object {
	return s.GetFields()
}

// Of views a value as an Object. It is nil if the value is no object.
func Of(v *structpb.Value) Object {
	s := v.GetStructValue()
	if s != nil && s.GetFields() == nil {
		return Object{}
	}
	return s.GetFields()
}

// Struct views the Object as a protobuf Struct.
func (o Object) Struct() *structpb.Struct {
	return &structpb.Struct{Fields: o}
}

// Value views the Object as a value.
func (o Object) Value() *structpb.Value {
	return structpb.NewStructValue(o.Struct())
}

// Get returns the value at a path, or nil if it is missing or null.
func (o Object) Get(path ...string) *structpb.Value {
	var v *structpb.Value
	for _, key := range path {
		v = o[key]
		o = v.GetStructValue().GetFields()
	}
	if IsNull(v) {
		return nil
	}
	return v
}

// Has reports whether a path holds a value other than null.
func (o Object) Has(path ...string) bool {
	return o.Get(path...) != nil
}

// Object returns the object at a path.
func (o Object) Object(path ...string) Object {
	return Of(o.Get(path...))
}

// Text returns the string at a path.
func (o Object) Text(path ...string) string {
	return o.Get(path...).GetStringValue()
}

// Int returns the 32-bit integer at a path.
func (o Object) Int(path ...string) int32 {
	n, _ := AsInt(o.Get(path...))
	return n
}

// List returns the list at a path.
func (o Object) List(path ...string) []*structpb.Value {
	return o.Get(path...).GetListValue().GetValues()
}

// Objects returns the list at a path, with nil for an item that is no object.
func (o Object) Objects(path ...string) []Object {
	items := o.List(path...)
	out := make([]Object, len(items))
	for i, item := range items {
		out[i] = Of(item)
	}
	return out
}

// Texts returns the strings of the list at a path.
func (o Object) Texts(path ...string) []string {
	var out []string
	for _, item := range o.List(path...) {
		if s, ok := item.GetKind().(*structpb.Value_StringValue); ok {
			out = append(out, s.StringValue)
		}
	}
	return out
}

// Keys returns the keys whose values are not null, sorted.
func (o Object) Keys() []string {
	keys := make([]string, 0, len(o))
	for key, v := range o {
		if !IsNull(v) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Without returns a shallow copy that lacks some keys.
func (o Object) Without(keys ...string) Object {
	out := make(Object, len(o))
	maps.Copy(out, o)
	for _, key := range keys {
		delete(out, key)
	}
	return out
}

// With returns a copy that has a value at a path, or lacks it if the value is
// nil. It copies only the objects on that path.
func (o Object) With(v *structpb.Value, path ...string) Object {
	if v == nil && !o.Has(path...) {
		return o
	}
	out := o.Without(path[0])
	if len(path) > 1 {
		v = o.Object(path[0]).With(v, path[1:]...).Value()
	}
	if v != nil {
		out[path[0]] = v
	}
	return out
}

// Merge returns a new object in which later layers win. Objects merge by key,
// lists go whole, and null means unset, as it does to the API server.
func Merge(layers ...Object) Object {
	out := Object{}
	for _, layer := range layers {
		for key, v := range layer {
			if child := Of(v); child != nil {
				out[key] = Merge(Of(out[key]), child).Value()
			} else if !IsNull(v) {
				out[key] = v
			}
		}
	}
	return out
}

// Equal reports whether two values are the same. Either may be nil.
func Equal(a, b *structpb.Value) bool {
	return proto.Equal(a, b)
}

// IsNull reports whether a value is missing or null.
func IsNull(v *structpb.Value) bool {
	_, null := v.GetKind().(*structpb.Value_NullValue)
	return null || v.GetKind() == nil
}

// AsInt returns a value that is a 32-bit integer.
func AsInt(v *structpb.Value) (int32, bool) {
	n, ok := v.GetKind().(*structpb.Value_NumberValue)
	if !ok || n.NumberValue != math.Trunc(n.NumberValue) || n.NumberValue > math.MaxInt32 || n.NumberValue < math.MinInt32 {
		return 0, false
	}
	return int32(n.NumberValue), true
}
