package blueprint

import (
	"maps"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A source is who wrote a value, and so who can change it.
type source int

const (
	fromXR source = iota
	fromDefaults
	fromProfile
)

// An origin is where a value was written.
type origin struct {
	path   *field.Path
	source source
}

// remedy tells a user what to do about a value that only the platform can edit.
func (o origin) remedy() string {
	return map[source]string{
		fromProfile:  " (the profile sets this: pick another, or tell the platform team)",
		fromDefaults: " (this is the platform's default: override it in the VirtualCluster)",
	}[o.source]
}

// A ref names a load balancer's field, or with a key, an entry of it.
type ref struct {
	field, key string
}

func (r ref) under(parent *field.Path) *field.Path {
	switch {
	case r.key == "":
		return parent.Child(r.field)
	case r.field == "replacement":
		return parent.Child(r.field, report.Word(r.key))
	default:
		return parent.Child(r.field).Key(report.Word(r.key))
	}
}

// A layer is one place in which a load balancer's fields are written.
type layer struct {
	origin

	value   v1alpha1.LoadBalancer
	written fields.Map
}

// refs returns every value that the layer sets. A list is one value.
func (l *layer) refs() []ref {
	var refs []ref
	for _, name := range fields.Keys(l.written) {
		entries := fields.Get[fields.Map](l.written, name)
		if entries == nil {
			refs = append(refs, ref{field: name})
		}
		for _, key := range fields.Keys(entries) {
			refs = append(refs, ref{name, key})
		}
	}
	return refs
}

// overlay merges layers, of which the later wins, and says which one each value
// came from.
func overlay(layers []layer) (*v1alpha1.LoadBalancerSettings, map[ref]origin) {
	s := &v1alpha1.LoadBalancerSettings{
		Annotations: v1alpha1.Annotations{}, Labels: v1alpha1.Labels{}, Replacement: &v1alpha1.Replacement{},
	}
	origins := map[ref]origin{}
	for _, l := range layers {
		from, written := &l.value, l.written
		take(&s.LoadBalancerClass, from.LoadBalancerClass, written["loadBalancerClass"])
		take(&s.ServerPort, from.ServerPort, written["serverPort"])
		take(&s.EtcdPort, from.EtcdPort, written["etcdPort"])
		take(&s.AdditionalPorts, from.AdditionalPorts, written["additionalPorts"])
		take(&s.Hostname, from.Hostname, written["hostname"])
		take(&s.ExternalAddress, from.ExternalAddress, written["externalAddress"])
		take(&s.LoadBalancerSourceRanges, from.LoadBalancerSourceRanges, written["loadBalancerSourceRanges"])
		take(&s.LoadBalancerIP, from.LoadBalancerIP, written["loadBalancerIP"])
		take(&s.ExternalTrafficPolicy, from.ExternalTrafficPolicy, written["externalTrafficPolicy"])
		take(&s.AllocateLoadBalancerNodePorts, from.AllocateLoadBalancerNodePorts, written[fieldNodePorts])
		take(&s.IPFamilies, from.IPFamilies, written["ipFamilies"])
		take(&s.IPFamilyPolicy, from.IPFamilyPolicy, written["ipFamilyPolicy"])
		maps.Copy(s.Annotations, from.Annotations)
		maps.Copy(s.Labels, from.Labels)
		if r := from.Replacement; r != nil {
			take(&s.Replacement.Strategy, r.Strategy, fields.Get[any](written, "replacement", "strategy"))
			take(&s.Replacement.Revision, r.Revision, fields.Get[any](written, "replacement", "revision"))
			take(&s.Replacement.WarmupPeriod, r.WarmupPeriod, fields.Get[any](written, "replacement", "warmupPeriod"))
			take(&s.Replacement.DrainPeriod, r.DrainPeriod, fields.Get[any](written, "replacement", "drainPeriod"))
		}
		for _, r := range l.refs() {
			origins[r], origins[ref{field: r.field}] = l.origin, l.origin
		}
	}
	return s, origins
}

// take sets a field if the layer wrote it, even if it wrote a zero value.
func take[T any](into *T, value T, written any) {
	if written != nil {
		*into = value
	}
}
