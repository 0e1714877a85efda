package provider

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const proxyProtocolDetail = "sends the PROXY protocol to the API server, which does not speak it; " +
	"turn it off for the API's port"

// A Finding is a known trap that some settings fall into.
type Finding struct {
	// Refuse is set if the API would be more open than the user asked.
	Refuse bool

	// Field is the load balancer field at fault, and Key the entry within it.
	Field, Key string

	Detail string
}

// A rule returns a finding, or nil.
type rule func(s *model.Settings) *Finding

// Check runs the rules of every implementation that may take the Service.
func Check(s *model.Settings) []Finding {
	var findings []Finding
	for _, impl := range candidates(s.Class) {
		for _, check := range impl.rules {
			if finding := check(s); finding != nil {
				findings = append(findings, *finding)
			}
		}
	}
	return findings
}

func refuseAnnotation(s *model.Settings, key, detail string) *Finding {
	finding := warnOfAnnotation(s, key, detail)
	finding.Refuse = true
	return finding
}

func warnOfAnnotation(s *model.Settings, key, detail string) *Finding {
	return &Finding{Field: "annotations", Key: key, Detail: report.Quote(s.Annotations[key]) + " " + detail}
}

func warnOfNodePorts(detail string) *Finding {
	return &Finding{Field: "allocateLoadBalancerNodePorts", Detail: "false " + detail}
}

func warnOfIP(s *model.Settings, detail string) *Finding {
	return &Finding{Field: "loadBalancerIP", Detail: report.Quote(s.IP) + " " + detail}
}

func ipIgnoredBy(classes ...string) rule {
	return func(s *model.Settings) *Finding {
		if s.IP == "" || !slices.Contains(classes, s.Class) {
			return nil
		}
		return warnOfIP(s, "is ignored by class "+s.Class+"; remove it")
	}
}

func ipConflictsWith(keys ...string) rule {
	return func(s *model.Settings) *Finding {
		key := firstSet(s.Annotations, keys...)
		if s.IP == "" || key == "" {
			return nil
		}
		return warnOfIP(s, "conflicts with the annotation "+key+"; keep only one")
	}
}

func hasRanges(s *model.Settings) bool {
	return len(s.SourceRanges) > 0 || s.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey] != ""
}

// hasKeyWithPrefix is how we recognise an implementation that has no class.
func hasKeyWithPrefix(m map[string]string, prefix string) bool {
	hasPrefix := func(key string) bool { return strings.HasPrefix(key, prefix) }
	return slices.ContainsFunc(slices.Collect(maps.Keys(m)), hasPrefix)
}
