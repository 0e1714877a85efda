package k3k

import (
	"reflect"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// serverEnvs, serverArgs and secretMounts are atomic lists, which hold both the user's entries
// and ours. In this file, the parameter named entries maps the name of each such field to the items that we add.

// WithEntries returns a spec with our entries at the end of its lists.
func WithEntries(spec, entries fields.Map) fields.Map {
	for name := range entries {
		spec = fields.With(spec, slices.Concat(fields.Get[[]any](spec, name), fields.Get[[]any](entries, name)), name)
	}
	return spec
}

// WithoutEntries returns a spec whose lists lack our entries.
func WithoutEntries(spec, entries fields.Map) fields.Map {
	for name := range entries {
		isOurs := func(item any) bool {
			return slices.ContainsFunc(fields.Get[[]any](entries, name), func(ours any) bool {
				return reflect.DeepEqual(ours, item)
			})
		}
		spec = withoutItems(spec, name, isOurs)
	}
	return spec
}

// withoutItems returns a spec whose list lacks some items. A list that is left empty is removed.
func withoutItems(spec fields.Map, name string, remove func(item any) bool) fields.Map {
	rest := slices.DeleteFunc(slices.Clone(fields.Get[[]any](spec, name)), remove)
	if len(rest) == 0 {
		return fields.Without(spec, name)
	}
	return fields.With(spec, rest, name)
}

// HasUnlistedEntries reports whether sending our first entry of a list would drop entries of an
// existing spec. That is so if the wanted spec is silent on the list, as it may be after an adoption.
func HasUnlistedEntries(existing, wanted fields.Map, name string) bool {
	return !fields.Has(wanted, name) && len(fields.Get[[]any](existing, name)) > 0
}

// RestartVariable carries spec.restartedAt into the servers' pod template, because k3k has no field that restarts
// them. Its name is a stored format: see docs/stored-format.md.
const RestartVariable = "VIRTUALCLUSTER_RESTARTED_AT"

func isRestartVariable(item any) bool {
	variable, _ := item.(fields.Map)
	return variable["name"] == RestartVariable
}

// RestartedAt returns the value that a Cluster's spec was last restarted with, or "".
func RestartedAt(spec fields.Map) string {
	variables := fields.Get[[]any](spec, "serverEnvs")
	if i := slices.IndexFunc(variables, isRestartVariable); i >= 0 {
		return fields.Get[string](variables[i].(fields.Map), "value") //nolint:forcetypeassert // It has a name.
	}
	return ""
}

// WithoutRestartedAt returns a spec with only the variables that users wrote.
func WithoutRestartedAt(spec fields.Map) fields.Map {
	return withoutItems(spec, "serverEnvs", isRestartVariable)
}

// WithRestartedAt returns a spec whose last variable carries a value of spec.restartedAt, unless the value is "".
func WithRestartedAt(spec fields.Map, value string) fields.Map {
	if value == "" {
		return spec
	}
	variables := fields.Get[[]any](WithoutRestartedAt(spec), "serverEnvs")
	return fields.With(spec, append(variables, fields.Map{"name": RestartVariable, "value": value}), "serverEnvs")
}

// RestartVariables returns the entries of a spec's serverEnvs that have the name of our variable.
func RestartVariables(spec fields.Map) []any {
	isOther := func(item any) bool { return !isRestartVariable(item) }
	return slices.DeleteFunc(slices.Clone(fields.Get[[]any](spec, "serverEnvs")), isOther)
}

// UsersPart returns a Blueprint's Cluster without what the function has added to its lists.
func UsersPart(b *model.Blueprint) fields.Map {
	spec := WithoutEntries(b.Cluster, b.AddedEntries)
	if b.RestartedAt != "" {
		spec = WithoutRestartedAt(spec)
	}
	return spec
}
