package main

import (
	"maps"
	"slices"
)

// valuesSchema returns the JSON Schema of the chart's values. With it Helm refuses
// a mistake that, once in the Composition, would refuse every XR.
func valuesSchema(input *schema) schema {
	text, flag, anyObject := schema{Type: "string"}, schema{Type: "boolean"}, schema{Type: "object"}
	textMap := schema{Type: "object", AdditionalProperties: &schemaOrBool{Schema: &text}}
	textList := schema{Type: "array", Items: &schemaOrArray{Schema: &text}}
	guestServices := section(map[string]schema{"allowedClasses": textList})
	guestServices.Required = nil // With no list, there is no limit.
	values := section(map[string]schema{
		"input": inputValues(input),
		"function": section(map[string]schema{
			"repository":         {Type: "string", Pattern: `^[^/]+(/[a-z0-9._-]+)+$`},
			"version":            text,
			"name":               text,
			"packagePullSecrets": textList,
			"deployment":         anyObject,
			"pod":                anyObject,
			"container":          anyObject,
		}),
		"xrd":         section(map[string]schema{"enabled": flag}),
		"composition": section(map[string]schema{"enabled": flag}),
		"tenantRoles": section(map[string]schema{"aggregate": flag}),
		"admission": section(map[string]schema{
			"allNamespaces":  flag,
			"crossplaneUser": text,
			"guestServices":  guestServices,
		}),
		"alerts": section(map[string]schema{
			"enabled":             flag,
			"labels":              textMap,
			"crossplaneNamespace": text,
			"kubeStateMetrics":    section(map[string]schema{"namespace": text, "serviceAccount": text}),
		}),
	})

	// A chart that has this one as a dependency passes these on.
	values.Properties["global"], values.Properties["enabled"] = anyObject, flag
	return values
}

// section is an object with exactly these keys. Helm drops a key that is left empty,
// default and all, which would turn a switch off unseen.
func section(keys map[string]schema) schema {
	return schema{
		Type:                 "object",
		Properties:           keys,
		Required:             slices.Sorted(maps.Keys(keys)),
		AdditionalProperties: &schemaOrBool{Allows: false},
	}
}

// inputValues is the Input without what the chart fills in.
func inputValues(input *schema) schema {
	values := plain(input)
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		delete(values.Properties, key)
	}
	return values
}
