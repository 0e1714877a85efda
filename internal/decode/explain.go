package decode

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const (
	wantString  = "a string"
	wantInteger = "a whole number"
	wantBool    = "true or false"
	wantList    = "a list"
	wantObject  = "an object"
)

// expected says what to write for a field of some type.
func expected(t reflect.Type) string {
	if t == reflect.TypeFor[resource.Quantity]() {
		return `a quantity, such as "500m" or "2Gi"`
	}
	return map[reflect.Kind]string{
		reflect.String: wantString, reflect.Int32: wantInteger, reflect.Bool: wantBool,
		reflect.Slice: wantList, reflect.Map: wantObject, reflect.Struct: wantObject,
	}[t.Kind()]
}

// mismatch says that a value is of the wrong type, and how to fix it.
func mismatch(v any, want string) string {
	switch v := v.(type) {
	case string:
		return misplacedString(v, want)
	case float64, bool:
		if want == wantString {
			return report.Value(v) + " is not a string; put it in quotes"
		}
		return report.Value(v) + " is not valid; write " + want
	case []any:
		return "is a list; write " + want
	case nil:
		return "is empty; write " + want + " or remove it"
	default:
		return "is an object; write " + want
	}
}

func misplacedString(s, want string) string {
	_, notNumber := strconv.Atoi(strings.TrimSpace(s))
	switch {
	case want == wantList || want == wantObject:
		// Arguments and variables may hold tokens, so this one is not shown.
		return "is a string; write " + want
	case want == wantInteger && notNumber == nil, want == wantBool && (s == "true" || s == "false"):
		return fmt.Sprintf("%s is a string; remove the quotes", report.Quote(s))
	default:
		return fmt.Sprintf("%s is not valid; write %s", report.Quote(s), want)
	}
}

func (d *decoder) unknown(key string, in reflect.Type, parent *field.Path) {
	path := parent.Child(report.Word(key))
	if d.problems.Full() {
		d.problems.Add(path, "unknown field")
		return
	}
	names := fieldsOf(in).names()
	if longer := endingIn(key, names); len(longer) > 0 {
		d.problems.Add(path, "unknown field; did you mean %s?", strings.Join(longer, " or "))
	} else if home := locate(key, d.root, d.rootPath); home != nil {
		d.problems.Add(path, "unknown field here; move it to %s", home)
	} else if nearest := report.Nearest(key, names); nearest != "" {
		d.problems.Add(path, "unknown field; did you mean %s?", nearest)
	} else {
		d.problems.Add(path, "unknown field; remove it, or use one of %s", report.List(names))
	}
}

// endingIn returns the names that end in a key, as loadBalancerClass does in class.
func endingIn(key string, names []string) []string {
	const shortestEnd = 4
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(key) < shortestEnd || len(key) > len(name) || !strings.EqualFold(name[len(name)-len(key):], key)
	})
}
