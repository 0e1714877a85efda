// Command generate turns controller-gen's CRDs, read from standard input, into
// the XRD, the Input's CRD, the API reference and the JSON Schemas, under the
// folder it is given.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

const notice = "Generated from input/v1alpha1 by make generate. DO NOT EDIT."

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: controller-gen crd paths=... output:stdout | generate ROOT")
	}
	if err := generate(os.Stdin, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(from io.Reader, root string) error {
	crds := map[string]*extv1.CustomResourceDefinition{}
	for decoder := kyaml.NewYAMLToJSONDecoder(from); ; {
		crd := &extv1.CustomResourceDefinition{}
		if err := decoder.Decode(crd); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("cannot read controller-gen's output: %w", err)
		}
		crds[crd.Spec.Names.Kind] = crd
	}
	xr, input := crds[v1alpha1.KindVirtualCluster], crds[v1alpha1.KindInput]
	if xr == nil || input == nil {
		return errors.New("controller-gen's output lacks VirtualCluster or Input; see its errors above")
	}

	schemas := filepath.Join(root, "package", "schemas")
	return errors.Join(
		write(filepath.Join(root, "docs", "reference.md"), reference(schemaOf(xr), schemaOf(input))),
		writeYAML(filepath.Join(root, "package", "chart", "files", "definition.yaml"), definitionOf(xr)),
		writeYAML(filepath.Join(root, "package", "function", "input", "input.yaml"), inputCRD(input)),
		// Last, since the two above have by now loosened and bounded the schemas.
		writeJSONSchema(filepath.Join(root, "package", "chart", "values.schema.json"), valuesSchema(schemaOf(input))),
		writeJSONSchema(filepath.Join(schemas, schemaFile(xr)), manifestSchema(xr)),
		writeJSONSchema(filepath.Join(schemas, schemaFile(input)), manifestSchema(input)),
	)
}

func schemaOf(crd *extv1.CustomResourceDefinition) *schema {
	return crd.Spec.Versions[0].Schema.OpenAPIV3Schema
}

func writeYAML[T any](file string, content manifest[T]) error {
	text, err := yaml.Marshal(content)
	if err != nil {
		return fmt.Errorf("cannot encode %s: %w", file, err)
	}
	return write(file, "# "+notice+"\n"+string(text))
}

//nolint:gosec // Source files, in the folder that the developer named.
func write(file, text string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o644)
}
