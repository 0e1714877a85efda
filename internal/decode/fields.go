package decode

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// fieldIndex maps JSON names to struct fields, inlined ones included.
type fieldIndex map[string][]int

var fieldIndexes sync.Map //nolint:gochecknoglobals // Reflection is costly, and there is one entry per API type.

func fieldsOf(t reflect.Type) fieldIndex {
	if cached, ok := fieldIndexes.Load(t); ok {
		return cached.(fieldIndex) //nolint:forcetypeassert // Nothing else is stored.
	}
	index := fieldIndex{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			index[name] = field.Index
		} else if field.Anonymous {
			for inner, at := range fieldsOf(field.Type) {
				index[inner] = slices.Concat(field.Index, at)
			}
		}
	}
	fieldIndexes.Store(t, index)
	return index
}

func (f fieldIndex) names() []string {
	return slices.Sorted(maps.Keys(f))
}

// Names returns the JSON names of a struct's fields, sorted.
func Names[T any]() []string {
	return fieldsOf(reflect.TypeFor[T]()).names()
}

// locate returns the shallowest path under a type that ends in a field name.
func locate(name string, root reflect.Type, rootPath string) string {
	type place struct {
		t    reflect.Type
		path string
	}
	for queue := []place{{root, rootPath}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		known := fieldsOf(at.t)
		if _, ok := known[name]; ok {
			return join(at.path, name)
		}
		var lists []place
		for _, key := range known.names() {
			t := at.t.FieldByIndex(known[key]).Type
			switch {
			case t.Kind() == reflect.Slice && hasFields(t.Elem()):
				lists = append(lists, place{t.Elem(), join(at.path, key) + "[]"})
			case t.Kind() == reflect.Pointer && hasFields(t.Elem()):
				queue = append(queue, place{t.Elem(), join(at.path, key)})
			}
		}
		queue = append(queue, lists...)
	}
	return ""
}
