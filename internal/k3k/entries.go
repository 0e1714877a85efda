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

// UsersPart returns a spec without anything that the function has added to its lists.
func UsersPart(spec fields.Map, wanted *model.Blueprint) fields.Map {
	return WithoutEntries(WithoutRestartedAt(spec), wanted.AddedEntries)
}

// HasUnlistedEntries reports whether sending our first entry of a list would drop entries of an
// existing spec. That is so if the wanted spec is silent on the list, as it may be after an adoption.
func HasUnlistedEntries(existing, wanted fields.Map, name string) bool {
	return !fields.Has(wanted, name) && len(fields.Get[[]any](existing, name)) > 0
}

// k3k has no field that restarts the servers, so spec.restartedAt becomes an environment
// variable in their pod template. Its name is a stored format: see docs/stored-format.md.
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
