package provider

import (
	"maps"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// SplitNames returns the DNS names in some comma-separated lists, tidied and without repeats.
func SplitNames(lists ...string) []string {
	var names []string
	for _, name := range SplitList(strings.Join(lists, ",")) {
		if name = model.TidyHostname(name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Hostnames returns the hostname, and then the other names that are given to external-dns.
func Hostnames(s *model.Settings) []string {
	keys := HostnameAnnotations()
	return SplitNames(s.Hostname, s.Annotations[keys[0]], s.Annotations[keys[1]])
}

// DNSNamesByKey returns the names that some settings ask for, by annotation.
func DNSNamesByKey(s *model.Settings) map[string][]string {
	names := map[string][]string{}
	for _, key := range DNSKeys() {
		if s.Hostname != "" && slices.Contains(HostnameAnnotations(), key) {
			names[key] = Hostnames(s)
		} else if s.Annotations[key] != "" {
			names[key] = SplitNames(s.Annotations[key])
		}
	}
	return names
}

// DNSNames returns every name that some settings ask to have published.
func DNSNames(s *model.Settings) []string {
	return slices.Concat(slices.Collect(maps.Values(DNSNamesByKey(s)))...)
}
