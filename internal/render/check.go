package render

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file refuses what an API server would, and so the function never sees.

func checkMetadata(d manifest.Document) error {
	var problems report.Problems
	metadata := d.Object.Object("metadata")
	checkKeys(metadata, "metadata.", &problems, decode.Names[metav1.ObjectMeta]()...)
	checkText(metadata.Get("name"), "metadata.name", &problems)
	checkText(metadata.Get("namespace"), "metadata.namespace", &problems)
	for _, field := range []string{"labels", "annotations"} {
		for _, key := range metadata.Object(field).Keys() {
			checkText(metadata.Get(field, key), report.Key("metadata."+field, key), &problems)
		}
	}
	if problems.Len() > 0 {
		return errors.New(problems.Message(d.Place + ": the metadata is not valid:"))
	}
	return nil
}

func checkText(v *structpb.Value, path string, problems *report.Problems) {
	if _, ok := v.GetKind().(*structpb.Value_StringValue); !ok && v != nil {
		problems.Add(path, "%s is not a string; put it in quotes", report.Value(v))
	}
}

func checkKeys(o object.Object, prefix string, problems *report.Problems, known ...string) {
	for _, key := range o.Keys() {
		if slices.Contains(known, key) {
			continue
		}
		if nearest := report.Nearest(key, known); nearest != "" {
			problems.Add(prefix+report.Word(key), "unknown field; did you mean %s?", nearest)
		} else {
			problems.Add(prefix+report.Word(key), "unknown field here; check its indentation, as the fields here are %s", report.List(known))
		}
	}
}
