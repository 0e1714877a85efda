package stack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// UpgradeFunction edits the Function's package, and returns once the new program serves.
func (s *Stack) UpgradeFunction(ctx context.Context, p checkout.Packages) error {
	if err := s.PushFunction(ctx, p); err != nil {
		return err
	}
	patch := fmt.Sprintf(`{"spec": {"package": %q}}`, reference(p, functionRepository))
	function := "functions.pkg.crossplane.io/" + s.Function.Name
	if _, err := s.Kubectl(ctx, nil, "patch", function, "--type", "merge", "--patch", patch); err != nil {
		return err
	}
	if err := s.Function.pull(ctx, p); err != nil {
		return err
	}
	return s.Function.Restart(ctx)
}

// UpgradeConfiguration edits the Configuration's package, and returns once its XRD is in force.
func (s *Stack) UpgradeConfiguration(ctx context.Context, p checkout.Packages) error {
	if err := s.applyConfiguration(ctx, p); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(p.Source, "package", "configuration", "definition.yaml"))
	if err != nil {
		return err
	}
	var xrd apiextensionsv1.CustomResourceDefinition // An XRD keeps its schema where a CRD does.
	if err := yaml.Unmarshal(text, &xrd); err != nil {
		return err
	}
	return Eventually(ctx, func() error {
		if err := s.revisionIsHealthy(ctx, reference(p, configurationRepository)); err != nil {
			return err
		}
		return s.crdHasFieldsOf(ctx, &xrd)
	})
}

// revisionIsHealthy returns an error until Crossplane has applied a Configuration's objects.
func (s *Stack) revisionIsHealthy(ctx context.Context, image string) error {
	query := fmt.Sprintf(`{.items[?(@.spec.image==%q)].status.conditions[?(@.type=="RevisionHealthy")]}`, image)
	text, err := s.Kubectl(ctx, nil, "get", "configurationrevisions", "--output", "jsonpath="+query)
	if err != nil {
		return err
	}
	var healthy struct{ Status string }
	if err := yaml.Unmarshal(text, &healthy); err != nil {
		return err
	}
	if healthy.Status != "True" {
		return fmt.Errorf("the revision of %s is not healthy: %s", image, text)
	}
	return nil
}

func (s *Stack) crdHasFieldsOf(ctx context.Context, xrd *apiextensionsv1.CustomResourceDefinition) error {
	text, err := s.Kubectl(ctx, nil, "get", "customresourcedefinition/"+xrd.Name, "--output", "json")
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return err
	}
	return hasFields("", crd.Spec.Versions[0].Schema.OpenAPIV3Schema, xrd.Spec.Versions[0].Schema.OpenAPIV3Schema)
}

func hasFields(path string, have, want *apiextensionsv1.JSONSchemaProps) error {
	if want.Items != nil && have.Items != nil {
		return hasFields(path, have.Items.Schema, want.Items.Schema)
	}
	for name, wanted := range want.Properties {
		found, ok := have.Properties[name]
		if !ok {
			return fmt.Errorf("the CRD lacks %s.%s", path, name)
		}
		if err := hasFields(path+"."+name, &found, &wanted); err != nil {
			return err
		}
	}
	return nil
}
