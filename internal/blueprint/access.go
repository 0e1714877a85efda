package blueprint

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// addAccess joins the XR's grants and the platform's to their providers, and makes the servers read the result.
func (r *resolver) addAccess(b *model.Blueprint) {
	own := r.spec.value.Access
	if own == nil && !access.IsOn(r.observed) {
		return
	}
	b.Access = &model.Access{Enabled: own != nil}
	if own != nil {
		path := specPath("access", "grants")
		authconfig.CheckGrants(own.Grants, path, &r.verdict.Spec)
		authconfig.WarnOfWildcards(own.Grants, path, &r.verdict.Warnings)
		for i, g := range own.Grants {
			r.addOwnGrant(b.Access, g, path.Index(i))
		}
		for _, g := range defaultGrants(&r.input.value) {
			r.addGrant(b.Access, g)
		}
	}
	access.Check(r.observed, b.Access, b.Cluster, r.verdict)
	b.AddedEntries = authconfig.Entries(r.observed.XR.Name)
	b.Cluster = k3k.WithEntries(b.Cluster, b.AddedEntries)
}

func defaultGrants(input *v1alpha1.Input) []v1alpha1.Grant {
	return ptr.Deref(ptr.Deref(input.Defaults, v1alpha1.Defaults{}).Access, v1alpha1.Access{}).Grants
}

func findProvider(providers []v1alpha1.IdentityProvider, name v1alpha1.Name) *v1alpha1.IdentityProvider {
	if i := slices.IndexFunc(providers, func(p v1alpha1.IdentityProvider) bool { return p.Name == name }); i >= 0 {
		return &providers[i]
	}
	return nil
}

func (r *resolver) addGrant(a *model.Access, g v1alpha1.Grant) {
	provider := findProvider(r.input.value.IdentityProviders, g.Provider)
	if provider == nil || slices.Contains(a.Grants, g) {
		return
	}
	a.Grants = append(a.Grants, g)
	if findProvider(a.Providers, g.Provider) == nil {
		used := *provider
		used.ClientID, used.Namespaces = r.expand(provider.ClientID), nil
		a.Providers = append(a.Providers, used)
	}
}

// addOwnGrant refuses a new grant whose provider the XR may not use. If the platform takes a provider
// away from a grant that runs, the grant is only left out, because a refusal would keep it working.
func (r *resolver) addOwnGrant(a *model.Access, g v1alpha1.Grant, at *field.Path) {
	var open []v1alpha1.Name
	for _, p := range r.input.value.IdentityProviders {
		if r.isOpen(p.Namespaces) {
			open = append(open, p.Name)
		}
	}
	if slices.Contains(open, g.Provider) {
		r.addGrant(a, g)
		return
	}
	a.Withdrawn = append(a.Withdrawn, g)
	problems, problem := &r.verdict.Policy, "is not open to namespace "+report.Word(r.observed.XR.Namespace)
	if findProvider(r.input.value.IdentityProviders, g.Provider) == nil {
		problems, problem = &r.verdict.Spec, "is not an identity provider of this platform"
	}
	r.verdict.AddFault(problems, model.Fault{
		Path: at.Child("provider"), InObject: access.WasApplied(r.observed, g),
		Detail: report.Quote(g.Provider) + " " + problem + ", so the grant admits nobody; the providers are: " +
			report.List(open),
	})
}

// checkPlatformAccess checks the Input's identity providers and default grants.
func checkPlatformAccess(input *v1alpha1.Input, problems *report.Problems) {
	path := inputPath("identityProviders")
	var names nameChecker
	for i, p := range input.IdentityProviders {
		names.check(p.Name, path.Index(i), problems)
		checkPlaceholders(p.ClientID, path.Index(i).Child("clientID"), problems)
		checkItems(p.Namespaces, checkNamespacePattern, path.Index(i).Child("namespaces"), problems)
	}
	authconfig.CheckProviders(input.IdentityProviders, path, problems)

	grants, path := defaultGrants(input), inputPath("defaults", "access", "grants")
	authconfig.CheckGrants(grants, path, problems)
	for i, g := range grants {
		if findProvider(input.IdentityProviders, g.Provider) == nil {
			problems.Add(path.Index(i).Child("provider"),
				"%s is not in input.identityProviders; add it, or use one of: %s",
				report.Quote(g.Provider), report.List(names.seen))
		}
	}
}
