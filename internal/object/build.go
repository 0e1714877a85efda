package object

import (
	"google.golang.org/protobuf/types/known/structpb"
)

// Text returns a string value.
func Text[S ~string](s S) *structpb.Value {
	return structpb.NewStringValue(string(s))
}

// Int returns a number value.
func Int(n int32) *structpb.Value {
	return structpb.NewNumberValue(float64(n))
}

// List returns a list of the values that convert makes of the items.
func List[T any](items []T, convert func(T) *structpb.Value) *structpb.Value {
	values := make([]*structpb.Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return structpb.NewListValue(&structpb.ListValue{Values: values})
}

// TextMap returns an object of strings.
func TextMap(m map[string]string) Object {
	o := make(Object, len(m))
	for key, s := range m {
		o[key] = Text(s)
	}
	return o
}

// SetText sets a key, unless the string is empty.
func (o Object) SetText(key, s string) {
	if s != "" {
		o[key] = Text(s)
	}
}

// SetTexts sets a key, unless the list is empty.
func (o Object) SetTexts(key string, list []string) {
	if len(list) > 0 {
		o[key] = List(list, Text)
	}
}

// New returns a Kubernetes object with a name, and labels and annotations if
// there are any. Crossplane sets its namespace.
func New(apiVersion, kind, name string, labels, annotations Object) Object {
	metadata := Object{"name": Text(name)}
	if len(labels) > 0 {
		metadata["labels"] = labels.Value()
	}
	if len(annotations) > 0 {
		metadata["annotations"] = annotations.Value()
	}
	return Object{"apiVersion": Text(apiVersion), "kind": Text(kind), "metadata": metadata.Value()}
}
