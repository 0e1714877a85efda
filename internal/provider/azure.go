package provider

const (
	azureKey         = "service.beta.kubernetes.io/azure-"
	azureDenyOthers  = azureKey + "deny-all-except-load-balancer-source-ranges"
	azureRangesTwice = "is an error on Azure beside loadBalancerSourceRanges; keep only one"
)

var _ = register(implementation{
	name:      "Azure",
	alsoTakes: classless,
	prefixes:  []string{azureKey},
	identity: append(fixed(azureKey, "load-balancer-internal-subnet"),
		annotation{keys: []string{azureKey + "load-balancer-internal"}, meaning: only("true")},
	),
	addressKeys: []string{
		azureKey + "load-balancer-ipv4", azureKey + "load-balancer-ipv6", azureKey + "pip-name",
	},
	dnsKeys:             []string{azureKey + "dns-label-name"},
	rangeKeys:           []string{azureKey + "allowed-ip-ranges"},
	closesOtherFamilies: true,
	rules: []rule{
		refuse(onKey(azureKey+"load-balancer-internal"), "is not a spelling that Azure reads, so the API would be "+
			`public; write "true"`, looksTrue(azureKey+"load-balancer-internal")),
		refuse(onKey(azureKey+"allowed-ip-ranges"), azureRangesTwice, hasRangesField),
		refuse(onKey(rangesKey), azureRangesTwice, hasRangesField),
		warn(onKey(azureKey+"disable-load-balancer-nsg-rule"), "keeps Azure from writing rules for the source ranges; "+
			"remove it, or write them yourself", hasRanges,
			isAnyCase(azureKey+"disable-load-balancer-nsg-rule", "true")),
		warn(onRanges(), "Azure also lets in the whole virtual network; set the annotation "+azureDenyOthers+
			` to "true", or to "false" if that is meant`, not(has(azureDenyOthers))),
		warn(onKey(azureKey+"allowed-service-tags"), "lets in more than the source ranges; keep only one", hasRanges),
		warn(onKey(azureKey+"pls-create"), "adds an endpoint through Private Link, past the source ranges; "+
			"limit it with the annotation pls-visibility", hasRanges, isAnyCase(azureKey+"pls-create", "true"),
			not(has(azureKey+"pls-visibility"))),
		warn(onKey(azureKey+"load-balancer-enable-high-availability-ports"), "forwards every port, not only ours; "+
			"remove it", isAnyCase(azureKey+"load-balancer-enable-high-availability-ports", "true")),
		warn(onKey(azureKey+"pls-proxy-protocol"), sendsProxyProtocol,
			isAnyCase(azureKey+"pls-proxy-protocol", "true")),
		warn(onNodePortsOff(), "breaks Azure's default health probe, which uses the node port; remove it"),
	},
})
