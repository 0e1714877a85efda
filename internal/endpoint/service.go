package endpoint

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// build returns the Service to apply. Without publishDNS it has no hostname for
// external-dns, which would merge the addresses of two Services with one name.
func (s *Service) build(owner string, settings *Settings, publishDNS bool) object.Object {
	labels := object.TextMap(settings.Labels)
	labels[v1alpha1.LabelOwner] = object.Text(owner)
	labels[v1alpha1.LabelEndpoint] = object.Text(s.endpoint)

	annotations := object.TextMap(settings.Annotations)
	for _, key := range HostnameAnnotations() {
		if publishDNS {
			annotations.SetText(key, settings.Hostname)
		} else {
			delete(annotations, key)
		}
	}
	annotations.SetText(AnnotationApplied, settings.encode())
	s.store(annotations)

	service := object.New("v1", "Service", s.name, labels, annotations)
	service["spec"] = s.buildSpec(owner, settings).Value()
	return service
}

func (s *Service) buildSpec(owner string, settings *Settings) object.Object {
	spec := object.Object{
		"type":     object.Text(corev1.ServiceTypeLoadBalancer),
		"selector": k3k.ServerSelector(owner).Value(),
		"ports":    object.List(settings.Ports, func(p Port) *structpb.Value { return s.buildPort(p, settings).Value() }),
	}
	if settings.Class != "" {
		// If admission rewrote our class, sending ours again would be an edit.
		spec.SetText("loadBalancerClass", s.class())
	}
	spec.SetTexts("loadBalancerSourceRanges", settings.SourceRanges)
	spec.SetText("loadBalancerIP", settings.IP)
	spec.SetText("externalTrafficPolicy", string(settings.TrafficPolicy))
	if settings.NodePorts != nil {
		spec["allocateLoadBalancerNodePorts"] = structpb.NewBoolValue(*settings.NodePorts)
	}
	if len(settings.Families) > 0 {
		spec["ipFamilies"] = object.List(settings.Families, object.Text)
	}
	spec.SetText("ipFamilyPolicy", string(settings.FamilyPolicy))
	if settings.FamilyPolicy == "" && s.applied.DualStack() && !s.recovered {
		// The API server keeps a policy that is merely left out.
		spec["ipFamilyPolicy"] = object.Text(corev1.IPFamilyPolicySingleStack)
	}
	return spec
}

func (s *Service) buildPort(p Port, settings *Settings) object.Object {
	if slices.ContainsFunc(s.strayPorts(settings), func(stray Port) bool { return stray.Name == p.Name }) {
		p.Name = fmt.Sprintf("%s-%d-restored", strings.ToLower(string(p.Protocol)), p.Port)
	}
	port := object.Object{
		"name":       object.Text(p.Name),
		"port":       object.Int(p.Port),
		"targetPort": object.Int(p.TargetPort),
		"protocol":   object.Text(p.Protocol),
	}
	if settings.nodePortsOff() {
		// Only an explicit zero frees a node port that is already allocated.
		port["nodePort"] = object.Int(0)
	}
	return port
}

// strayPorts returns ports of ours that someone has renumbered. To server-side
// apply each is now their entry, which we cannot remove, and which holds a name
// that ours must then do without.
func (s *Service) strayPorts(settings *Settings) []Port {
	return slices.DeleteFunc(livePorts(s.live), func(live Port) bool {
		ours := slices.ContainsFunc(settings.Ports, live.Clashes) || (!s.recovered && slices.ContainsFunc(s.applied.Ports, live.Clashes))
		return ours || !slices.ContainsFunc(settings.Ports, func(p Port) bool { return p.Name == live.Name })
	})
}
