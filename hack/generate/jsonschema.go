package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

type (
	schemaOrBool  = extv1.JSONSchemaPropsOrBool
	schemaOrArray = extv1.JSONSchemaPropsOrArray
)

// plain returns a CRD's schema without Kubernetes' additions, and as strict about keys as the function is.
func plain(crd *schema) schema {
	root := *crd.DeepCopy()
	walk(&root, "", func(s *schema, _ string) {
		if len(s.Properties) > 0 {
			s.AdditionalProperties = &schemaOrBool{Allows: false}
		}
		s.XValidations, s.XListType, s.XListMapKeys, s.XMapType = nil, nil, nil, nil
		s.XIntOrString, s.XPreserveUnknownFields, s.Format = false, nil, ""
	})
	return root
}

// manifestSchema returns the JSON Schema of a whole manifest, for editors and kubeconform.
func manifestSchema(crd *extv1.CustomResourceDefinition) schema {
	root, kind := plain(schemaOf(crd)), crd.Spec.Names.Kind
	constant := func(value string) schema {
		return schema{Type: "string", Enum: []extv1.JSON{{Raw: []byte(strconv.Quote(value))}}}
	}
	root.Properties["apiVersion"], root.Properties["kind"] = constant(v1alpha1.APIVersion), constant(kind)
	root.Required = append(root.Required, "apiVersion", "kind")

	metadata := root.Properties["metadata"]
	metadata.AdditionalProperties = nil
	root.Properties["metadata"] = metadata
	if kind == v1alpha1.KindVirtualCluster { // Crossplane adds to both.
		root.Properties["spec"].Properties["crossplane"] = schema{Type: "object"}
		root.Properties["status"] = schema{Type: "object"}
	}
	return root
}

// schemaFile is the name by which kubeconform looks a kind up.
func schemaFile(crd *extv1.CustomResourceDefinition) string {
	return strings.ToLower(crd.Spec.Names.Kind) + "_" + crd.Spec.Versions[0].Name + ".json"
}

func writeJSONSchema(file string, root schema) error {
	root.Schema, root.Description = "http://json-schema.org/draft-07/schema#", notice
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		return fmt.Errorf("cannot encode %s: %w", file, err)
	}
	return write(file, string(text)+"\n")
}
