package upgrade

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
)

// A place is where a field is written.
type place int

const (
	inXR place = iota
	inDefaults
	// The rest are for a load balancer's fields only.
	inUsedProfile
	inUnusedProfile
	inSecondLoadBalancer
	inBothLoadBalancers
)

// A field is in one place, since an XR may not set what its profile does.
type field struct {
	place place
	value any
}

// A draft is an XR and its Input, in a form that is easy to edit.
type draft struct {
	random *rand.Rand
	sample sample
	cloud  cloud
	edits  int

	// A key is a path, with spaces between its parts.
	cluster, balancer map[string]field
	balancers         int
}

// newDraft builds on each sample in turn, and at other seeds on none.
func newDraft(random *rand.Rand, seed int) *draft {
	d := &draft{
		random: random, cloud: pick(random, clouds...),
		cluster: map[string]field{}, balancer: map[string]field{},
		balancers: pick(random, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2),
	}
	options := 2 + random.IntN(4)
	if seed%2 == 0 {
		accepted := acceptedSamples()
		d.sample = accepted[seed/2%len(accepted)]
		d.balancers, options = max(d.balancers, 1), random.IntN(2)
	} else {
		d.setCluster(pick(random, clusterShapes...))
		d.setCluster(pick(random, clusterEdits...))
		d.setClass()
		d.setOtherEndpoint()
	}
	for range options {
		d.setOption()
	}
	if chance(random, 30) {
		d.setBalancer(pick(random, sourceRanges...))
	}
	// The clock is real, so a drain is either over at once or outlasts the test.
	d.setBalancer(pick(random, `{}`, `{}`, `replacement: {drainPeriod: 0s}`, `replacement: {strategy: Recreate}`))
	if checkout.ReleasedFormat() > 1 && chance(random, 70) {
		d.setBalancer(`replacement: {warmupPeriod: 0s}`) // For the same reason, no other warm-up ends.
	}
	d.setCluster(d.sample.cluster)
	d.setBalancer(d.sample.balancer)
	if d.sample.twice {
		d.balancers = 2
		for path := range flatten(parse(expand.Replace(d.sample.balancer))) {
			d.balancer[path] = field{inBothLoadBalancers, d.balancer[path].value}
		}
	}
	return d
}

func (d *draft) edited() *draft {
	next := *d
	next.cluster, next.balancer = maps.Clone(d.cluster), maps.Clone(d.balancer)
	next.edits++
	if d.edits == 0 && d.sample.edit != "" {
		next.setBalancer(d.sample.edit)
		return &next
	}
	for range 1 + d.random.IntN(2) {
		switch roll := d.random.IntN(10); {
		case roll < 4:
			next.setClass()
		case roll < 8:
			next.setOption()
		case roll == 8 && len(next.balancer) > 0:
			delete(next.balancer, pick(d.random, slices.Sorted(maps.Keys(next.balancer))...))
		default:
			next.setCluster(pick(d.random, clusterEdits...))
			next.balancers = pick(d.random, d.balancers, 1, 2)
			next.setOtherEndpoint()
		}
	}
	return &next
}

// setOtherEndpoint sometimes asks for an endpoint that the release of format 1 did not have.
func (d *draft) setOtherEndpoint() {
	if checkout.ReleasedFormat() > 1 && chance(d.random, 50) {
		set(d.cluster, pick(d.random, otherEndpoints...), inXR)
	}
}

func (d *draft) setClass() {
	class := pick(d.random, slices.Concat(d.cloud.classes, []string{"", "", "example.com/a", "example.com/b"})...)
	d.setBalancer(`loadBalancerClass: "` + class + `"`)
}

func (d *draft) setOption() {
	if chance(d.random, 30) {
		d.setBalancer(pick(d.random, anyCloud...))
		return
	}
	c := d.cloud
	if chance(d.random, 10) {
		c = pick(d.random, clouds...)
	}
	key := pick(d.random, slices.Sorted(maps.Keys(c.annotations))...)
	value := pick(d.random, c.annotations[key]...)
	if !strings.Contains(key, "/") {
		key = c.prefix + key
	}
	d.setBalancer(`annotations: {"` + key + `": "` + value + `"}`)
}

func (d *draft) setCluster(fields string) {
	set(d.cluster, fields, pick(d.random, inXR, inXR, inDefaults))
}

func (d *draft) setBalancer(fields string) {
	set(d.balancer, fields, pick(d.random, inXR, inXR, inXR, inDefaults, inDefaults, inUsedProfile, inUsedProfile,
		inUnusedProfile, inSecondLoadBalancer, inBothLoadBalancers))
}

// set puts new fields in a place, and edits the others where they are.
func set(fields map[string]field, text string, at place) {
	for path, value := range flatten(parse(expand.Replace(text))) {
		f, found := fields[path]
		if !found {
			f.place = at
		}
		fields[path] = field{f.place, value}
	}
}

func flatten(o object) object {
	flat := object{}
	for key, value := range o {
		inner, _ := value.(object)
		if len(inner) == 0 {
			flat[key] = value
		}
		for path, leaf := range flatten(inner) {
			flat[key+" "+path] = leaf
		}
	}
	return flat
}

func written(fields map[string]field, places ...place) object {
	o := object{}
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		if f := fields[path]; slices.Contains(places, f.place) {
			put(o, f.value, strings.Fields(path)...)
		}
	}
	return o
}

func (d *draft) render() (spec, input object) {
	spec = written(d.cluster, inXR)
	used := written(d.balancer, inUsedProfile)
	profile := object{}
	if len(used) > 0 {
		profile["profile"] = "used"
	}
	if d.balancers > 0 {
		put(spec, merge(profile, written(d.balancer, inXR, inBothLoadBalancers)), "expose", "loadBalancer")
	}
	if d.balancers > 1 {
		second := written(d.balancer, inSecondLoadBalancer, inBothLoadBalancers)
		put(spec, []any{merge(profile, second, object{"name": "second"})}, "expose", "additionalLoadBalancers")
	}
	return spec, object{
		"apiVersion": "virtualcluster.fn.crossplane.io/v1alpha1",
		"kind":       "Input",
		"defaults": object{
			"cluster":      written(d.cluster, inDefaults),
			"loadBalancer": written(d.balancer, inDefaults),
		},
		"profiles": []any{
			object{"name": "used", "loadBalancer": used},
			object{"name": "unused", "loadBalancer": written(d.balancer, inUnusedProfile)},
		},
	}
}
