package report

import (
	"fmt"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"
)

// A Change is an edit of one field, with its values ready to print.
type Change struct {
	Path, From, To string
}

// Value returns a value for a message. It leaves out the content of lists and
// objects, which may hold tokens.
func Value(v *structpb.Value) string {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return Quote(kind.StringValue)
	case *structpb.Value_NumberValue:
		return strconv.FormatFloat(kind.NumberValue, 'g', 15, 64)
	case *structpb.Value_BoolValue:
		return strconv.FormatBool(kind.BoolValue)
	case *structpb.Value_ListValue:
		return fmt.Sprintf("a list of %d", len(kind.ListValue.GetValues()))
	case *structpb.Value_StructValue:
		return "an object"
	default:
		return "unset"
	}
}

// Plain is Value for a field that holds no secret. It spells out a list.
func Plain(v *structpb.Value) string {
	if list := v.GetListValue(); len(list.GetValues()) > 0 {
		return "[" + List(list.AsSlice()) + "]"
	}
	return Value(v)
}
