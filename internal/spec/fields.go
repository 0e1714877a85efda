package spec

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file checks a load balancer's fields one by one, wherever they are
// written. The bounds and patterns are those of the XRD.

const (
	maxPort            = 65535
	maxAdditionalPorts = 32
	maxSourceRanges    = 128
	maxKeys            = 64
	maxClassBytes      = 320
	maxHostnameBytes   = 260
	maxAddressBytes    = 64
	maxDurationBytes   = 32
)

var (
	hostnamePattern = regexp.MustCompile(`^([A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?\.)*[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?\.?$`)
	durationPattern = regexp.MustCompile(`^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$`)
)

// trim drops the spaces that the XRD's patterns let through, and no others.
func trim[S ~string](s S) string {
	return strings.Trim(string(s), " \t\n\f\r")
}

func checkSettings(s *v1alpha1.LoadBalancerSettings, path string, problems *report.Problems) {
	if class := trim(s.LoadBalancerClass); len(s.LoadBalancerClass) > maxClassBytes || (class != "" && validation.IsQualifiedName(class) != nil) {
		problems.Add(path+".loadBalancerClass", "%s is not a valid class; write a name of up to 63 letters, digits, hyphens, underscores or dots, with an optional DNS prefix, such as example.com/internal", report.Quote(s.LoadBalancerClass))
	}
	if problem := hostnameProblem(s.Hostname); problem != "" {
		problems.Add(path+".hostname", "%s", problem)
	}
	if addr, err := netip.ParseAddr(s.LoadBalancerIP); s.LoadBalancerIP != "" && (err != nil || addr.Zone() != "" || addr.Is4In6()) {
		problems.Add(path+".loadBalancerIP", "%s is not an IP address; write one such as 203.0.113.7", report.Quote(s.LoadBalancerIP))
	}
	if f := s.IPFamilies; len(f) > 2 || (len(f) == 2 && f[0] == f[1] && f[0] != "") {
		problems.Add(path+".ipFamilies", "%s repeats a family; list each once", report.List(f))
	}
	if s.Replacement != nil && s.Replacement.DrainPeriod != nil {
		period := *s.Replacement.DrainPeriod
		if _, err := time.ParseDuration(period); err != nil || len(period) > maxDurationBytes || !durationPattern.MatchString(period) {
			problems.Add(path+".replacement.drainPeriod", "%s is not a duration; write one such as 90s, 15m or 1h30m", report.Quote(period))
		}
	}
	checkPorts(s, path, problems)
	checkLength(len(s.LoadBalancerSourceRanges), maxSourceRanges, "ranges", path+".loadBalancerSourceRanges", problems)
	checkRanges(s.LoadBalancerSourceRanges, path+".loadBalancerSourceRanges", problems)
	checkAnnotations(s.Annotations, path+".annotations", problems)
	checkLabels(s.Labels, path+".labels", problems)
}

func hostnameProblem(written string) string {
	name := trim(written)
	tooLong := func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }
	switch {
	case len(written) > maxHostnameBytes, len(strings.TrimSuffix(name, ".")) > validation.DNS1123SubdomainMaxLength, slices.ContainsFunc(strings.Split(name, "."), tooLong):
		return report.Quote(written) + " is too long; keep it to 253 characters, and 63 between dots"
	case name == "", hostnamePattern.MatchString(name):
		return ""
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return report.Quote(written) + " is an IP address; write a DNS name here, or ask for the address with loadBalancerIP"
	}
	return report.Quote(written) + " is not a DNS name; write one name such as api.example.com, with no scheme, port or wildcard"
}

func checkPorts(s *v1alpha1.LoadBalancerSettings, path string, problems *report.Problems) {
	checkPort(s.ServerPort, path+".serverPort", problems)
	if s.EtcdPort != nil && *s.EtcdPort > 0 {
		checkPort(s.EtcdPort, path+".etcdPort", problems)
	}
	path += ".additionalPorts"
	checkLength(len(s.AdditionalPorts), maxAdditionalPorts, "ports", path, problems)
	names := nameChecker{reserved: []v1alpha1.Name{k3k.ServerPortName, k3k.EtcdPortName}}
	for i, p := range s.AdditionalPorts {
		if at := report.Index(path, i); !problems.Has(at) {
			names.check(p.Name, at, problems)
			if p.Port == 0 {
				problems.Add(at+".port", "is missing or 0; write a number from 1 to %d", maxPort)
			}
			checkPort(&p.Port, at+".port", problems)
			checkPort(p.TargetPort, at+".targetPort", problems)
		}
	}
}

func checkPort(port *int32, path string, problems *report.Problems) {
	if port != nil && (*port < 1 || *port > maxPort) {
		problems.Add(path, "%d is not a port; write a number from 1 to %d", *port, maxPort)
	}
}

func checkRanges(ranges []v1alpha1.CIDR, path string, problems *report.Problems) {
	for i, written := range ranges {
		network, err := netip.ParsePrefix(trim(written))
		if err == nil && network == network.Masked() && !network.Addr().Is4In6() && len(written) <= maxAddressBytes {
			continue
		}
		at := report.Index(path, i)
		if addr, notAddr := netip.ParseAddr(trim(written)); notAddr == nil && addr.Zone() == "" {
			problems.Add(at, "%s is an address, not a network; write %s for that address alone", report.Quote(written), alone(addr))
		} else if err == nil && network != network.Masked() {
			problems.Add(at, "%s has host bits; write %s for the network, or %s for that address alone", report.Quote(written), network.Masked(), alone(network.Addr()))
		} else {
			problems.Add(at, "%s is not a network; write one CIDR per item, such as 10.0.0.0/8", report.Quote(written))
		}
	}
}

func alone(addr netip.Addr) netip.Prefix {
	return netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
}

func checkAnnotations(annotations v1alpha1.Annotations, path string, problems *report.Problems) {
	checkLength(len(annotations), maxKeys, "keys", path, problems)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		// Kubernetes takes capitals in an annotation's prefix, but not in a label's.
		checkKey(strings.ToLower(key), report.Key(path, key), problems)
	}
}

func checkLabels(labels v1alpha1.Labels, path string, problems *report.Problems) {
	checkLength(len(labels), maxKeys, "keys", path, problems)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		checkKey(key, report.Key(path, key), problems)
		if validation.IsValidLabelValue(string(labels[key])) != nil {
			problems.Add(report.Key(path, key), "%s is not a label value; write up to 63 letters, digits, hyphens, underscores or dots, with a letter or digit at each end", report.Quote(labels[key]))
		}
	}
}

func checkKey(key, path string, problems *report.Problems) {
	if endpoint.Reserved(key) {
		problems.Add(path, "keys under crossplane.io and its subdomains are reserved; remove it")
	} else if validation.IsQualifiedName(key) != nil {
		problems.Add(path, "is not a valid key; write a name of up to 63 characters with an optional DNS prefix, such as example.com/key")
	}
}
