package decode

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const (
	wantString   = "a string"
	wantInteger  = "a whole number"
	wantBool     = "true or false"
	wantList     = "a list"
	wantObject   = "an object"
	wantQuantity = `a quantity, such as "500m" or "2Gi"`
)

// mismatch says that a value is of the wrong type, and how to mend it.
func mismatch(v *structpb.Value, want string) string {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return misplacedString(kind.StringValue, want)
	case *structpb.Value_NumberValue, *structpb.Value_BoolValue:
		return misplacedScalar(report.Value(v), want)
	case *structpb.Value_ListValue:
		return "is a list; write " + want
	case *structpb.Value_StructValue:
		return "is an object; write " + want
	default:
		return "is empty; write " + want + " or remove it"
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

func misplacedScalar(value, want string) string {
	if want == wantString {
		return value + " is not a string; put it in quotes"
	}
	return value + " is not valid; write " + want
}

func (d *decoder) unknown(key string, in reflect.Type, path string) {
	path = join(path, report.Word(key))
	if d.problems.Full() {
		d.problems.Add(path, "unknown field")
		return
	}
	names := fieldsOf(in).names()
	if longer := endingIn(key, names); len(longer) > 0 {
		d.problems.Add(path, "unknown field; did you mean %s?", strings.Join(longer, " or "))
	} else if home := locate(key, d.root, d.rootPath); home != "" {
		d.problems.Add(path, "unknown field here; move it to %s", home)
	} else if nearest := report.Nearest(key, names); nearest != "" {
		d.problems.Add(path, "unknown field; did you mean %s?", nearest)
	} else {
		d.problems.Add(path, "unknown field; remove it, or use one of %s", report.List(names))
	}
}

// endingIn knows a name by its end, as in class for loadBalancerClass.
func endingIn(key string, names []string) []string {
	const shortestEnd = 4
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(key) < shortestEnd || len(key) > len(name) || !strings.EqualFold(name[len(name)-len(key):], key)
	})
}
