package endpoint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

func (s *Settings) refuseAnnotation(key, detail string) *Finding {
	finding := s.warnOfAnnotation(key, detail)
	finding.Refuse = true
	return finding
}

func (s *Settings) warnOfAnnotation(key, detail string) *Finding {
	return &Finding{Field: "annotations", Key: key, Detail: report.Quote(s.Annotations[key]) + " " + detail}
}

func warnOfNodePorts(detail string) *Finding {
	return &Finding{Field: "allocateLoadBalancerNodePorts", Detail: "false " + detail}
}

func ipIgnoredBy(classes ...string) rule {
	return func(s *Settings) *Finding {
		if s.IP == "" || !slices.Contains(classes, s.Class) {
			return nil
		}
		return &Finding{Field: "loadBalancerIP", Detail: fmt.Sprintf("%s is ignored by class %s; remove it", report.Quote(s.IP), s.Class)}
	}
}

func ipLosesTo(keys ...string) rule {
	return func(s *Settings) *Finding {
		key := s.firstSet(keys...)
		if s.IP == "" || key == "" {
			return nil
		}
		return &Finding{Field: "loadBalancerIP", Detail: fmt.Sprintf("%s conflicts with the annotation %s; keep only one", report.Quote(s.IP), key)}
	}
}

func gkeExternalButInternal(s *Settings) *Finding {
	if s.Class != gkeExternal && s.Class != gkeLegacyExternal {
		return nil
	}
	for _, key := range []string{gkeType, gkeOldType} {
		if strings.EqualFold(strings.TrimSpace(s.Annotations[key]), "internal") {
			return s.refuseAnnotation(key, fmt.Sprintf("loses to class %s, so the API would be public; use class %s, or remove the annotation", s.Class, strings.Replace(s.Class, "external", "internal", 1)))
		}
	}
	return nil
}

func gkeMixedProtocols(s *Settings) *Finding {
	i := slices.IndexFunc(s.Ports, func(p Port) bool { return p.Protocol != corev1.ProtocolTCP })
	if i < 0 {
		return nil
	}
	return &Finding{Field: "additionalPorts", Detail: fmt.Sprintf("%s port %d cannot share a GKE legacy load balancer with TCP; remove it, or use another class", report.Word(string(s.Ports[i].Protocol)), s.Ports[i].Port)}
}

func awsOwnSecurityGroups(s *Settings) *Finding {
	if key := aws + "security-groups"; s.hasRanges() && s.Annotations[key] != "" {
		return s.refuseAnnotation(key, "makes AWS ignore the source ranges; remove the annotation, or move the ranges into those groups")
	}
	return nil
}

// Without a security group, ranges hold only while client addresses are
// preserved, which by default they are for instance targets alone.
func awsNoSecurityGroup(s *Settings) *Finding {
	key, attributes := aws+"disable-nlb-sg", s.Annotations[aws+"target-group-attributes"]
	if !s.hasRanges() || !strings.EqualFold(s.Annotations[key], "true") {
		return nil
	}
	if hasAttribute(attributes, "preserve_client_ip.enabled=true") || (!s.awsTargetsPods() && !hasAttribute(attributes, "preserve_client_ip.enabled=false")) {
		return nil
	}
	return s.refuseAnnotation(key, "makes AWS ignore the source ranges unless client addresses are preserved; remove it, or add preserve_client_ip.enabled=true to the target group attributes")
}

func awsTerminatesTLS(s *Settings) *Finding {
	key, ports := aws+"ssl-cert", s.Annotations[aws+"ssl-ports"]
	if s.Annotations[key] == "" || (ports != "" && !s.listsServerPort(ports)) {
		return nil
	}
	return s.warnOfAnnotation(key, "ends TLS at the load balancer, so no client certificate reaches the API; remove it, or list only other ports in "+aws+"ssl-ports")
}

const proxyProtocolDetail = "sends the PROXY protocol to the API server, which does not speak it; turn it off for the API's port"

