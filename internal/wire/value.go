package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/structpb"
)

// Field numbers, from struct.proto.
const (
	structFields = 1
	listValues   = 1

	valueNull   = 1
	valueNumber = 2
	valueString = 3
	valueBool   = 4
	valueStruct = 5
	valueList   = 6
)

// As deep as proto.Unmarshal goes.
const maxDepth = protowire.DefaultRecursionLimit

var errTooDeep = errors.New("the request is nested too deeply")

func (d *decoder) object(b []byte, depth int, isMetadata bool) *structpb.Struct {
	fields := map[string]*structpb.Value{}
	for f := range d.fields(b) {
		if !f.is(structFields, protowire.BytesType) {
			continue
		}
		if key, value := d.entry(f.bytes); !isMetadata || key != "managedFields" {
			fields[key] = d.value(value, depth+1, depth == 0 && key == "metadata")
		}
	}
	return &structpb.Struct{Fields: fields}
}

func (d *decoder) list(b []byte, depth int) *structpb.ListValue {
	list := &structpb.ListValue{}
	for f := range d.fields(b) {
		if f.is(listValues, protowire.BytesType) {
			list.Values = append(list.Values, d.value(f.bytes, depth+1, false))
		}
	}
	return list
}

func (d *decoder) value(b []byte, depth int, isMetadata bool) *structpb.Value {
	if depth > maxDepth {
		d.err = errTooDeep
	}
	v := &structpb.Value{}
	for f := range d.fields(b) {
		switch {
		case f.is(valueString, protowire.BytesType):
			v.Kind = &structpb.Value_StringValue{StringValue: d.text(f.bytes)}
		case f.is(valueStruct, protowire.BytesType):
			v.Kind = &structpb.Value_StructValue{StructValue: d.object(f.bytes, depth, isMetadata)}
		case f.is(valueList, protowire.BytesType):
			v.Kind = &structpb.Value_ListValue{ListValue: d.list(f.bytes, depth)}
		case f.is(valueNumber, protowire.Fixed64Type):
			v.Kind = &structpb.Value_NumberValue{NumberValue: math.Float64frombits(binary.LittleEndian.Uint64(f.bytes))}
		case f.is(valueBool, protowire.VarintType):
			n, _ := protowire.ConsumeVarint(f.bytes)
			v.Kind = &structpb.Value_BoolValue{BoolValue: n != 0}
		case f.is(valueNull, protowire.VarintType):
			v.Kind = &structpb.Value_NullValue{}
		}
	}
	return v
}
