// Package decode fills API types from objects, strictly. Unlike a JSON decoder
// it goes on after a problem, so that the user hears of all of them at once.
package decode

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Bounds on every list, map and string that has no tighter one. The XRD gets
// the same.
const (
	MaxItems       = 256
	MaxStringBytes = 32 << 10
)

// Into fills a struct from an object, and records what does not fit under the
// object's path. Null means unset. Opaque fields are only checked to be
// objects: their content stays in the source.
func Into[T any](o object.Object, path string, problems *report.Problems) *T {
	out := new(T)
	d := decoder{root: reflect.TypeFor[T](), rootPath: path, problems: problems}
	d.fields(o, reflect.ValueOf(out).Elem(), path)
	return out
}

type decoder struct {
	root     reflect.Type
	rootPath string
	problems *report.Problems
}

func (d *decoder) value(v *structpb.Value, into reflect.Value, path string) bool {
	want := d.fill(v, into, path)
	if want != "" {
		d.problems.Add(path, "%s", mismatch(v, want))
	}
	return want == ""
}

// fill returns what the value should have been, or "" if it fits.
func (d *decoder) fill(v *structpb.Value, into reflect.Value, path string) string {
	switch into.Kind() {
	case reflect.Pointer:
		target := reflect.New(into.Type().Elem())
		want := d.fill(v, target.Elem(), path)
		if want == "" {
			into.Set(target)
		}
		return want
	case reflect.String:
		return d.text(v, into, path)
	case reflect.Int32:
		n, ok := object.AsInt(v)
		into.SetInt(int64(n))
		return unless(ok, wantInteger)
	case reflect.Bool:
		_, ok := v.GetKind().(*structpb.Value_BoolValue)
		into.SetBool(v.GetBoolValue())
		return unless(ok, wantBool)
	case reflect.Slice:
		return d.list(v, into, path)
	case reflect.Map:
		return d.entries(object.Of(v), into, path)
	default:
		return d.structure(v, into, path)
	}
}

func (d *decoder) text(v *structpb.Value, into reflect.Value, path string) string {
	s, ok := v.GetKind().(*structpb.Value_StringValue)
	if ok && d.within(len(s.StringValue), MaxStringBytes, "bytes", path) && d.listed(s.StringValue, into.Type(), path) {
		into.SetString(s.StringValue)
	}
	return unless(ok, wantString)
}

func (d *decoder) list(v *structpb.Value, into reflect.Value, path string) string {
	items := v.GetListValue()
	if n := len(items.GetValues()); items != nil && d.within(n, MaxItems, "items", path) {
		into.Set(reflect.MakeSlice(into.Type(), n, n))
		for i, item := range items.GetValues() {
			d.value(item, into.Index(i), report.Index(path, i))
		}
	}
	return unless(items != nil, wantList)
}

func (d *decoder) entries(o object.Object, into reflect.Value, path string) string {
	if o != nil && d.within(len(o), MaxItems, "keys", path) {
		into.Set(reflect.MakeMapWithSize(into.Type(), len(o)))
		for _, key := range o.Keys() {
			if entry := reflect.New(into.Type().Elem()).Elem(); d.value(o[key], entry, report.Key(path, key)) {
				into.SetMapIndex(reflect.ValueOf(key), entry)
			}
		}
	}
	return unless(o != nil, wantObject)
}

func (d *decoder) structure(v *structpb.Value, into reflect.Value, path string) string {
	if into.Type() == reflect.TypeFor[resource.Quantity]() {
		q, ok := Quantity(v)
		into.Set(reflect.ValueOf(q))
		return unless(ok, wantQuantity)
	}
	o := object.Of(v)
	if o != nil && hasFields(into.Type()) {
		d.fields(o, into, path)
	}
	return unless(o != nil, wantObject)
}

func (d *decoder) fields(o object.Object, into reflect.Value, path string) {
	known := fieldsOf(into.Type())
	// An unknown field is refused even if it is null.
	keys := make([]string, 0, len(o))
	for key := range o {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		if index, ok := known[key]; !ok {
			d.unknown(key, into.Type(), path)
		} else if !object.IsNull(o[key]) {
			d.value(o[key], into.FieldByIndex(index), join(path, key))
		}
	}
}

func (d *decoder) within(n, limit int, unit, path string) bool {
	if n > limit {
		d.problems.Add(path, "has %d %s; keep it to %d", n, unit, limit)
	}
	return n <= limit
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// hasFields reports whether a type is decoded field by field.
func hasFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[runtime.RawExtension]() && t != reflect.TypeFor[metav1.ObjectMeta]() && t != reflect.TypeFor[resource.Quantity]()
}

func unless(ok bool, want string) string {
	if ok {
		return ""
	}
	return want
}

// Comparing a quantity takes time and memory in step with its exponent.
var modestQuantity = regexp.MustCompile(`^[-+]?[0-9.]{1,32}([a-zA-Z]{0,2}|[eE][-+]?[0-9]{1,2})$`)

// Quantity returns a value that is a Kubernetes quantity.
func Quantity(v *structpb.Value) (resource.Quantity, bool) {
	s := v.GetStringValue()
	if n, ok := v.GetKind().(*structpb.Value_NumberValue); ok && n.NumberValue == float64(int64(n.NumberValue)) {
		s = strconv.FormatInt(int64(n.NumberValue), 10)
	}
	if !modestQuantity.MatchString(s) {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(s)
	return q, err == nil
}
