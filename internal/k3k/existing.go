package k3k

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// ImmutableFields returns the paths in a Cluster's spec that k3k cannot change.
func ImmutableFields() [][]string {
	return [][]string{
		{"mode"},
		{"clusterCIDR"},
		{"serviceCIDR"},
		{"clusterDNS"},
		{"persistence", "type"},
		{"persistence", "storageClassName"},
		{"persistence", "storageRequestSize"},
	}
}

// Default returns what k3k takes a field of the spec to be when it is unset, or
// nil.
func Default(path ...string) *structpb.Value {
	switch strings.Join(path, ".") {
	case "mode":
		return object.Text(v1alpha1.ModeShared)
	case "servers":
		return object.Int(1)
	case "agents":
		return object.Int(0)
	case "persistence.type":
		return object.Text(v1alpha1.PersistenceDynamic)
	case "persistence.storageRequestSize":
		return object.Text("2G")
	case "mirrorHostNodes", "sync.ingresses.enabled", "sync.ingresses.disableTLSSecretTranslation", "sync.priorityClasses.enabled", "sync.storageClasses.enabled":
		return structpb.NewBoolValue(false)
	case "customCAs.enabled", "sync.configMaps.enabled", "sync.persistentVolumeClaims.enabled", "sync.secrets.enabled", "sync.services.enabled":
		return structpb.NewBoolValue(true)
	default:
		return nil
	}
}

// KeepImmutable returns the spec with what k3k cannot change held at an
// existing Cluster's values. A differing value is a problem if the user wrote
// it, and gives way if it is only the platform's default.
func KeepImmutable(spec, written, cluster object.Object, problems *report.Problems) object.Object {
	for _, path := range ImmutableFields() {
		stored := cluster.Object("spec").Get(path...)
		asked, current := written.Get(path...), effective(cluster, path)
		if asked != nil && !same(asked, current, path) {
			problems.Add("spec."+strings.Join(path, "."), "%s differs from the Cluster's %s, which k3k cannot change; put it back, or make a new VirtualCluster", show(asked), show(current))
		}
		// A field that we stop sending is removed, so only k3k's own default can
		// be left out.
		if stored != nil && !spec.Has(path...) && proto.Equal(stored, Default(path...)) {
			continue
		}
		if asked == nil || stored != nil {
			spec = spec.With(stored, path...)
		}
	}
	return spec
}

// CheckAdoption records every value of an existing Cluster that applying the
// desired one would change, and every name that its certificate would lose.
func CheckAdoption(desired, cluster object.Object, problems *report.Problems) {
	spec := desired.Object("spec")
	checkUnchanged(spec.Without("tlsSANs"), cluster, nil, problems)

	lost := slices.DeleteFunc(cluster.Texts("spec", "tlsSANs"), func(name string) bool {
		return slices.Contains(spec.Texts("tlsSANs"), name)
	})
	if len(lost) > 0 {
		problems.Add("spec.tlsSANs", "adopting the Cluster would lose %s; list them here", report.List(lost))
	}
}

func checkUnchanged(fields, cluster object.Object, parent []string, problems *report.Problems) {
	for _, key := range fields.Keys() {
		path := append(slices.Clip(parent), key)
		asked, current := fields[key], effective(cluster, path)
		// Objects are applied key by key, except this one, which k3k's CRD makes
		// atomic. An empty nodePort or ingress is a choice in itself.
		whole := key == "tokenSecretRef" || (current == nil && len(parent) == 1 && parent[0] == "expose")
		if child := object.Of(asked); child != nil && !whole {
			checkUnchanged(child, cluster, path, problems)
		} else if !same(asked, current, path) {
			problems.Add(report.Word("spec."+strings.Join(path, ".")), "adopting the Cluster would change it from %s to %s; copy the Cluster's value here, and edit it once adopted", show(current), show(asked))
		}
	}
}

// effective returns the value that a Cluster runs with. k3k reports the
// networks that it chose in status.
func effective(cluster object.Object, path []string) *structpb.Value {
	if v := cluster.Object("spec").Get(path...); v != nil {
		return v
	}
	if field := path[0]; field == "clusterCIDR" || field == "serviceCIDR" || field == "clusterDNS" {
		return cluster.Get("status", field)
	}
	return Default(path...)
}

func same(a, b *structpb.Value, path []string) bool {
	if path[len(path)-1] == "storageRequestSize" {
		qa, okA := decode.Quantity(a)
		qb, okB := decode.Quantity(b)
		return okA && okB && qa.Equal(qb)
	}
	return proto.Equal(a, b) || (blank(a) && blank(b))
}

// blank is true of what k3k cannot tell from unset.
func blank(v *structpb.Value) bool {
	return v == nil || proto.Equal(v, object.Text("")) || (v.GetListValue() != nil && len(v.GetListValue().GetValues()) == 0)
}

// show leaves out the content of lists and objects, which may hold tokens.
func show(v *structpb.Value) string {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return report.Quote(kind.StringValue)
	case *structpb.Value_NumberValue, *structpb.Value_BoolValue:
		return fmt.Sprint(v.AsInterface())
	case *structpb.Value_ListValue:
		return fmt.Sprintf("a list of %d", len(kind.ListValue.GetValues()))
	case *structpb.Value_StructValue:
		return "an object"
	default:
		return "unset"
	}
}
