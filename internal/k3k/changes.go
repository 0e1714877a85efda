package k3k

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Changes returns what applying a spec would do to an existing Cluster, and the
// fields for which its servers would restart. A field that is no longer sent is
// removed only from a Cluster that we have applied before.
func Changes(spec fields.Map, cluster *model.Cluster, appliedBefore bool) (_ []report.Change, restartedBy []string) {
	var changes []report.Change
	if from, to := RestartedAt(cluster.Spec), RestartedAt(spec); from != to && to != "" {
		// Name the field that the user edited, and not the variable that carries it.
		changes = append(changes, report.Change{Path: "restartedAt", From: report.Quote(from), To: report.Quote(to)})
		restartedBy = append(restartedBy, "restartedAt")
		cluster, spec = cluster.WithSpec(withoutRestartedAt(cluster.Spec)), withoutRestartedAt(spec)
	}
	affected := spec
	if appliedBefore {
		affected = fields.Merge(fields.With(cluster.Spec, nil, "expose", "loadBalancer"), spec)
	}
	for _, path := range leaves(affected, nil) {
		from, to := effective(cluster, path), fields.Get[any](spec, path...)
		if same(from, to, path) || (to == nil && same(from, Default(path...), path)) {
			continue
		}
		show := report.Value
		if path[0] == "tlsSANs" {
			show = report.PublicValue
		}
		changes = append(changes, report.Change{Path: fieldPath(path).String(), From: show(from), To: show(to)})
		if restartsServers(path[0], from, to, cluster) && !slices.Contains(restartedBy, path[0]) {
			restartedBy = append(restartedBy, path[0])
		}
	}
	return changes, restartedBy
}

// HasValue reports whether a Cluster already runs with what the XR asks for at a path of the spec.
func HasValue(cluster *model.Cluster, wanted *model.Blueprint, path ...string) bool {
	only := func(spec fields.Map) fields.Map {
		return fields.With(nil, fields.Get[any](usersPart(spec, wanted), path...), path...)
	}
	changes, _ := Changes(only(WithImageTag(wanted.Cluster, cluster)), cluster.WithSpec(only(cluster.Spec)), true)
	return len(changes) == 0
}

// leaves returns the paths of what is applied as one value. Objects are applied
// key by key, except tokenSecretRef, which k3k's CRD makes atomic. An empty object
// is a value too, where k3k can tell it from none.
func leaves(m fields.Map, parent []string) [][]string {
	var paths [][]string
	for _, key := range fields.Keys(m) {
		path, child := append(slices.Clip(parent), key), fields.Get[fields.Map](m, key)
		if child == nil || key == "tokenSecretRef" {
			paths = append(paths, path)
			continue
		}
		below := leaves(child, path)
		isSet := func(leaf []string) bool { return !blank(fields.Get[any](child, leaf[len(path):]...), leaf) }
		if emptyCounts(path) && !slices.ContainsFunc(below, isSet) {
			paths = append(paths, path)
		}
		paths = append(paths, below...)
	}
	return paths
}

// emptyCounts reports whether k3k tells an empty object from none. It does where its
// Go type has a pointer, as for securityContext, but not where it has a map.
func emptyCounts(path []string) bool {
	maps := []string{"nodeSelector", "serverLimit", "workerLimit", "limits", "requests", "annotations", "matchLabels"}
	meansDefaults := path[0] == "persistence" || path[0] == "sync" || slices.Equal(path, []string{"expose"})
	return !meansDefaults && !slices.Contains(maps, path[len(path)-1])
}

func fieldPath(path []string) *field.Path {
	return field.NewPath(report.Word("spec." + strings.Join(path, ".")))
}

// restartsServers reports whether an edit of a field of the Cluster's spec is
// expected to restart the server pods. An unknown field is assumed to restart them, unless it is for agents
// or workers.
func restartsServers(name string, from, to any, cluster *model.Cluster) bool {
	switch name {
	case "version":
		before, _ := from.(string)
		after, _ := to.(string)
		return ImageTag(before, cluster) != ImageTag(after, cluster)
	case "secretMounts":
		return !slices.EqualFunc(ServerMounts(from), ServerMounts(to), func(a, b fields.Map) bool {
			return reflect.DeepEqual(a, b)
		})
	case "servers":
		// k3k gives a single server another command than it gives several, so only a change between one server
		// and several restarts the pods.
		before, _ := from.(float64)
		after, _ := to.(float64)
		return (before > 1) != (after > 1)
	case "tlsSANs", "expose", "agents", "sync", "mirrorHostNodes", "tokenSecretRef":
		return false
	default:
		return !strings.HasPrefix(name, "agent") && !strings.HasPrefix(name, "worker")
	}
}

