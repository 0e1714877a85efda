package loadbalancer

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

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
// the first Service that asks for it, starting with the current one: external-dns would
// merge the addresses of two.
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
	return annotations
}

// holder returns an existing or terminating Service that has an exclusive name which
// a new target asks for, or nil.
func holder(target *Planned, observed *model.Observed) *corev1.Service {
	for _, key := range provider.ExclusiveKeys(target.subject(&target.settings)) {
		for _, other := range slices.Concat(observed.Services, observed.Terminating) {
			if other.Object.Annotations[key] == target.settings.Annotations[key] && other.Key != target.Key {
				return other.Object
			}
		}
	}
	return nil
}

// A Clash is an exclusive name that two Services would both have.
type Clash struct {
	// Key is the annotation of LoadBalancer that has the name, or "" for its hostname.
	LoadBalancer, Key, Name string

	// Other is the load balancer of the other Service. It is the same one in an overlap.
	Other string

	// Exists is whether both have the name already.
	Exists bool
}

// Clashes returns the exclusive names that cannot be kept to one Service.
func Clashes(wanted []model.LoadBalancer, observed *model.Observed) []Clash {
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

func clashesBetween(lb, other *model.LoadBalancer, observed *model.Observed) []Clash {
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
