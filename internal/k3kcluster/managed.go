package k3kcluster

import (
	"encoding/json"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// Crossplane applies composed resources as a field manager with this prefix.
const crossplanesManager = "apiextensions.crossplane.io/composed"

// AfterApply returns a spec with the fields that a Cluster keeps though they are not sent,
// because someone else has written them too. Only the Cluster's managedFields can tell.
func AfterApply(spec fields.Map, cluster *state.Cluster) fields.Map {
	for _, entry := range cluster.ManagedFields {
		var managed fields.Map
		isOthers := !strings.HasPrefix(entry.Manager, crossplanesManager) && entry.FieldsV1 != nil
		if !isOthers || json.Unmarshal(entry.FieldsV1.Raw, &managed) != nil {
			continue
		}
		for _, path := range k3k.Leaves(cluster.Spec, nil) {
			keys := []string{"f:spec"}
			for _, name := range path {
				keys = append(keys, "f:"+name)
			}
			if fields.Has(managed, keys...) && !fields.Has(spec, path...) {
				spec = fields.With(spec, fields.Get[any](cluster.Spec, path...), path...)
			}
		}
	}
	return spec
}
