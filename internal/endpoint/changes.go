package endpoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Key returns the Service's resource key.
func (s *Service) Key() string { return s.key }

// Endpoint returns the name of the Service's load balancer.
func (s *Service) Endpoint() string { return s.endpoint }

// NewAddress returns a fixed address that the Service asks for and its observed
// self neither has nor asked for, or "". It may be a cloud's name for one.
func (s *Service) NewAddress(observed *Service) string {
	for _, wanted := range s.applied.fixedAddresses() {
		if !observed.hasOrWants(wanted) {
			return wanted
		}
	}
	return ""
}

func (s *Service) hasOrWants(address string) bool {
	return slices.Contains(s.addresses, address) || slices.Contains(s.applied.fixedAddresses(), address)
}

// Changes returns what applying a desired Service would do to an observed one.
// It leaves out other people's fields, which stay, and our own notes.
func (s *Service) Changes(owner string, desired object.Object) []report.Change {
	var changes []report.Change
	if from, to := describePorts(s.live), describePorts(desired); from != to {
		changes = append(changes, report.Change{Path: "spec.ports", From: from, To: to})
	}
	previous := s.build(owner, &s.applied, true)
	for _, field := range object.Merge(previous.Object("spec"), desired.Object("spec")).Keys() {
		if from, to := s.live.Get("spec", field), desired.Get("spec", field); field != "ports" && !object.Equal(from, to) {
			changes = append(changes, report.Change{Path: "spec." + field, From: report.Plain(from), To: report.Plain(to)})
		}
	}
	for _, field := range []string{"annotations", "labels"} {
		for _, key := range object.Merge(previous.Object("metadata", field), desired.Object("metadata", field)).Keys() {
			if from, to := s.live.Get("metadata", field, key), desired.Get("metadata", field, key); !Reserved(key) && !object.Equal(from, to) {
				changes = append(changes, report.Change{Path: report.Key("metadata."+field, key), From: report.Plain(from), To: report.Plain(to)})
			}
		}
	}
	return changes
}

func describePorts(service object.Object) string {
	var ports []string
	for _, p := range livePorts(service) {
		ports = append(ports, fmt.Sprintf("%s %d:%d/%s", report.Word(p.Name), p.Port, p.TargetPort, report.Word(string(p.Protocol))))
	}
	slices.Sort(ports)
	return "[" + strings.Join(ports, ", ") + "]"
}
