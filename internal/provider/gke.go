package provider

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

const (
	gkeLegacyExternal = "networking.gke.io/l4-regional-external-legacy"
	gkeLegacyInternal = "networking.gke.io/l4-regional-internal-legacy"
	gkeExternal       = "networking.gke.io/l4-regional-external"
	gkeInternal       = "networking.gke.io/l4-regional-internal"
	gkeType           = "networking.gke.io/load-balancer-type"
	gkeOldType        = "cloud.google.com/load-balancer-type"
	gkeAddresses      = "networking.gke.io/load-balancer-ip-addresses"
)

func gkeLegacy() *implementation {
	return &implementation{
		classes:  []string{gkeLegacyExternal, gkeLegacyInternal},
		identity: gkeNetwork(),
		waiting: "GKE's legacy controller is off by default: " +
			"the cloud controller manager must list gke-service in --controllers.",
		rules: []rule{gkeExternalButInternal, gkeMixedProtocols},
	}
}

func gke() *implementation {
	return &implementation{
		classes:     []string{gkeExternal, gkeInternal},
		identity:    gkeNetwork(),
		addressKeys: []string{gkeAddresses},
		waiting:     "This class needs a recent GKE, such as 1.33.1-gke.1779000 or later.",
		rules:       []rule{gkeExternalButInternal, ipConflictsWith(gkeAddresses)},
	}
}

// With no class, annotations choose the scheme and the controller.
func gkeWithoutClass() *implementation {
	return &implementation{
		alsoTakes: classless,
		identity: append(gkeNetwork(),
			annotation{keys: []string{gkeType, gkeOldType}, meaning: inAnyCase("internal")},
			annotation{keys: []string{"cloud.google.com/l4-rbs"}},
		),
		addressKeys: []string{gkeAddresses},
		rules:       []rule{ipConflictsWith(gkeAddresses)},
	}
}

func gkeNetwork() []annotation {
	return []annotation{
		{keys: []string{"networking.gke.io/internal-load-balancer-subnet"}},
		{keys: []string{"cloud.google.com/network-tier"}, meaning: inAnyCase("standard")},
	}
}

func gkeExternalButInternal(s *model.Settings) *Finding {
	if s.Class != gkeExternal && s.Class != gkeLegacyExternal {
		return nil
	}
	for _, key := range []string{gkeType, gkeOldType} {
		if strings.EqualFold(strings.TrimSpace(s.Annotations[key]), "internal") {
			return refuseAnnotation(s, key, fmt.Sprintf(
				"loses to class %s, so the API would be public; use class %s, or remove the annotation",
				s.Class, strings.Replace(s.Class, "external", "internal", 1)))
		}
	}
	return nil
}

func gkeMixedProtocols(s *model.Settings) *Finding {
	i := slices.IndexFunc(s.Ports, func(p model.Port) bool { return p.Protocol != corev1.ProtocolTCP })
	if i < 0 {
		return nil
	}
	return &Finding{Field: "additionalPorts", Detail: fmt.Sprintf(
		"%s port %d cannot share a GKE legacy load balancer with TCP; remove it, or use another class",
		report.Word(string(s.Ports[i].Protocol)), s.Ports[i].Port)}
}
