package render

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"go.yaml.in/yaml/v2"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// This file matches the output of crossplane render, which test/packaging checks.
// That takes the YAML library that Kubernetes prints with.

// Crossplane prints this for every condition, to keep its output steady.
const transitionTime = "2024-01-01T00:00:00Z"

type printer struct {
	out     *bytes.Buffer
	opts    *Options
	printed int
}

func (e *engine) print(ctx context.Context, p *printer, xr *composite) error {
	r, err := e.reconcile(ctx, xr)
	if err != nil {
		return err
	}
	objects := []object.Object{r.xr(p.opts.IncludeFullXR)}
	for _, key := range r.desiredKeys() {
		objects = append(objects, r.composed(key))
	}
	if p.opts.IncludeFunctionResults {
		objects = append(objects, r.results()...)
	}
	for _, o := range objects {
		if err := p.write(o); err != nil {
			return fmt.Errorf("cannot print its %s: %w", o.Kind(), err)
		}
	}
	return nil
}

func (p *printer) write(o object.Object) error {
	if p.opts.Format != "json" {
		text, err := yaml.Marshal(native(o.Value()))
		p.out.WriteString("---\n")
		p.out.Write(text)
		return err
	}
	if p.printed++; p.printed == 1 {
		p.out.WriteString("{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [\n    ")
	} else {
		p.out.WriteString(",\n    ")
	}
	text, err := json.MarshalIndent(native(o.Value()), "    ", "  ")
	p.out.Write(text)
	return err
}

// native is AsInterface, but keeps whole numbers from printing as 1e+06.
func native(v *structpb.Value) any {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StructValue:
		fields := make(map[string]any, len(kind.StructValue.GetFields()))
		for key, field := range kind.StructValue.GetFields() {
			fields[key] = native(field)
		}
		return fields
	case *structpb.Value_ListValue:
		items := make([]any, len(kind.ListValue.GetValues()))
		for i, item := range kind.ListValue.GetValues() {
			items[i] = native(item)
		}
		return items
	case *structpb.Value_NumberValue:
		if n := int64(kind.NumberValue); float64(n) == kind.NumberValue {
			return n
		}
	}
	return v.AsInterface()
}

func (p *printer) finish() {
	if p.printed > 0 {
		p.out.WriteString("\n  ]\n}\n")
	}
}

func (r *reconciled) xr(full bool) object.Object {
	var refs []object.Object
	for _, key := range r.desiredKeys() {
		o := r.desired(key)
		refs = append(refs, object.Object{"apiVersion": o["apiVersion"], "kind": o["kind"], "name": object.Text(o.Name())})
	}
	order := func(ref object.Object) string { return ref.Text("apiVersion") + ref.Kind() + ref.Text("name") }
	slices.SortFunc(refs, func(a, b object.Object) int { return strings.Compare(order(a), order(b)) })

	xr := object.New(r.Text("apiVersion"), r.Kind(), r.Name(), nil, nil).
		With(object.Text(r.Namespace()), "metadata", "namespace").
		With(object.List(refs, object.Object.Value), "spec", "crossplane", "resourceRefs").
		With(r.desiredStatus().With(object.List(r.conditions(), object.Object.Value), "conditions").Value(), "status")
	if full {
		return object.Merge(r.written, xr)
	}
	return xr
}

// conditions updates those that the XR has in place, and adds the rest.
func (r *reconciled) conditions() []object.Object {
	all := slices.DeleteFunc(r.Objects("status", "conditions"), func(c object.Object) bool { return c == nil })
	set := func(conditionType string, ok bool, reason, message string) object.Object {
		c := object.Object{"type": object.Text(conditionType), "status": object.Text("False"), "reason": object.Text(reason)}
		if ok {
			c.SetText("status", "True")
		}
		c.SetText("message", message)
		if i := slices.IndexFunc(all, func(c object.Object) bool { return c.Text("type") == conditionType }); i >= 0 {
			all[i] = c
		} else {
			all = append(all, c)
		}
		return c
	}

	responsive := set("Responsive", true, "WatchCircuitClosed", "")
	if generation := r.Int("metadata", "generation"); generation > 0 {
		responsive["observedGeneration"] = object.Int(generation)
	}
	for _, c := range r.rsp.GetConditions() {
		set(c.GetType(), c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE, c.GetReason(), c.GetMessage())
	}
	set("Synced", true, "ReconcileSuccess", "")
	if unready := r.unready(); len(unready) > 0 {
		set("Ready", false, "Creating", "Unready resources: "+firstFew(unready))
	} else {
		set("Ready", true, "Available", "")
	}
	for i, c := range all {
		all[i] = c.With(object.Text(transitionTime), "lastTransitionTime")
	}
	return all
}

func (r *reconciled) unready() []string {
	return slices.DeleteFunc(r.desiredKeys(), func(key string) bool {
		return r.rsp.GetDesired().GetResources()[key].GetReady() == fnv1.Ready_READY_TRUE
	})
}

func firstFew(keys []string) string {
	const few = 3
	switch {
	case len(keys) > few:
		return fmt.Sprintf("%s, and %d more", strings.Join(keys[:few], ", "), len(keys)-few)
	case len(keys) == few:
		return strings.Join(keys[:few-1], ", ") + ", and " + keys[few-1]
	default:
		return strings.Join(keys, ", ")
	}
}

// composed returns a desired resource with what Crossplane adds to it.
func (r *reconciled) composed(key string) object.Object {
	return r.own(r.desired(key)).
		With(object.Text(r.Namespace()), "metadata", "namespace").
		With(object.Text(key), "metadata", "annotations", object.AnnotationKey).
		With(object.Text(cmp.Or(r.Label(labelComposite), r.Name())), "metadata", "labels", labelComposite)
}

func (xr *composite) own(o object.Object) object.Object {
	owner := object.Object{
		"apiVersion":         xr.Get("apiVersion"),
		"kind":               xr.Get("kind"),
		"name":               object.Text(xr.Name()),
		"uid":                object.Text(xr.UID()),
		"controller":         structpb.NewBoolValue(true),
		"blockOwnerDeletion": structpb.NewBoolValue(true),
	}
	return o.With(object.List([]object.Object{owner}, object.Object.Value), "metadata", "ownerReferences")
}

// results returns the function's, among those of Crossplane's reconciler.
func (r *reconciled) results() []object.Object {
	var all []object.Object
	add := func(severity, reason, message string) {
		all = append(all, object.TextMap(map[string]string{"apiVersion": "render.crossplane.io/v1beta1", "kind": "Result", "severity": severity, "reason": reason, "message": message}))
	}
	add("Normal", "SelectComposition", "Successfully selected composition: "+r.step.composition)
	for _, result := range r.rsp.GetResults() {
		severity := "Normal"
		if result.GetSeverity() == fnv1.Severity_SEVERITY_WARNING {
			severity = "Warning"
		}
		add(severity, result.GetReason(), fmt.Sprintf("Pipeline step %q: %s", r.step.name, result.GetMessage()))
	}
	for _, key := range r.unready() {
		add("Normal", "ComposeResources", fmt.Sprintf("Composed resource %q is not yet ready", key))
	}
	return all
}
