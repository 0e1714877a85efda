package wire_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/wire"
)

func sample() *fnv1.RunFunctionRequest {
	resource := func() *fnv1.Resource {
		return &fnv1.Resource{
			Resource:          testkit.Parse(`{managedFields: 1, metadata: {name: é, managedFields: [{}]}, spec: {"": "", metadata: {managedFields: []}, values: [null, 0, -1.5, true, false, [], {}]}}`).Struct(),
			ConnectionDetails: map[string][]byte{"a": {0xff}},
			Ready:             fnv1.Ready_READY_TRUE,
		}
	}
	req := &fnv1.RunFunctionRequest{
		Meta:              &fnv1.RequestMeta{Tag: "tag"},
		Observed:          &fnv1.State{Composite: resource(), Resources: map[string]*fnv1.Resource{"a": resource(), "": {}}},
		Desired:           &fnv1.State{Composite: resource(), Resources: map[string]*fnv1.Resource{"a": resource()}},
		Input:             resource().GetResource(),
		Context:           resource().GetResource(),
		RequiredResources: map[string]*fnv1.Resources{"found": {Items: []*fnv1.Resource{resource(), resource()}}, "missing": {}},
	}
	// A field of a later protocol, which must reach the next step.
	req.GetDesired().ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 99, protowire.VarintType), 1))
	return req
}

// roundTrip checks that a request comes back whole, less those managedFields.
func roundTrip(t *testing.T, want *fnv1.RunFunctionRequest) {
	t.Helper()
	encoded, err := proto.Marshal(want)
	testkit.Must(t, err)
	got := &fnv1.RunFunctionRequest{}
	testkit.Must(t, wire.Unmarshal(encoded, got))
	clear(encoded) // gRPC reuses it.

	read := []*fnv1.Resource{want.GetObserved().GetComposite()}
	for _, r := range want.GetObserved().GetResources() {
		read = append(read, r)
	}
	for _, r := range want.GetRequiredResources() {
		read = append(read, r.GetItems()...)
	}
	for _, r := range read {
		delete(object.From(r.GetResource()).Object("metadata"), "managedFields")
	}
	if !proto.Equal(want, got) {
		t.Errorf("want %v, got %v", want, got)
	}
}

func TestOnlyObservedManagedFieldsAreLost(t *testing.T) {
	roundTrip(t, sample())
}

func TestEveryTruncationIsJudgedAsProtobufJudgesIt(t *testing.T) {
	encoded, err := proto.Marshal(sample())
	testkit.Must(t, err)
	for n := range encoded {
		testkit.Equal(t, "refused", proto.Unmarshal(encoded[:n], &fnv1.RunFunctionRequest{}) != nil, wire.Unmarshal(encoded[:n], &fnv1.RunFunctionRequest{}) != nil)
	}
}

func TestNestingIsBounded(t *testing.T) {
	v := structpb.NewNullValue()
	for range 20_000 {
		v = structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{v}})
	}
	encoded, err := proto.Marshal(&fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: object.Object{"a": v}.Struct()}}})
	testkit.Must(t, err)
	if wire.Unmarshal(encoded, &fnv1.RunFunctionRequest{}) == nil {
		t.Error("want an error")
	}
}

func FuzzUnmarshal(f *testing.F) {
	encoded, err := proto.Marshal(sample())
	testkit.Must(f, err)
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, b []byte) {
		// Whatever is accepted can be sent on, which invalid UTF-8 could not.
		if got := (&fnv1.RunFunctionRequest{}); wire.Unmarshal(b, got) == nil {
			_, err := proto.Marshal(got)
			testkit.Must(t, err)
		}
		if want := (&fnv1.RunFunctionRequest{}); (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(b, want) == nil {
			roundTrip(t, want)
		}
	})
}
