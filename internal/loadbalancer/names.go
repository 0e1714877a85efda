package loadbalancer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/provider"
)

// This file keeps each exclusive name on one Service at a time. A DNS name moves with
// the clients. A cloud's own name for a load balancer cannot move, so the Service that
// has it must be gone before another is made.

func splitNames(lists ...string) []string {
	var names []string
	for _, name := range provider.SplitList(strings.Join(lists, ",")) {
		if name = model.TidyHostname(name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// hostnames returns the hostname, and then the other names that are given to external-dns.
func hostnames(s *model.Settings) []string {
	keys := provider.HostnameAnnotations()
	return splitNames(s.Hostname, s.Annotations[keys[0]], s.Annotations[keys[1]])
}

// dnsNames returns the names that some settings ask for, by annotation.
func dnsNames(s *model.Settings) map[string][]string {
	names := map[string][]string{}
	for _, key := range provider.DNSKeys() {
		if s.Hostname != "" && slices.Contains(provider.HostnameAnnotations(), key) {
			names[key] = hostnames(s)
		} else if s.Annotations[key] != "" {
			names[key] = splitNames(s.Annotations[key])
		}
	}
	return names
}

// DNSNames returns every name that some settings ask to have published.
func DNSNames(s *model.Settings) []string {
	return slices.Concat(slices.Collect(maps.Values(dnsNames(s)))...)
}

// annotations returns the user's annotations for a Service. Each DNS name goes only to
// the first Service that asks for the name, starting with the current Service. If two Services had the name,
// external-dns would publish the addresses of both.
func (d *Decision) annotations(service *Planned) map[string]string {
	var taken []string
	kept := d.Kept()
	for _, s := range kept[:max(slices.Index(kept, service), 0)] {
		taken = append(taken, DNSNames(&s.settings)...)
	}
	isTaken := func(name string) bool { return d.Wanted == nil || slices.Contains(taken, name) }

	annotations := map[string]string{}
	maps.Copy(annotations, service.settings.Annotations)
	for key, names := range dnsNames(&service.settings) {
		asWritten := slices.Equal(names, splitNames(annotations[key])) && service.settings.Hostname == ""
		switch free := slices.DeleteFunc(slices.Clone(names), isTaken); {
		case len(free) == 0:
			delete(annotations, key)
		case len(free) < len(names) || !asWritten:
			annotations[key] = strings.Join(free, ",")
		}
	}
	if d.keptHostname != "" && service == d.Current {
		for _, key := range provider.HostnameAnnotations() {
			annotations[key] = strings.Join(splitNames(annotations[key], d.keptHostname), ",")
		}
	}
	return annotations
}

// waitForNames holds back each load balancer that asks for a name which another Service still has.
func waitForNames(decisions []Decision, observed *state.Observed) []Decision {
	held := slices.Clone(decisions)
	for i := range decisions {
		d := &decisions[i]
		if d.Removed {
			continue
		}
		holder := cmp.Or(d.cloudNameHolder(observed), d.dnsNameHolder(decisions, observed))
		if holder != nil && d.Target.Exists {
			asItIs := *d.Wanted
			asItIs.Settings = d.Target.applied
			if d.Target.canNarrowTo(d.Wanted.Settings.SourceRanges) {
				asItIs.Settings.SourceRanges = d.Wanted.Settings.SourceRanges
			}
			held[i] = decideWanted(&asItIs, observed, d.editApplied)
			held[i].eventualURL = d.forecastURL(observed)
		}
		held[i].NameHolder = holder
	}
	return held
}

// newCloudNames returns the keys of the cloud names that the Target asks for and does not have.
func newCloudNames(target *Planned) []string {
	return slices.DeleteFunc(provider.ExclusiveKeys(target.subject(&target.settings)), func(key string) bool {
		return target.live.Annotations[key] == target.settings.Annotations[key]
	})
}

// NeedsDroppedServices reports whether a Service that is still being deleted could hold a name
// that a load balancer is about to take. The XR no longer lists such a Service.
func NeedsDroppedServices(decisions []Decision) bool {
	return slices.ContainsFunc(decisions, func(d Decision) bool {
		return !d.Removed && (d.NameHolder != nil || len(newCloudNames(d.Target)) > 0)
	})
}

// cloudNameHolder returns a Service that has a cloud name which the Target asks for, or nil.
func (d *Decision) cloudNameHolder(observed *state.Observed) *state.Service {
	for _, key := range newCloudNames(d.Target) {
		for _, other := range slices.Concat(observed.Services, observed.Dropped) {
			if other.Object.Annotations[key] == d.Target.settings.Annotations[key] && other.Key != d.Target.Key {
				return &other
			}
		}
	}
	return nil
}

// dnsNameHolder returns a Service of another load balancer that keeps a DNS name for its clients,
// though the Target now asks for that name. It returns nil if there is none.
func (d *Decision) dnsNameHolder(decisions []Decision, observed *state.Observed) *state.Service {
	isNew := func(name string) bool {
		hasIt := d.Target.Exists && slices.Contains(DNSNames(&d.Target.applied), name)
		return !hasIt && slices.Contains(DNSNames(&d.Target.settings), name)
	}
	for _, other := range decisions {
		if other.Name == d.Name || other.Wanted == nil {
			continue
		}
		for _, s := range other.Planned() {
			keepsOldSettings := other.Removed || s != other.Target
			i := slices.IndexFunc(observed.Services, func(o state.Service) bool { return o.Key == s.Key })
			if i >= 0 && keepsOldSettings && slices.ContainsFunc(DNSNames(&s.settings), isNew) {
				return &observed.Services[i]
			}
		}
	}
	return nil
}

// A Deadlock is a load balancer that waits for a name whose holder waits for it in turn.
type Deadlock struct {
	LoadBalancer, Other string
}

// Deadlocks returns the load balancers that would wait for each other's names for ever.
func Deadlocks(wanted []model.LoadBalancer, observed *state.Observed) []Deadlock {
	if len(wanted) < 2 {
		return nil
	}
	decisions := Decide(wanted, observed, true)
	waitsFor := map[string]string{}
	for _, d := range decisions {
		for _, other := range decisions {
			isHolder := func(s *Planned) bool { return d.NameHolder != nil && s.Key == d.NameHolder.Key }
			if other.Name != d.Name && !other.Removed && slices.ContainsFunc(other.Planned(), isHolder) {
				waitsFor[d.Name] = other.Name
			}
		}
	}
	var deadlocks []Deadlock
	for _, lb := range wanted {
		next := waitsFor[lb.Name]
		for range wanted {
			if next != lb.Name {
				next = waitsFor[next]
			}
		}
		if next == lb.Name {
			deadlocks = append(deadlocks, Deadlock{lb.Name, waitsFor[lb.Name]})
		}
	}
	return deadlocks
}

// A Clash is an exclusive name that two Services would both have.
type Clash struct {
	// Key is the annotation of LoadBalancer that has the name, or "" for its hostname.
	LoadBalancer, Key, Name string

	// Other is the load balancer of the other Service. It equals LoadBalancer if the clash is between the old
	// and the new Service of a replacement.
	Other string

	// Exists is whether both have the name already.
	Exists bool
}

// Clashes returns the exclusive names that cannot be kept to one Service.
func Clashes(wanted []model.LoadBalancer, observed *state.Observed) []Clash {
	var clashes []Clash
	for i := range wanted {
		lb := &wanted[i]
		for _, other := range wanted[:i] {
			clashes = append(clashes, clashesBetween(lb, &other, observed)...)
		}
		keys := provider.ExclusiveKeys(SubjectOf(lb, observed.Services))
		if len(keys) == 0 || lb.Strategy == v1alpha1.StrategyRecreate {
			continue
		}
		d := decideWanted(lb, observed, true)
		for _, key := range keys {
			name := lb.Settings.Annotations[key]
			hasName := func(s *Planned) bool { return s.live.Annotations[key] == name && !s.terminating() }
			if slices.ContainsFunc(d.Old, hasName) {
				clashes = append(clashes, Clash{lb.Name, key, name, lb.Name, hasName(d.Target)})
			}
		}
	}
	return clashes
}

func clashesBetween(lb, other *model.LoadBalancer, observed *state.Observed) []Clash {
	var clashes []Clash
	add := func(key, name string, has func(s *model.Settings) bool) {
		applied := func(s *Service) bool { return has(&s.applied) }
		exists := slices.ContainsFunc(servicesOf(lb.Name, observed.Services), applied) &&
			slices.ContainsFunc(servicesOf(other.Name, observed.Services), applied)
		if has(&other.Settings) {
			clashes = append(clashes, Clash{lb.Name, key, name, other.Name, exists})
		}
	}
	for _, key := range provider.ExclusiveKeys(SubjectOf(lb, observed.Services)) {
		name := lb.Settings.Annotations[key]
		add(key, name, func(s *model.Settings) bool { return s.Annotations[key] == name })
	}
	names := dnsNames(&lb.Settings)
	for _, key := range slices.Sorted(maps.Keys(names)) {
		for _, name := range names[key] {
			has := func(s *model.Settings) bool { return slices.Contains(DNSNames(s), name) }
			if name == lb.Settings.Hostname {
				add("", name, has)
			} else if slices.Contains(splitNames(lb.Settings.Annotations[key]), name) {
				add(key, name, has)
			}
		}
	}
	return clashes
}
