// Package wire decodes a request several times faster than proto.Unmarshal,
// which builds each map by reflection.
//
// It reads by hand only what the function never passes on: the observed and
// required resources, of which it skips metadata.managedFields. All else,
// unknown fields included, is left to proto.Unmarshal.
package wire

import (
	"errors"
	"iter"
	"unicode/utf8"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// Field numbers, from run_function.proto.
const (
	requestObserved          = 2
	requestRequiredResources = 8
	stateComposite           = 1
	stateResources           = 2
	resourcesItems           = 1
	resourceResource         = 1
	entryKey                 = 1
	entryValue               = 2
)

var errMalformed = errors.New("the request is not valid protobuf")

// Unmarshal decodes a request. The result shares no memory with the input.
func Unmarshal(b []byte, req *fnv1.RunFunctionRequest) error {
	var d decoder
	for f := range d.fields(b) {
		switch {
		case f.is(requestObserved, protowire.BytesType):
			req.Observed = d.state(f.bytes)
		case f.is(requestRequiredResources, protowire.BytesType):
			if req.RequiredResources == nil {
				req.RequiredResources = map[string]*fnv1.Resources{}
			}
			key, value := d.entry(f.bytes)
			req.RequiredResources[key] = d.resources(value)
		default:
			d.delegate(f, req)
		}
	}
	return d.err
}

// A decoder stops at its first error.
type decoder struct {
	err error
}

type field struct {
	number   protowire.Number
	wireType protowire.Type

	// whole has the tag too. bytes is the value, without any length before it.
	whole, bytes []byte
}

func (f *field) is(number protowire.Number, wireType protowire.Type) bool {
	return f.number == number && f.wireType == wireType
}

func (d *decoder) fields(b []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(b) > 0 && d.err == nil {
			f := d.next(b)
			if b = b[len(f.whole):]; d.err != nil || !yield(f) {
				return
			}
		}
	}
}

func (d *decoder) next(b []byte) field {
	number, wireType, tagLength := protowire.ConsumeTag(b)
	if tagLength < 0 {
		d.err = errMalformed
		return field{}
	}
	var value []byte
	var length int
	if rest := b[tagLength:]; wireType == protowire.BytesType {
		value, length = protowire.ConsumeBytes(rest)
	} else if length = protowire.ConsumeFieldValue(number, wireType, rest); length >= 0 {
		value = rest[:length]
	}
	if length < 0 {
		d.err = errMalformed
		return field{}
	}
	return field{number: number, wireType: wireType, whole: b[:tagLength+length], bytes: value}
}

func (d *decoder) delegate(f field, into proto.Message) {
	d.err = proto.UnmarshalOptions{Merge: true}.Unmarshal(f.whole, into)
}

// entry reads one entry of a map with string keys.
func (d *decoder) entry(b []byte) (key string, value []byte) {
	for f := range d.fields(b) {
		if f.is(entryKey, protowire.BytesType) {
			key = d.text(f.bytes)
		} else if f.is(entryValue, protowire.BytesType) {
			value = f.bytes
		}
	}
	return key, value
}

func (d *decoder) text(b []byte) string {
	if !utf8.Valid(b) {
		d.err = errMalformed
	}
	return string(b)
}

func (d *decoder) state(b []byte) *fnv1.State {
	state := &fnv1.State{Resources: map[string]*fnv1.Resource{}}
	for f := range d.fields(b) {
		if f.is(stateComposite, protowire.BytesType) {
			state.Composite = d.resource(f.bytes)
		} else if f.is(stateResources, protowire.BytesType) {
			key, value := d.entry(f.bytes)
			state.Resources[key] = d.resource(value)
		}
	}
	return state
}

func (d *decoder) resources(b []byte) *fnv1.Resources {
	resources := &fnv1.Resources{}
	for f := range d.fields(b) {
		if f.is(resourcesItems, protowire.BytesType) {
			resources.Items = append(resources.Items, d.resource(f.bytes))
		}
	}
	return resources
}

func (d *decoder) resource(b []byte) *fnv1.Resource {
	resource := &fnv1.Resource{}
	for f := range d.fields(b) {
		if f.is(resourceResource, protowire.BytesType) {
			resource.Resource = d.object(f.bytes, 0, false)
		} else {
			d.delegate(f, resource)
		}
	}
	return resource
}
