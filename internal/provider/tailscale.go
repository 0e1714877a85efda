package provider

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// The Tailscale operator's annotation works on a Service of any class.
func tailscale() *implementation {
	proxyErrors := []string{"ProxyInvalid", "ProxyFailed"}
	return &implementation{
		classes:   []string{"tailscale"},
		alsoTakes: everything,
		failures: []failure{
			{conditionType: "TailscaleProxyReady", status: metav1.ConditionFalse, reasons: proxyErrors},
			{conditionType: "TailscaleIngressSvcValid", status: metav1.ConditionFalse},
		},
		waiting: "Tailscale names the device after the namespace and Service, in at most 63 characters; " +
			"the annotation tailscale.com/hostname sets a shorter name.",
		rules: []rule{tailscaleIgnoresRanges, ipIgnoredBy("tailscale")},
	}
}

func tailscaleIgnoresRanges(s *model.Settings) *Finding {
	const expose = "tailscale.com/expose"
	switch {
	case !hasRanges(s):
		return nil
	case s.Class == "tailscale":
		return &Finding{Refuse: true, Field: "loadBalancerSourceRanges", Detail: "class tailscale ignores source " +
			"ranges, so the whole tailnet could connect; remove them, and use the tailnet's access rules"}
	case s.Annotations[expose] == "true":
		return refuseAnnotation(s, expose,
			"opens the API to the tailnet, past the source ranges; remove the annotation or the ranges")
	default:
		return nil
	}
}
