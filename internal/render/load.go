package render

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const labelComposite = "crossplane.io/composite"

type inputs struct {
	step *step
	xrs  []*composite

	existing *store
}

// A composite is an XR and the resources observed for it, by key.
type composite struct {
	manifest.Document

	// written lacks the UID and status that were filled in.
	written  object.Object
	observed map[string]object.Object
}

func load(opts *Options, r *reader) (*inputs, error) {
	s, err := r.readStep(opts.Composition)
	if err != nil {
		return nil, err
	}
	in := &inputs{step: s, existing: newStore()}
	if in.xrs, err = r.readXRs(opts.XR, s.composes, opts.Namespace); err != nil {
		return nil, err
	}
	observed, err := r.all(opts.ObservedResources)
	if err != nil {
		return nil, err
	}
	required, err := r.all(opts.RequiredResources)
	if err != nil {
		return nil, err
	}

	namespace := opts.Namespace
	if len(in.xrs) == 1 {
		namespace = in.xrs[0].Namespace()
	}
	for _, documents := range [][]manifest.Document{required, observed} {
		for i, d := range documents {
			documents[i].Object = asStored(d.Object, namespace)
			in.existing.add(documents[i].Object)
		}
	}
	if err := in.assign(observed, r); err != nil {
		return nil, err
	}
	for _, xr := range in.xrs {
		xr.complete(in.existing.get(xr.Object))
	}
	return in, nil
}

func (r *reader) readXRs(path string, composes object.Object, namespace string) ([]*composite, error) {
	documents, err := r.some(path, "a VirtualCluster")
	if err != nil {
		return nil, err
	}
	want := wantedType(documents, composes)
	var xrs []*composite
	places := map[identity]string{}
	for _, d := range documents {
		if d.Group() == v1alpha1.Group && d.Kind() != v1alpha1.KindInput && (d.Kind() != v1alpha1.KindVirtualCluster || d.Text("apiVersion") != v1alpha1.APIVersion) {
			return nil, fmt.Errorf("%s: there is no kind %s in %s; write %s and %s", d.Place, report.Word(d.Kind()), report.Word(d.Text("apiVersion")), v1alpha1.KindVirtualCluster, v1alpha1.APIVersion)
		}
		if d.Kind() != want.Kind() || d.Group() != want.Group() {
			r.skip(d, "which is not a "+report.Word(want.Kind())+" of "+report.Word(want.Group()))
			continue
		}
		if err := checkMetadata(d); err != nil {
			return nil, err
		}
		d.Object = asStored(d.Object, namespace)
		if first, twice := places[identify(d.Object)]; twice {
			return nil, fmt.Errorf("%s: %s is also in %s; keep one, or rename it", d.Place, d, first)
		}
		places[identify(d.Object)] = d.Place
		xrs = append(xrs, &composite{Document: d, written: d.Object, observed: map[string]object.Object{}})
	}
	if len(xrs) > 0 {
		return xrs, nil
	}
	if i := slices.IndexFunc(documents, func(d manifest.Document) bool { return k3k.IsCluster(d.Object) }); i >= 0 {
		return nil, fmt.Errorf("%s: is a k3k Cluster, not an XR; keep its spec, and write apiVersion %s and kind %s", documents[i].Place, v1alpha1.APIVersion, v1alpha1.KindVirtualCluster)
	}
	return nil, fmt.Errorf("%s: has no %s of %s; give the XR first, and then its Composition", displayName(path), report.Word(want.Kind()), report.Word(want.Text("apiVersion")))
}

// wantedType returns the XRs' apiVersion and kind. A platform may define its own:
// the Composition says so, or else a file with nothing but one custom resource.
func wantedType(documents []manifest.Document, composes object.Object) object.Object {
	if composes.Kind() != "" {
		return composes
	}
	group := documents[0].Group()
	known := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".crossplane.io") || group == k3k.Group
	if len(documents) == 1 && !known {
		return documents[0].Object
	}
	return object.Object{"apiVersion": object.Text(v1alpha1.APIVersion), "kind": object.Text(v1alpha1.KindVirtualCluster)}
}

// asStored does what the API server would do to a handwritten object.
func asStored(o object.Object, namespace string) object.Object {
	if v := o.Get("metadata", "namespace"); v == nil || object.Equal(v, object.Text("")) {
		o = o.With(object.Text(namespace), "metadata", "namespace")
	}
	if plain := o.Object("stringData"); o.Kind() == "Secret" && plain != nil {
		data := o.Object("data").Without()
		for key := range plain {
			data[key] = object.Text(base64.StdEncoding.EncodeToString([]byte(plain.Text(key))))
		}
		o = o.Without("stringData").With(data.Value(), "data")
	}
	return o
}

// assign gives each observed resource to the XR that it was composed for.
func (in *inputs) assign(observed []manifest.Document, r *reader) error {
	xrs := map[[2]string]*composite{}
	for _, xr := range in.xrs {
		xrs[[2]string{xr.Namespace(), xr.Name()}] = xr
	}
	for _, d := range observed {
		owner := cmp.Or(d.Controller().Text("name"), d.Label(v1alpha1.LabelOwner), d.Label(labelComposite))
		if owner == "" && len(in.xrs) == 1 {
			owner = in.xrs[0].Name()
		}
		switch xr, key := xrs[[2]string{d.Namespace(), owner}], d.Annotation(object.AnnotationKey); {
		case d.Kind() == in.xrs[0].Kind():
			// An XR, whose status is read later.
		case key == "":
			r.skip(d, "as an observed resource, since it has no annotation "+object.AnnotationKey+"; it still counts as a required one")
		case xr == nil:
			r.skip(d, "which belongs to none of the XRs")
		case xr.observed[key] != nil:
			return fmt.Errorf("%s: %s is the second observed resource with the key %s; keep one", d.Place, d, report.Quote(key))
		default:
			xr.observed[key] = d.Object
		}
	}
	return nil
}

// complete gives an XR what a file in Git lacks: the status and UID of the live
// one if that was given, or else the UID that crossplane render would make up.
func (xr *composite) complete(live object.Object) {
	xr.Object = xr.With(cmp.Or(live.Get("status"), xr.Get("status")), "status")
	uid := cmp.Or(xr.UID(), live.UID())
	for _, key := range sortedKeys(xr.observed) {
		uid = cmp.Or(uid, xr.observed[key].Controller().Text("uid"))
	}
	if uid == "" {
		gvk := schema.FromAPIVersionAndKind(xr.Text("apiVersion"), xr.Kind())
		uid = uuid.NewSHA1(uuid.Nil, []byte(gvk.String()+"\x00"+xr.Namespace()+"\x00"+xr.Name())).String()
	}
	xr.Object = xr.With(object.Text(uid), "metadata", "uid")
}
