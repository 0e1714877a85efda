package k3k

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Changes returns what applying a desired Cluster would do to an existing one,
// and the fields for which its servers would restart. A field that is no longer
// sent is removed only from a Cluster that we have applied before.
func Changes(desired, cluster object.Object, appliedBefore bool) (changes []report.Change, restartedBy []string) {
	fields := desired.Object("spec")
	if appliedBefore {
		fields = object.Merge(cluster.Object("spec").With(nil, "expose", "loadBalancer"), fields)
	}
	for _, path := range leaves(fields, nil) {
		from, to := effective(cluster, path), desired.Object("spec").Get(path...)
		if same(from, to, path) || (to == nil && same(from, Default(path...), path)) {
			continue
		}
		show := report.Value
		if path[0] == "tlsSANs" {
			show = report.Plain
		}
		changes = append(changes, report.Change{Path: fieldName(path), From: show(from), To: show(to)})
		if restartsServers(path[0], from, to) && !slices.Contains(restartedBy, path[0]) {
			restartedBy = append(restartedBy, path[0])
		}
	}
	return changes, restartedBy
}

// leaves returns the paths of what is applied as one value. Objects are applied
// key by key, except one that k3k's CRD makes atomic. An empty nodePort or
// ingress is a choice in itself.
func leaves(fields object.Object, parent []string) [][]string {
	var paths [][]string
	for _, key := range fields.Keys() {
		path, child := append(slices.Clip(parent), key), fields.Object(key)
		if child == nil || key == "tokenSecretRef" || (len(child) == 0 && slices.Equal(parent, []string{"expose"})) {
			paths = append(paths, path)
		} else {
			paths = append(paths, leaves(child, path)...)
		}
	}
	return paths
}

func fieldName(path []string) string {
	return report.Word("spec." + strings.Join(path, "."))
}

// restartsServers reports whether an edit of a field of the Cluster's spec is
// expected to restart the server pods. A field that is new to us is.
func restartsServers(field string, from, to *structpb.Value) bool {
	switch field {
	case "servers":
		// The pods' command says whether there is more than one.
		return (from.GetNumberValue() > 1) != (to.GetNumberValue() > 1)
	case "tlsSANs", "expose", "agents", "sync", "mirrorHostNodes":
		return false
	default:
		return !strings.HasPrefix(field, "agent") && !strings.HasPrefix(field, "worker")
	}
}
