package object

import "strings"

// AnnotationKey is where Crossplane writes the key of a composed resource.
const AnnotationKey = "crossplane.io/composition-resource-name"

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Text("kind") }

// Group returns the object's API group, which is empty for the core group.
func (o Object) Group() string {
	if group, _, ok := strings.Cut(o.Text("apiVersion"), "/"); ok {
		return group
	}
	return ""
}

// Name returns metadata.name.
func (o Object) Name() string { return o.Text("metadata", "name") }

// Namespace returns metadata.namespace.
func (o Object) Namespace() string { return o.Text("metadata", "namespace") }

// UID returns metadata.uid.
func (o Object) UID() string { return o.Text("metadata", "uid") }

// Label returns the value of a label.
func (o Object) Label(key string) string { return o.Text("metadata", "labels", key) }

// Annotation returns the value of an annotation.
func (o Object) Annotation(key string) string { return o.Text("metadata", "annotations", key) }

// Terminating reports whether the object is being deleted.
func (o Object) Terminating() bool { return o.Has("metadata", "deletionTimestamp") }

// Controller returns the owner reference that controls the object, if any.
func (o Object) Controller() Object {
	for _, owner := range o.List("metadata", "ownerReferences") {
		if ref := Of(owner); ref.Get("controller").GetBoolValue() {
			return ref
		}
	}
	return nil
}

// Condition returns the status condition of a type, if any.
func (o Object) Condition(conditionType string) Object {
	return o.Find("type", conditionType, "status", "conditions")
}

// Find returns the first object of the list at a path whose key has a value.
func (o Object) Find(key, value string, path ...string) Object {
	for _, item := range o.List(path...) {
		if found := Of(item); found != nil && found.Text(key) == value {
			return found
		}
	}
	return nil
}
