package render

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

func ourType() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.KindVirtualCluster)
}

// readXRs fills in the XRs and their type. What is wrong with one file of a folder, or with
// one XR, is a refusal, which leaves the others to be rendered.
func (in *inputs) readXRs(r *reader, opts *Options) error {
	documents, err := in.readDocuments(r, opts.XR)
	if err != nil {
		return err
	}
	in.kind = wantedType(documents, in.step.composes, !isFolder(opts.XR) && !opts.Prune)
	places := map[identity]string{}
	for _, d := range documents {
		if err := checkType(d, in.kind); err != nil {
			in.refusals = append(in.refusals, err)
			continue
		}
		if d.GroupVersionKind().GroupKind() != in.kind.GroupKind() {
			r.skip(d, "which is not a "+report.Word(in.kind.Kind)+" of "+report.Word(in.kind.Group))
			continue
		}
		if err := checkMetadata(d); err != nil {
			in.refusals = append(in.refusals, err)
			continue
		}
		admit(d.Unstructured, opts.Namespace)
		if first, twice := places[identify(d.Unstructured)]; twice {
			err := fmt.Errorf("%s: %s is also in %s; keep one, or rename it", d.Place, d, first)
			in.refusals = append(in.refusals, err)
			continue
		}
		places[identify(d.Unstructured)] = d.Place
		observed := map[string]*unstructured.Unstructured{}
		d.SetManagedFields(nil) // Only the live XR's are read, and none are printed.
		in.xrs = append(in.xrs, &composite{Document: d, written: d.Object, observed: observed})
	}
	// A folder from which the last XR has gone still has a plan.
	if len(in.xrs)+len(in.refusals) == 0 && (!opts.Prune || !isFolder(opts.XR)) {
		return explainNoXR(opts.XR, documents, in.kind)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

func (in *inputs) readDocuments(r *reader, path string) ([]manifest.Document, error) {
	if !isFolder(path) {
		return r.some(path, "a VirtualCluster")
	}
	files, err := filesUnder(path)
	var all []manifest.Document
	for _, file := range files {
		documents, err := r.file(file)
		if err != nil {
			in.refusals = append(in.refusals, err)
		}
		all = append(all, documents...)
	}
	return all, err
}

// checkType refuses what is likely to be our type, mistyped.
func checkType(d manifest.Document, want schema.GroupVersionKind) error {
	gvk := d.GroupVersionKind()
	wrongKind := gvk.Group == v1alpha1.Group && gvk.Kind != v1alpha1.KindInput && gvk != ourType()
	wrongGroup := gvk.Kind == want.Kind && gvk.Group != want.Group && strings.HasSuffix(gvk.Group, "crossplane.io")
	if wrongKind || (wrongGroup && want == ourType()) {
		return fmt.Errorf("%s: there is no kind %s in %s; write %s and %s", d.Place,
			report.Word(gvk.Kind), report.Word(d.GetAPIVersion()), v1alpha1.KindVirtualCluster, v1alpha1.APIVersion)
	}
	return nil
}

// wantedType returns the XRs' type, since a platform may define a type of its own. The Composition's
// compositeTypeRef wins. Without it, a file that holds just one custom resource is taken to hold an XR.
func wantedType(documents []manifest.Document, composes metav1.TypeMeta, mayGuess bool) schema.GroupVersionKind {
	if composes.Kind != "" {
		return composes.GroupVersionKind()
	}
	if len(documents) != 1 || !mayGuess {
		return ourType()
	}
	first := documents[0].GroupVersionKind()
	builtIn := !strings.Contains(first.Group, ".") || strings.HasSuffix(first.Group, ".k8s.io")
	if builtIn || strings.HasSuffix(first.Group, ".crossplane.io") || first.Group == k3k.Group {
		return ourType()
	}
	return first
}

func explainNoXR(path string, documents []manifest.Document, want schema.GroupVersionKind) error {
	for _, d := range documents {
		if k3k.IsCluster(d.GroupVersionKind()) {
			return fmt.Errorf("%s: is a k3k Cluster, not an XR; keep its spec, and write apiVersion %s and kind %s",
				d.Place, v1alpha1.APIVersion, v1alpha1.KindVirtualCluster)
		}
	}
	return fmt.Errorf("%s: has no %s of %s; give the XR first, and then its Composition",
		displayName(path), report.Word(want.Kind), report.Word(want.GroupVersion().String()))
}

// checkMetadata refuses metadata that an API server would refuse. The function has no such check, because in a
// cluster it never sees such an XR.
func checkMetadata(d manifest.Document) error {
	var problems report.Problems
	metadata, path := fields.Get[fields.Map](d.Object, "metadata"), field.NewPath("metadata")
	checkKeys(metadata, path, &problems, decode.Names[metav1.ObjectMeta]()...)
	checkText(metadata["name"], path.Child("name"), &problems)
	checkText(metadata["namespace"], path.Child("namespace"), &problems)
	for _, name := range []string{"labels", "annotations"} {
		entries := fields.Get[fields.Map](metadata, name)
		for _, key := range fields.Keys(entries) {
			checkText(entries[key], path.Child(name).Key(report.Word(key)), &problems)
		}
	}
	if problems.Len() > 0 {
		return errors.New(problems.Message(d.Place + ": the metadata is not valid:"))
	}
	return nil
}

func checkText(v any, path *field.Path, problems *report.Problems) {
	if _, isString := v.(string); !isString && v != nil {
		problems.Add(path, "%s is not a string; put it in quotes", report.Value(v))
	}
}

func checkKeys(m fields.Map, parent *field.Path, problems *report.Problems, known ...string) {
	for _, key := range fields.Keys(m) {
		if slices.Contains(known, key) {
			continue
		}
		if path, nearest := parent.Child(report.Word(key)), report.Nearest(key, known); nearest != "" {
			problems.Add(path, "unknown field; did you mean %s?", nearest)
		} else {
			problems.Add(path, "unknown field here; check its indentation, as the fields here are %s",
				report.List(known))
		}
	}
}
