package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const loadBalancerLink = "[load balancer](#load-balancer)"

func reference(xr, input *schema) string {
	spec := xr.Properties["spec"]
	expose := spec.Properties["expose"]
	var b strings.Builder
	fmt.Fprintf(&b, "<!-- %s -->\n\n# Field reference\n\n", notice)
	b.WriteString(
		"Both kinds are in `virtualcluster.fn.crossplane.io/v1alpha1`. [VirtualCluster](virtualcluster.md) " +
			"and\nthe [platform guide](platform.md) say how the fields work together.\n",
	)
	table(&b, "VirtualCluster spec", spec, map[string]string{"expose": "[expose](#expose)"})
	table(
		&b,
		"Expose",
		expose,
		map[string]string{
			"loadBalancer":            loadBalancerLink,
			"additionalLoadBalancers": "list of " + loadBalancerLink + ", each with a `name`",
		},
	)
	table(&b, "Load balancer", expose.Properties["loadBalancer"], nil)
	table(&b, "VirtualCluster status", xr.Properties["status"], nil)
	table(&b, "Input", *input, map[string]string{
		"apiVersion": "", "kind": "", "metadata": "",
		"defaults.cluster":        "[spec](#virtualcluster-spec)",
		"defaults.loadBalancer":   loadBalancerLink,
		"profiles[].loadBalancer": loadBalancerLink + ", without `profile`",
	})
	return b.String()
}

// table lists a schema's fields. One that is described elsewhere has a link for
// its type, or is left out if the link is empty.
func table(b *strings.Builder, title string, s schema, elsewhere map[string]string) {
	fmt.Fprintf(b, "\n## %s\n\n| Field | Type | Meaning |\n|---|---|---|\n", title)
	rows(b, "", s, elsewhere)
}

func rows(b *strings.Builder, prefix string, parent schema, elsewhere map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		s, path := parent.Properties[name], prefix+name
		kind, linked := elsewhere[path]
		if !linked {
			kind = typeOf(&s)
		}
		if kind == "" {
			continue
		}
		if slices.Contains(parent.Required, name) {
			kind += ", required"
		}
		fmt.Fprintf(
			b,
			"| `%s` | %s | %s |\n",
			path,
			kind,
			strings.NewReplacer("\n", " ", "*", `\*`).Replace(s.Description),
		)
		if !linked && s.Items != nil {
			rows(b, path+"[].", *s.Items.Schema, elsewhere)
		} else if !linked {
			rows(b, path+".", s, elsewhere)
		}
	}
}

func typeOf(s *schema) string {
	switch {
	case s.XIntOrString:
		return "quantity"
	case s.Enum != nil:
		values := make([]string, len(s.Enum))
		for i, v := range s.Enum {
			values[i] = strings.ReplaceAll(string(v.Raw), `"`, "`")
		}
		return strings.Join(values, " or ")
	case s.Items != nil && s.MaxItems != nil:
		return fmt.Sprintf("list of %s, up to %d", typeOf(s.Items.Schema), *s.MaxItems)
	case s.Items != nil:
		return "list of " + typeOf(s.Items.Schema)
	case s.AdditionalProperties != nil:
		return "map of " + typeOf(s.AdditionalProperties.Schema)
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%s, %g to %g", s.Type, *s.Minimum, *s.Maximum)
	default:
		return s.Type
	}
}
