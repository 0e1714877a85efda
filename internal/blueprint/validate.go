package blueprint

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// This file checks a load balancer's fields one by one, wherever they are
// written. The bounds and patterns are those of the XRD.

const (
	maxAdditionalPorts = 32
	maxSourceRanges    = 128
	maxKeys            = 64
	maxClassBytes      = 320
	maxHostnameBytes   = 260
	maxAddressBytes    = 64
	maxDurationBytes   = 32
	maxRevisionLength  = 63
)

var (
	hostnamePattern = regexp.MustCompile(
		`^([A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?\.)*[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?\.?$`)
	durationPattern = regexp.MustCompile(`^(0|([0-9]+(\.[0-9]+)?(ms|s|m|h))+)$`)
)

// trim drops the spaces that the XRD's patterns let through, and no others.
func trim[S ~string](s S) string {
	return strings.Trim(string(s), " \t\n\f\r")
}

func checkSettings(s *v1alpha1.LoadBalancerSettings, path *field.Path, problems *report.Problems) {
	checkClass(s.LoadBalancerClass, path.Child("loadBalancerClass"), problems)
	if problem := hostnameProblem(s.Hostname); problem != "" {
		problems.Add(path.Child("hostname"), "%s", problem)
	}
	checkExternalAddress(s.ExternalAddress, path, problems)
	if ip, err := netip.ParseAddr(s.LoadBalancerIP); s.LoadBalancerIP != "" && (err != nil || !plainIP(ip)) {
		problems.Add(path.Child("loadBalancerIP"), "%s is not an IP address; write one such as 203.0.113.7",
			report.Quote(s.LoadBalancerIP))
	}
	if f := s.IPFamilies; len(f) > 2 || (len(f) == 2 && f[0] == f[1] && f[0] != "") {
		problems.Add(path.Child("ipFamilies"), "%s repeats a family; list each once", report.List(f))
	}
	if s.Replacement != nil {
		checkDuration(s.Replacement.DrainPeriod, path.Child("replacement", "drainPeriod"), problems)
		checkDuration(s.Replacement.WarmupPeriod, path.Child("replacement", "warmupPeriod"), problems)
		revision := utf8.RuneCountInString(s.Replacement.Revision)
		checkLength(revision, maxRevisionLength, "characters", path.Child("replacement", "revision"), problems)
	}
	checkPorts(s, path, problems)
	ranges := path.Child("loadBalancerSourceRanges")
	checkLength(len(s.LoadBalancerSourceRanges), maxSourceRanges, "ranges", ranges, problems)
	checkRanges(s.LoadBalancerSourceRanges, ranges, problems)
	checkAnnotations(s.Annotations, path.Child("annotations"), problems)
	checkLabels(s.Labels, path.Child("labels"), problems)
}

func plainIP(ip netip.Addr) bool {
	return ip.Zone() == "" && !ip.Is4In6()
}

func checkClass(class string, path *field.Path, problems *report.Problems) {
	if len(class) > maxClassBytes || (trim(class) != "" && validation.IsQualifiedName(trim(class)) != nil) {
		problems.Add(path, "%s is not a valid class; write a name of up to 63 letters, digits, hyphens, "+
			"underscores or dots, with an optional DNS prefix, such as example.com/internal", report.Quote(class))
	}
}

func checkDuration(period *string, path *field.Path, problems *report.Problems) {
	if period == nil {
		return
	}
	_, err := time.ParseDuration(*period)
	if err != nil || len(*period) > maxDurationBytes || !durationPattern.MatchString(*period) {
		problems.Add(path, "%s is not a duration; write one such as 90s, 15m or 1h30m", report.Quote(*period))
	}
}

func hostnameProblem(written string) string {
	name := trim(written)
	longLabel := func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }
	longName := len(strings.TrimSuffix(name, ".")) > validation.DNS1123SubdomainMaxLength
	if len(written) > maxHostnameBytes || longName || slices.ContainsFunc(strings.Split(name, "."), longLabel) {
		return report.Quote(written) + " is too long; keep it to 253 characters, and 63 between dots"
	}
	if name == "" || hostnamePattern.MatchString(name) {
		return ""
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return report.Quote(written) +
			" is an IP address; write a DNS name here, or ask for the address with loadBalancerIP"
	}
	return report.Quote(written) +
		" is not a DNS name; write one name such as api.example.com, with no scheme, port or wildcard"
}