// ImageTag returns the tag that k3k runs for a spec's version. It is "" if the spec has no version
// and k3k has not reported the host's version.
func ImageTag(version string, cluster *model.Cluster) string {
	if version == "" && cluster.Status.HostVersion != "" {
		return cluster.Status.HostVersion + "-k3s1"
	}
	return version
}

// ServerMounts returns the entries of a spec's secretMounts that k3k gives to the servers.
func ServerMounts(secretMounts any) []fields.Map {
	var mounts []fields.Map
	entries, _ := secretMounts.([]any)
	for _, entry := range entries {
		mount, _ := entry.(fields.Map)
		isWhole := fields.Get[string](mount, "secretName") != "" && fields.Get[string](mount, "mountPath") != ""
		if isWhole && slices.Contains([]string{"", "all", "server"}, fields.Get[string](mount, "role")) {
			mounts = append(mounts, mount)
		}
	}
	return mounts
}

// Ephemeral reports whether a restart of its servers wipes a Cluster.
func Ephemeral(cluster *model.Cluster) bool {
	path := []string{"persistence", "type"}
	return effective(cluster, path) != Default(path...)
}

// Default returns the JSON value that k3k gives an unset field of the spec, or nil.
func Default(path ...string) any {
	return defaults[strings.Join(path, ".")]
}

//nolint:gochecknoglobals // A read-only table.
var defaults = fields.Map{
	"mode": "shared", "servers": 1.0, "agents": 0.0, "mirrorHostNodes": false, "customCAs.enabled": true,
	"persistence.type": "dynamic", "persistence.storageRequestSize": "2G",
	"sync.configMaps.enabled": true, "sync.persistentVolumeClaims.enabled": true,
	"sync.secrets.enabled": true, "sync.services.enabled": true,
	"sync.ingresses.enabled": false, "sync.ingresses.disableTLSSecretTranslation": false,
	"sync.priorityClasses.enabled": false, "sync.storageClasses.enabled": false,
}

// effective returns the value that a Cluster runs with. k3k reports the networks
// that it chose in status.
func effective(cluster *model.Cluster, path []string) any {
	if v := fields.Get[any](cluster.Spec, path...); v != nil {
		return v
	}
	status := &cluster.Status
	chosen := map[string]string{
		"clusterCIDR": status.ClusterCIDR, "serviceCIDR": status.ServiceCIDR, "clusterDNS": status.ClusterDNS,
	}
	if network := chosen[path[0]]; network != "" {
		return network
	}
	return Default(path...)
}

// same reports whether two values of a field mean the same to k3k.
func same(a, b any, path []string) bool {
	if isQuantity(path) {
		qa, okA := decode.Quantity(a)
		qb, okB := decode.Quantity(b)
		return (okA && okB && qa.Equal(qb)) || reflect.DeepEqual(a, b)
	}
	if slices.Equal(path, []string{"persistence", "type"}) && a != nil && b != nil {
		return (a == Default(path...)) == (b == Default(path...)) // To k3k, all that is not dynamic is ephemeral.
	}
	_, aIsMap := a.(fields.Map)
	_, bIsMap := b.(fields.Map)
	if aIsMap && bIsMap && path[0] != "tokenSecretRef" {
		return true // Both have the object. Its fields are compared one by one.
	}
	return reflect.DeepEqual(a, b) || (blank(a, path) && blank(b, path))
}

func isQuantity(path []string) bool {
	quantities := []string{"serverLimit", "workerLimit", "limits", "requests"}
	return path[len(path)-1] == "storageRequestSize" ||
		(len(path) > 1 && slices.Contains(quantities, path[len(path)-2]))
}

// blank is true of what k3k cannot tell from unset.
func blank(v any, path []string) bool {
	// In these fields k3k can tell an empty string from unset, because the string is a map's value or is
	// behind a pointer.
	keepEmptyText := []string{"nodeSelector", "runtimeClassName", "securityContext", "podSecurityContext"}
	list, isList := v.([]any)
	return v == nil || (v == "" && !slices.Contains(keepEmptyText, path[0])) || (isList && len(list) == 0)
}
