package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// A layer is one place in which a load balancer's fields are written.
type layer struct {
	path   string
	fields object.Object

	// user is true of the XR's layers, and false of the Input's.
	user bool
}

// A loadBalancer is a resolved one that knows where each value came from.
type loadBalancer struct {
	endpoint.LoadBalancer

	// own is the XR's entry for it. The layers include it, and the later wins.
	own     layer
	layers  []layer
	profile string
}

func (r *resolver) loadBalancers() []*loadBalancer {
	var balancers []*loadBalancer
	if fields := r.written.Object("expose", "loadBalancer"); fields != nil {
		balancers = append(balancers, r.loadBalancer(v1alpha1.EndpointDefault, "spec.expose.loadBalancer", fields))
	}
	first := len(balancers)
	additional := r.written.Objects("expose", "additionalLoadBalancers")
	for i, fields := range additional[:min(len(additional), maxAdditionalLoadBalancers)] {
		if fields != nil {
			balancers = append(balancers, r.loadBalancer(fields.Text("name"), report.Index("spec.expose.additionalLoadBalancers", i), fields.Without("name")))
		}
	}
	slices.SortStableFunc(balancers[first:], func(a, b *loadBalancer) int { return strings.Compare(a.Name, b.Name) })
	r.warnOfSharedHostnames(balancers)
	return balancers
}

func (r *resolver) loadBalancer(name, path string, fields object.Object) *loadBalancer {
	defaults := r.Input.Object("defaults", "loadBalancer")
	lb := &loadBalancer{own: layer{path: path, fields: withoutBlanks(fields), user: true}}
	lb.profile = cmp.Or(lb.own.fields.Text("profile"), defaults.Text("profile"))
	lb.layers = []layer{
		{path: pathDefaults + ".cluster.expose", fields: annotationsOf(r.Input.Object("defaults", "cluster", "expose"))},
		{path: pathDefaults + ".loadBalancer", fields: r.expandHostname(defaults)},
		{path: "spec.expose", fields: annotationsOf(r.written.Object("expose")), user: true},
		lb.own,
	}
	if lb.profile != "" {
		r.applyProfile(lb)
	}

	var problems report.Problems
	lb.LoadBalancer = resolve(name, decode.Into[v1alpha1.LoadBalancer](merge(lb.layers), path, &problems))
	if r.verdict.Spec.Len() == 0 {
		// Each layer has been decoded by itself, so these come of their sum.
		r.verdict.Spec.Append(problems)
	}
	r.checkCombination(lb)
	return lb
}

// withoutBlanks lets an empty string mean unset, as templates often leave one.
func withoutBlanks(fields object.Object) object.Object {
	for _, key := range []string{"profile", "loadBalancerClass", "hostname", "loadBalancerIP"} {
		if trim(fields.Text(key)) == "" {
			fields = fields.With(nil, key)
		}
	}
	return fields
}

func annotationsOf(expose object.Object) object.Object {
	return object.Object(nil).With(expose.Get("annotations"), "annotations")
}

func (r *resolver) expandHostname(fields object.Object) object.Object {
	if hostname := fields.Text("hostname"); hostname != "" {
		return fields.With(object.Text(r.placeholders(hostname)), "hostname")
	}
	return fields
}

func merge(layers []layer) object.Object {
	fields := make([]object.Object, len(layers))
	for i, l := range layers {
		fields[i] = l.fields
	}
	return object.Merge(fields...)
}

// applyProfile adds the last layer, and refuses what the XR sets of it.
func (r *resolver) applyProfile(lb *loadBalancer) {
	names := r.profileNames()
	i := slices.Index(names, lb.profile)
	if i < 0 {
		r.verdict.Spec.Add(lb.own.path+".profile", "%s is not a profile of this platform; the profiles are: %s", report.Quote(lb.profile), report.List(names))
		return
	}
	fixed := r.expandHostname(r.Input.Objects("profiles")[i].Object("loadBalancer"))
	refuse := func(path string) {
		r.verdict.Spec.Add(path, "is fixed by profile %s; remove it here, or pick another profile", report.Quote(lb.profile))
	}
	for _, l := range lb.userLayers() {
		for _, field := range l.fields.Keys() {
			if entries := fixed.Object(field); entries == nil && fixed.Has(field) {
				refuse(fieldPath(l.path, field, ""))
			}
			for _, key := range l.fields.Object(field).Keys() {
				if fixed.Has(field, key) {
					refuse(fieldPath(l.path, field, key))
				}
			}
		}
	}
	lb.layers = append(lb.layers, layer{path: report.Index(pathProfiles, i) + ".loadBalancer", fields: fixed})
}

func (r *resolver) profileNames() []string {
	var names []string
	for _, profile := range r.Input.Objects("profiles") {
		names = append(names, profile.Text("name"))
	}
	return names
}

func (lb *loadBalancer) userLayers() []layer {
	return slices.DeleteFunc(slices.Clone(lb.layers), func(l layer) bool { return !l.user })
}

func (lb *loadBalancer) platformLayers() []layer {
	return slices.DeleteFunc(slices.Clone(lb.layers), func(l layer) bool { return l.user })
}

// pathOf returns where a field, or a key within it, got its value. For an unset
// one, that is where the user would write it.
func (lb *loadBalancer) pathOf(field, key string) string {
	for _, l := range slices.Backward(lb.layers) {
		if entries := l.fields.Object(field); entries.Has(key) || (l.fields.Has(field) && (key == "" || entries == nil)) {
			return fieldPath(l.path, field, key)
		}
	}
	return fieldPath(lb.own.path, field, key)
}

// portPath returns where one of the resolved ports was written.
func (lb *loadBalancer) portPath(i int, part string) string {
	field, index := portField(lb.Settings.Ports, i)
	if index == "" {
		return lb.pathOf(field, "")
	}
	return lb.pathOf(field, index) + "." + part
}

// remedy tells a user what to do about a value that only the platform can edit.
func remedy(path string) string {
	switch {
	case strings.HasPrefix(path, pathProfiles):
		return " (the profile sets this: pick another, or tell the platform team)"
	case strings.HasPrefix(path, pathDefaults):
		return " (this is the platform's default: override it on your load balancer)"
	default:
		return ""
	}
}

func fieldPath(path, field, key string) string {
	switch path += "." + field; {
	case key == "":
		return path
	case field == "replacement":
		return path + "." + report.Word(key)
	default:
		return report.Key(path, key)
	}
}
