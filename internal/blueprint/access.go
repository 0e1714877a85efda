package blueprint

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/authconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/decode"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// An identityProvider is one entry of the Input's identityProviders.
type identityProvider struct {
	entry

	value v1alpha1.IdentityProvider
}

func readProviders(input fields.Map, problems *report.Problems) []identityProvider {
	items, _ := itemsOf(input, fieldProviders)
	checkLength(len(items), authconfig.MaxProviders, "providers", inputPath(fieldProviders), problems)
	providers := make([]identityProvider, len(items))
	var names nameChecker
	var earlier []v1alpha1.IdentityProvider
	for i, item := range items {
		p := &providers[i]
		p.path = inputPath(fieldProviders).Index(i)
		p.value = decode.Item[v1alpha1.Input, v1alpha1.IdentityProvider](item, inputPath(), p.path, &p.mistakes)
		p.name = string(p.value.Name)
		names.check(p.value.Name, p.path, &p.mistakes)
		checkPlaceholders(p.value.ClientID, p.path.Child("clientID"), &p.mistakes)
		checkItems(p.value.Namespaces, checkNamespacePattern, p.path.Child("namespaces"), &p.mistakes)
		authconfig.CheckProvider(&p.value, earlier, p.path, &p.mistakes)
		checkFieldsNotEmpty(item, p.path, &p.mistakes)
		earlier = append(earlier, p.value)
	}
	return providers
}

func defaultGrants(input *v1alpha1.Input) []v1alpha1.Grant {
	return ptr.Deref(ptr.Deref(input.Defaults, v1alpha1.Defaults{}).Access, v1alpha1.Access{}).Grants
}

// findProvider prefers an entry that is open to the XR, so that a name which is listed twice locks nobody out.
func (r *resolver) findProvider(name v1alpha1.Name) (found *identityProvider) {
	for i := range r.providers {
		if p := &r.providers[i]; p.value.Name == name && (found == nil || !r.isOpen(found.value.Namespaces)) {
			found = p
		}
	}
	return found
}

// serves reports whether a provider, which may be nil, admits the grants of a source.
func (r *resolver) serves(p *identityProvider, source model.GrantSource) bool {
	return p != nil && (source != model.FromSpec || r.isOpen(p.value.Namespaces))
}

// settingsOf returns a provider as this cluster uses it.
func (r *resolver) settingsOf(p *identityProvider) v1alpha1.IdentityProvider {
	settings := p.value
	settings.ClientID, settings.Namespaces = r.expand(settings.ClientID), nil
	return settings
}

// access joins the XR's grants and the platform's to their providers. It returns nil if the cluster has no logins.
func (r *resolver) access() *model.Access {
	own := r.spec.value.Access
	if own == nil && r.record.HasLogins() {
		return &model.Access{}
	} else if own == nil {
		return nil
	}
	ownPath := specPath("access", "grants")
	authconfig.CheckGrants(own.Grants, ownPath, &r.verdict.Spec)
	authconfig.WarnOfWildcards(own.Grants, ownPath, &r.verdict.Warnings)

	var given []model.GivenGrant
	var providers []v1alpha1.IdentityProvider
	add := func(source model.GrantSource, grants []v1alpha1.Grant, path *field.Path) {
		for i, grant := range grants {
			p := r.findProvider(grant.Provider)
			g := model.GivenGrant{Grant: grant, Source: source, Withdrawn: !r.serves(p, source)}
			given = append(given, g)
			if !g.Withdrawn {
				providers = append(providers, r.settingsOf(p))
			}
			isClosed := p != nil && g.Withdrawn
			if (isClosed || !r.refuseMistakes(mistakesFor(r.providers, string(g.Provider)))) && g.Withdrawn {
				r.reportWithdrawn(g, isClosed, path.Index(i).Child("provider"))
			}
		}
	}
	add(model.FromSpec, own.Grants, ownPath)
	add(model.FromDefaults, defaultGrants(&r.input.value), inputPath("defaults", "access", "grants"))
	return model.NewAccess(true, given, providers)
}

// reportWithdrawn refuses a new grant of the XR whose provider the XR may not use. If the platform takes a provider
// away from a grant that runs, or from a default grant, the grant only admits nobody.
func (r *resolver) reportWithdrawn(g model.GivenGrant, isClosed bool, at *field.Path) {
	var open []string
	for i, p := range r.providers {
		if r.serves(&r.providers[i], g.Source) {
			open = append(open, p.name)
		}
	}
	problems, problem := &r.verdict.Spec, "is not an identity provider of this platform"
	if isClosed {
		problems, problem = &r.verdict.Policy, "is not open to namespace "+report.Word(r.xr.Namespace)
	}
	recorded := ptr.Deref(r.record.Access, model.Access{})
	if g.Source != model.FromSpec {
		problems = &r.verdict.Warnings
	}
	r.verdict.AddFault(problems, model.Fault{
		Path: at, InRecord: slices.Contains(recorded.Grants, g.Grant) || slices.Contains(recorded.Withdrawn, g.Grant),
		Detail: report.Quote(g.Provider) + " " + problem + ", so the grant admits nobody; the providers are: " +
			report.List(open),
	})
}
