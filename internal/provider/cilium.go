package provider

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

const ciliumRangesPolicy = "service.cilium.io/src-ranges-policy"

// Cilium is also the service proxy, and so sees Services of every class.
func cilium() *implementation {
	return &implementation{
		classes:     []string{"io.cilium/bgp-control-plane", "io.cilium/l2-announcer", "io.cilium/node"},
		alsoTakes:   everything,
		addressKeys: []string{"lbipam.cilium.io/ips"},
		rangeKeys:   []string{ciliumRangesPolicy},
		failures: []failure{
			{conditionType: "cilium.io/IPAMRequestSatisfied", status: metav1.ConditionFalse},
			{conditionType: "io.cilium/lb-ipam-request-satisfied", status: metav1.ConditionFalse},
		},
		waiting: "Cilium needs this class's feature turned on, and for BGP or L2 an IP pool that selects the Service.",
		rules:   []rule{ciliumInvertsRanges},
	}
}

func ciliumInvertsRanges(s *model.Settings) *Finding {
	if hasRanges(s) && strings.EqualFold(s.Annotations[ciliumRangesPolicy], "deny") {
		return refuseAnnotation(s, ciliumRangesPolicy,
			"makes Cilium let in everyone but the source ranges; remove the annotation")
	}
	return nil
}
