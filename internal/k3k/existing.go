package k3k

import (
	"slices"
	"strings"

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
			problems.Add(fieldName(path), "%s differs from the Cluster's %s, which k3k cannot change; put it back, or make a new VirtualCluster", report.Value(asked), report.Value(current))
		}
		// A field that we stop sending is removed, so only k3k's own default can
		// be left out.
		if stored != nil && !spec.Has(path...) && object.Equal(stored, Default(path...)) {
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
	changes, _ := Changes(desired.With(nil, "spec", "tlsSANs"), cluster, false)
	for _, c := range changes {
		problems.Add(c.Path, "adopting the Cluster would change it from %s to %s; copy the Cluster's value here, and edit it once adopted", c.From, c.To)
	}

	lost := slices.DeleteFunc(cluster.Texts("spec", "tlsSANs"), func(name string) bool {
		return slices.Contains(spec.Texts("tlsSANs"), name)
	})
	if len(lost) > 0 {
		problems.Add("spec.tlsSANs", "adopting the Cluster would lose %s; list them here", report.List(lost))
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
	if len(path) == 2 && path[0] == "expose" && object.Of(a) != nil && object.Of(b) != nil {
		return true // Both choose this way in; its fields are compared one by one.
	}
	return object.Equal(a, b) || (blank(a) && blank(b))
}

// blank is true of what k3k cannot tell from unset.
func blank(v *structpb.Value) bool {
	return v == nil || object.Equal(v, object.Text("")) || (v.GetListValue() != nil && len(v.GetListValue().GetValues()) == 0)
}
