// Package k3k_test holds the product against the CRDs of k3k's releases. Run it with hack/e2e.sh.
package k3k_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/json"
	semver "k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// k3kSchemas returns the Cluster's schema in each release under K3K_CRDS, and
// the releases from oldest to newest.
func k3kSchemas(t *testing.T) (map[string]extv1.JSONSchemaProps, []string) {
	t.Helper()
	dir := os.Getenv("K3K_CRDS")
	files, _ := filepath.Glob(filepath.Join(dir, "v*", "k3k.io_clusters.yaml"))
	if len(files) == 0 {
		t.Fatalf("K3K_CRDS=%q holds no VERSION/k3k.io_clusters.yaml", dir)
	}
	schemas := map[string]extv1.JSONSchemaProps{}
	for _, file := range files {
		var crd extv1.CustomResourceDefinition
		readYAML(t, file, &crd)
		i := slices.IndexFunc(
			crd.Spec.Versions,
			func(v extv1.CustomResourceDefinitionVersion) bool { return crd.Spec.Group+"/"+v.Name == k3k.APIVersion },
		)
		schemas[filepath.Base(filepath.Dir(file))] = *crd.Spec.Versions[i].Schema.OpenAPIV3Schema
	}
	return schemas, slices.SortedFunc(maps.Keys(schemas), func(a, b string) int {
		order, _ := semver.MustParseSemantic(a).Compare(b)
		return order
	})
}

func readYAML(t *testing.T, file string, into any) {
	t.Helper()
	text, err := os.ReadFile(file)
	testkit.Must(t, err)
	testkit.Must(t, yaml.Unmarshal(text, into))
}

func exampleClusters(t *testing.T) map[string]map[string]any {
	t.Helper()
	files, _ := filepath.Glob("../../example/*/expected*.yaml")
	clusters := map[string]map[string]any{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		testkit.Must(t, err)
		documents, err := manifest.Parse(file, text)
		testkit.Must(t, err)
		i := slices.IndexFunc(documents, func(d manifest.Document) bool { return k3k.IsCluster(d.GroupVersionKind()) })
		clusters[file] = documents[i].Object
	}
	if len(clusters) == 0 {
		t.Fatal("found no examples")
	}
	return clusters
}

func TestExamplesFitK3ksCRDs(t *testing.T) {
	schemas, releases := k3kSchemas(t)
	for _, release := range releases {
		var props apiextensions.JSONSchemaProps
		testkit.Must(
			t,
			extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(new(schemas[release]), &props, nil),
		)
		structural, err := schema.NewStructural(&props)
		testkit.Must(t, err)
		validator, _, err := validation.NewSchemaValidator(&props)
		testkit.Must(t, err)

		for file, cluster := range exampleClusters(t) {
			testkit.Equal(
				t,
				file+": errors in "+release,
				0,
				len(validation.ValidateCustomResource(nil, cluster, validator)),
			)
			testkit.Equal(
				t,
				file+": pruned by "+release,
				nil,
				pruning.PruneWithOptions(
					cluster,
					structural,
					true,
					schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true},
				),
			)
		}
	}
}

func TestSpecHasEveryFieldOfTheNewestK3k(t *testing.T) {
	schemas, releases := k3kSchemas(t)
	var xrd struct {
		Spec extv1.CustomResourceDefinitionSpec
	}
	readYAML(t, "../../package/chart/files/definition.yaml", &xrd)
	ours := xrd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	compareSchemas(t, "spec", schemas[releases[len(releases)-1]].Properties["spec"], ours)

	for _, notK3ks := range []string{"access", "deletionPolicy", "kubeconfig", "profile", "restartedAt"} {
		delete(ours.Properties, notK3ks)
	}
	for name, field := range ours.Properties {
		i := slices.IndexFunc(
			releases,
			func(r string) bool { _, has := schemas[r].Properties["spec"].Properties[name]; return has },
		)
		if i < 0 {
			t.Errorf("spec.%s is in no release of k3k", name)
		} else if v := semver.MustParseSemantic(releases[i]); i > 0 {
			testkit.Mentions(t, field.Description, "Needs k3k v"+semver.MajorMinor(v.Major(), v.Minor()).String())
		}
	}
}

func compareSchemas(t *testing.T, path string, theirs, ours extv1.JSONSchemaProps) {
	t.Helper()
	if theirs.Type != ours.Type || (theirs.Enum != nil && !reflect.DeepEqual(theirs.Enum, ours.Enum)) {
		t.Errorf("%s: k3k has %s %s, and we have %s %s", path, theirs.Type, theirs.Enum, ours.Type, ours.Enum)
		return
	}
	if theirs.Items != nil {
		compareSchemas(t, path+"[]", *theirs.Items.Schema, *ours.Items.Schema)
	}
	opaque := ours.XPreserveUnknownFields != nil && ours.Properties == nil
	for name, field := range theirs.Properties {
		if !opaque {
			compareSchemas(t, path+"."+name, field, ours.Properties[name])
		}
	}
}

// Adoption and plans take a value that k3k would default to for no change.
func TestK3ksDefaultsAreKnown(t *testing.T) {
	schemas, releases := k3kSchemas(t)
	var walk func(s extv1.JSONSchemaProps, path []string)
	walk = func(s extv1.JSONSchemaProps, path []string) {
		if s.Default != nil && s.Type != "object" {
			ours, _ := json.Marshal(k3k.Default(path...))
			testkit.Equal(t, strings.Join(path, "."), string(s.Default.Raw), string(ours))
		}
		for name, field := range s.Properties {
			walk(field, append(slices.Clone(path), name))
		}
	}
	walk(schemas[releases[len(releases)-1]].Properties["spec"], nil)
}
