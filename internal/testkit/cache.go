package testkit

import (
	"maps"
	"reflect"
	"slices"
)

// This file stands in for Crossplane's cache, through which an object is seen late, but never backwards.

// Seen returns an object as Crossplane's cache has it.
func (c *Crossplane) Seen(o Object) Object {
	if versions := c.cache[o.Text("metadata", "uid")]; len(versions) > 0 {
		return versions[0]
	}
	return o
}

// refreshCache notes each object's present version. It then moves the cache on, as far as lag lets it.
func (c *Crossplane) refreshCache(lag func(unseen int) int) {
	if c.Lag == nil {
		return
	}
	objects := append([]Object{c.XR}, c.Others...)
	for _, key := range slices.Sorted(maps.Keys(c.Composed)) {
		objects = append(objects, c.Composed[key])
	}
	next := map[string][]Object{}
	for _, o := range objects {
		uid := o.Text("metadata", "uid")
		if uid == "" {
			continue
		}
		versions := c.cache[uid]
		if len(versions) == 0 || !reflect.DeepEqual(versions[len(versions)-1], o) {
			versions = append(slices.Clip(versions), o)
		}
		unseen := len(versions) - 1
		next[uid] = versions[unseen-lag(unseen):]
	}
	c.cache = next
}
