package provider

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

const (
	awsController = "service.k8s.aws/nlb"
	awsAutoMode   = "eks.amazonaws.com/nlb"
	awsKey        = "service.beta.kubernetes.io/aws-load-balancer-"
)

// aws is the AWS Load Balancer Controller, and EKS Auto Mode.
func aws() *implementation {
	return &implementation{
		classes:   []string{awsController, awsAutoMode},
		alsoTakes: unknown,
		identity: []annotation{
			{keys: []string{awsKey + "scheme", awsKey + "internal"}, meaning: awsScheme},
			{keys: []string{awsKey + "type"}},
			{keys: []string{awsKey + "name"}},
			{keys: []string{awsKey + "subnets"}},
			{keys: []string{awsKey + "disable-nlb-sg"}, meaning: inAnyCase("true")},
		},
		addressKeys: []string{awsKey + "eip-allocations", awsKey + "private-ipv4-addresses", awsKey + "ipv6-addresses"},
		waiting: "This class needs the AWS Load Balancer Controller or EKS Auto Mode, " +
			"and subnets that are tagged for it.",
		rules: []rule{
			awsOwnSecurityGroups, awsNoSecurityGroup, awsTerminatesTLS, awsProxyProtocol, awsNeedsNodePorts,
			ipIgnoredBy(awsController, awsAutoMode),
		},
	}
}

// awsScheme reads the older annotation, internal, as a scheme. No annotation is
// a third choice, since removing one leaves a public load balancer public.
func awsScheme(value string) string {
	return cmp.Or(map[string]string{"true": "internal", "false": "internet-facing"}[strings.ToLower(value)], value)
}

func awsOwnSecurityGroups(s *model.Settings) *Finding {
	if key := awsKey + "security-groups"; hasRanges(s) && s.Annotations[key] != "" {
		return refuseAnnotation(s, key,
			"makes AWS ignore the source ranges; remove the annotation, or move the ranges into those groups")
	}
	return nil
}

// Without a security group, ranges hold only while client addresses are
// preserved, which by default they are for instance targets alone.
func awsNoSecurityGroup(s *model.Settings) *Finding {
	key, attributes := awsKey+"disable-nlb-sg", s.Annotations[awsKey+"target-group-attributes"]
	preserved := awsHasAttribute(attributes, "preserve_client_ip.enabled=true") ||
		(!awsTargetsPods(s) && !awsHasAttribute(attributes, "preserve_client_ip.enabled=false"))
	if preserved || !hasRanges(s) || !strings.EqualFold(s.Annotations[key], "true") {
		return nil
	}
	return refuseAnnotation(s, key, "makes AWS ignore the source ranges unless client addresses are preserved; "+
		"remove it, or add preserve_client_ip.enabled=true to the target group attributes")
}

func awsTerminatesTLS(s *model.Settings) *Finding {
	key, ports := awsKey+"ssl-cert", s.Annotations[awsKey+"ssl-ports"]
	if s.Annotations[key] == "" || (ports != "" && !awsListsServerPort(s, ports)) {
		return nil
	}
	return warnOfAnnotation(s, key, "ends TLS at the load balancer, so no client certificate reaches the API; "+
		"remove it, or list only other ports in "+awsKey+"ssl-ports")
}

func awsProxyProtocol(s *model.Settings) *Finding {
	if key := awsKey + "proxy-protocol"; s.Annotations[key] == "*" {
		return warnOfAnnotation(s, key, proxyProtocolDetail)
	}
	if key := awsKey + "proxy-protocol-per-target-group"; awsListsServerPort(s, s.Annotations[key]) {
		return warnOfAnnotation(s, key, proxyProtocolDetail)
	}
	// The port's own attributes win over the general ones.
	general := awsKey + "target-group-attributes"
	for _, key := range []string{general + "." + strconv.Itoa(int(s.Ports[0].Port)), general, awsKey + "attributes"} {
		if awsHasAttribute(s.Annotations[key], "proxy_protocol_v2.enabled=false") {
			break
		}
		if awsHasAttribute(s.Annotations[key], "proxy_protocol_v2.enabled=true") {
			return warnOfAnnotation(s, key, proxyProtocolDetail)
		}
	}
	return nil
}

func awsNeedsNodePorts(s *model.Settings) *Finding {
	key := awsKey + "nlb-target-type"
	if s.NodePortsOff() && !awsTargetsPods(s) && (s.Class == awsController || s.Annotations[key] == "instance") {
		return warnOfNodePorts("breaks AWS's instance targets; remove it, or set the annotation " + key + " to ip")
	}
	return nil
}

func awsTargetsPods(s *model.Settings) bool {
	targets := s.Annotations[awsKey+"nlb-target-type"]
	return targets == "ip" || s.Annotations[awsKey+"type"] == "nlb-ip" || (targets == "" && s.Class == awsAutoMode)
}

func awsListsServerPort(s *model.Settings, list string) bool {
	return slices.ContainsFunc(SplitList(list), func(port string) bool {
		return port == "*" || port == s.Ports[0].Name || port == strconv.Itoa(int(s.Ports[0].Port))
	})
}

func awsHasAttribute(list, attribute string) bool {
	return slices.Contains(SplitList(strings.ReplaceAll(list, " ", "")), attribute)
}
