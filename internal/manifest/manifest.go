// Package manifest parses Kubernetes manifests as people save them, the way
// kubectl would, and refuses what is ambiguous or beyond its limits.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// The limits of one file: see docs/limits.md.
const (
	MaxBytes      = 256 << 20
	maxValues     = 6_000_000
	maxDepth      = 100
	maxAliasBytes = 32 << 20
)

// A Document is one Kubernetes object, and where it was written.
type Document struct {
	object.Object

	// Place names the file and the document, for messages.
	Place string
}

// String names the object, for messages.
func (d Document) String() string {
	if d.Name() == "" {
		return report.Word(d.Kind())
	}
	return report.Word(d.Kind()) + " " + report.Word(d.Name())
}

// Parse returns the objects in YAML or JSON, with each List opened.
func Parse(file string, text []byte) ([]Document, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: is larger than %d MiB; split it", file, MaxBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: is not text; save it as UTF-8: %w", file, err)
	}
	if countValues(text) > maxValues {
		return nil, fmt.Errorf("%s: has more than %d values; split it", file, maxValues)
	}

	next := yamlValues(text)
	if values := splitJSON(text); values != nil {
		next = jsonValues(values)
	}
	var documents []Document
	for number := 1; ; number++ {
		place := fmt.Sprintf("%s, document %d", file, number)
		v, err := next()
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		if documents, err = appendObjects(documents, v, place); err != nil {
			return nil, err
		}
	}
}

// countValues counts the marks that start a value, before a parser spends a
// hundred times their size on each.
func countValues(text []byte) int {
	n := 0
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			n++
		case '-', ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				n++
			}
		}
	}
	return n
}

func appendObjects(documents []Document, v *structpb.Value, place string) ([]Document, error) {
	o, items := object.Of(v), v.GetListValue().GetValues()
	_, hasItems := o["items"]
	switch {
	case v.GetListValue() != nil:
	case hasItems && strings.HasSuffix(o.Kind(), "List"):
		items = o.List("items")
	case o == nil:
		return nil, fmt.Errorf("%s: is not a Kubernetes object; it must have apiVersion, kind and metadata", place)
	case o.Kind() == "", o.Text("apiVersion") == "":
		return nil, fmt.Errorf("%s: lacks kind or apiVersion; add both, unindented, beside %s", place, report.List(o.Keys()))
	default:
		// The largest part of what kubectl prints, and never read.
		return append(documents, Document{Object: o.With(nil, "metadata", "managedFields"), Place: place}), nil
	}
	for i, item := range items {
		var err error
		if documents, err = appendObjects(documents, item, fmt.Sprintf("%s, item %d", place, i+1)); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// splitJSON returns nil unless the text is a run of JSON values. YAML has no
// such runs, and lacks some of JSON's escapes.
func splitJSON(text []byte) []json.RawMessage {
	if start := bytes.TrimSpace(text); len(start) == 0 || (start[0] != '{' && start[0] != '[') {
		return nil
	}
	var values []json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		values = append(values, value)
	}
}

func jsonValues(values []json.RawMessage) func() (*structpb.Value, error) {
	return func() (*structpb.Value, error) {
		if len(values) == 0 {
			return nil, io.EOF
		}
		v, text := &structpb.Value{}, values[0]
		values = values[1:]
		if err := (protojson.UnmarshalOptions{RecursionLimit: maxDepth}).Unmarshal(text, v); err != nil {
			// The library varies its prefix on purpose.
			cause := strings.TrimSpace(strings.TrimPrefix(err.Error(), "proto:"))
			return nil, fmt.Errorf("%s; JSON must be UTF-8, have each key once, and nest at most %d deep", report.Prose(cause), maxDepth)
		}
		return v, nil
	}
}