func checkPorts(s *v1alpha1.LoadBalancerSettings, path *field.Path, problems *report.Problems) {
	checkPort(s.ServerPort, path.Child("serverPort"), problems)
	if s.EtcdPort != nil && *s.EtcdPort > 0 {
		checkPort(s.EtcdPort, path.Child("etcdPort"), problems)
	}
	path = path.Child("additionalPorts")
	checkLength(len(s.AdditionalPorts), maxAdditionalPorts, "ports", path, problems)
	names := nameChecker{reserved: []v1alpha1.Name{k3k.ServerPortName, k3k.EtcdPortName}}
	for i, p := range s.AdditionalPorts {
		if at := path.Index(i); !problems.Has(at) {
			names.check(p.Name, at, problems)
			if p.Port == 0 {
				problems.Add(at.Child("port"), "is missing or 0; write a number from 1 to 65535")
			}
			checkPort(&p.Port, at.Child("port"), problems)
			checkPort(p.TargetPort, at.Child("targetPort"), problems)
		}
	}
}

func checkPort(port *int32, path *field.Path, problems *report.Problems) {
	if port != nil && validation.IsValidPortNum(int(*port)) != nil {
		problems.Add(path, "%d is not a port; write a number from 1 to 65535", *port)
	}
}

func checkRanges(ranges []v1alpha1.CIDR, path *field.Path, problems *report.Problems) {
	for i, written := range ranges {
		network, notNetwork := netip.ParsePrefix(trim(written))
		switch addr, notAddr := netip.ParseAddr(trim(written)); {
		case notAddr == nil && addr.Zone() == "":
			problems.Add(path.Index(i), "%s is an address, not a network; write %s for that address alone",
				report.Quote(written), alone(addr))
		case notNetwork == nil && network != network.Masked():
			problems.Add(path.Index(i), "%s has host bits; write %s for the network, or %s for that address alone",
				report.Quote(written), network.Masked(), alone(network.Addr()))
		case notNetwork != nil || !plainIP(network.Addr()) || len(written) > maxAddressBytes:
			problems.Add(path.Index(i), "%s is not a network; write one CIDR per item, such as 10.0.0.0/8",
				report.Quote(written))
		}
	}
}

func alone(addr netip.Addr) netip.Prefix {
	return netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
}

func checkAnnotations(annotations v1alpha1.Annotations, path *field.Path, problems *report.Problems) {
	checkLength(len(annotations), maxKeys, "keys", path, problems)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		// Kubernetes takes capitals in an annotation's prefix, but not in a label's.
		checkKey(strings.ToLower(key), path.Key(report.Word(key)), problems)
	}
}

func checkLabels(labels v1alpha1.Labels, path *field.Path, problems *report.Problems) {
	checkLength(len(labels), maxKeys, "keys", path, problems)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		at := path.Key(report.Word(key))
		checkKey(key, at, problems)
		if problem := labelValueProblem(labels[key]); problem != "" {
			problems.Add(at, "%s", problem)
		}
	}
}

func labelValueProblem(value v1alpha1.LabelValue) string {
	if validation.IsValidLabelValue(string(value)) == nil {
		return ""
	}
	return report.Quote(value) + " is not a label value; write up to 63 letters, digits, hyphens, underscores or " +
		"dots, with a letter or digit at each end"
}

func checkKey(key string, path *field.Path, problems *report.Problems) {
	if model.IsReservedKey(key) {
		problems.Add(path, "keys under crossplane.io and its subdomains are reserved; remove it")
	} else if validation.IsQualifiedName(key) != nil {
		problems.Add(path, "is not a valid key; "+
			"write a name of up to 63 characters with an optional DNS prefix, such as example.com/key")
	}
}