func awsProxyProtocol(s *Settings) *Finding {
	if s.Annotations[aws+"proxy-protocol"] == "*" {
		return s.warnOfAnnotation(aws+"proxy-protocol", proxyProtocolDetail)
	}
	if key := aws + "proxy-protocol-per-target-group"; s.listsServerPort(s.Annotations[key]) {
		return s.warnOfAnnotation(key, proxyProtocolDetail)
	}
	// The port's own attributes win over the general ones.
	for _, key := range []string{aws + "target-group-attributes." + strconv.Itoa(int(s.Ports[0].Port)), aws + "target-group-attributes", aws + "attributes"} {
		if hasAttribute(s.Annotations[key], "proxy_protocol_v2.enabled=false") {
			break
		}
		if hasAttribute(s.Annotations[key], "proxy_protocol_v2.enabled=true") {
			return s.warnOfAnnotation(key, proxyProtocolDetail)
		}
	}
	return nil
}

func awsNeedsNodePorts(s *Settings) *Finding {
	if s.nodePortsOff() && !s.awsTargetsPods() && (s.Class == awsController || s.Annotations[aws+"nlb-target-type"] == "instance") {
		return warnOfNodePorts("breaks AWS's instance targets; remove it, or set the annotation " + aws + "nlb-target-type to ip")
	}
	return nil
}

func (s *Settings) awsTargetsPods() bool {
	targets := s.Annotations[aws+"nlb-target-type"]
	return targets == "ip" || s.Annotations[aws+"type"] == "nlb-ip" || (targets == "" && s.Class == awsAutoMode)
}

func (s *Settings) listsServerPort(list string) bool {
	return slices.ContainsFunc(splitList(list), func(port string) bool {
		return port == "*" || port == s.Ports[0].Name || port == strconv.Itoa(int(s.Ports[0].Port))
	})
}

func hasAttribute(list, attribute string) bool {
	return slices.Contains(splitList(strings.ReplaceAll(list, " ", "")), attribute)
}

func azureProxyProtocol(s *Settings) *Finding {
	if key := azure + "pls-proxy-protocol"; strings.EqualFold(s.Annotations[key], "true") {
		return s.warnOfAnnotation(key, proxyProtocolDetail)
	}
	return nil
}

// Azure and k3s have no class, so only their own keys give them away.
func azureNeedsNodePorts(s *Settings) *Finding {
	if s.nodePortsOff() && hasKeyWithPrefix(s.Annotations, azure) {
		return warnOfNodePorts("breaks Azure's default health probe, which uses the node port; remove it")
	}
	return nil
}

func serviceLBNeedsNodePorts(s *Settings) *Finding {
	if s.nodePortsOff() && s.TrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal && hasKeyWithPrefix(s.Labels, "svccontroller.k3s.cattle.io/") {
		return warnOfNodePorts("breaks k3s's ServiceLB, which with externalTrafficPolicy Local forwards to the node port; remove one of the two")
	}
	return nil
}

func hasKeyWithPrefix(m map[string]string, prefix string) bool {
	for key := range m {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return false
}

func ciliumInvertsRanges(s *Settings) *Finding {
	if s.hasRanges() && strings.EqualFold(s.Annotations[ciliumRangesPolicy], "deny") {
		return s.refuseAnnotation(ciliumRangesPolicy, "makes Cilium let in everyone but the source ranges; remove the annotation")
	}
	return nil
}

func tailscaleIgnoresRanges(s *Settings) *Finding {
	const expose = "tailscale.com/expose"
	switch {
	case !s.hasRanges():
		return nil
	case s.Class == "tailscale":
		return &Finding{Refuse: true, Field: "loadBalancerSourceRanges", Detail: "class tailscale ignores source ranges, so the whole tailnet could connect; remove them, and use the tailnet's access rules"}
	case s.Annotations[expose] == "true":
		return s.refuseAnnotation(expose, "opens the API to the tailnet, past the source ranges; remove the annotation or the ranges")
	default:
		return nil
	}
}
