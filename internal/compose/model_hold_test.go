package compose_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// This file adds to a history what a hold is about: typos, logins, and whatever can befall the record.

// The states of an identity provider in the Input.
const (
	present  = "present"
	edited   = "edited"
	closed   = "closed"
	mistaken = "mistaken"
	gone     = "gone"
)

// mistakes has its own dice, so that a seed plays the same endpoints with or without it.
type mistakes struct {
	*history

	dice *rand.Rand

	// A grant is written as in "corp:developers edit". grants is nil if the XR has no spec.access.
	grants, defaultGrants sets.Set[string]
	providers             map[string]string
	ranges                string

	xrTypo, inputTypo string

	// backup holds the keys that an earlier copy of the XR listed.
	backup []string
}

func newMistakes(h *history, seed uint64) *mistakes {
	m := &mistakes{history: h, dice: rand.New(rand.NewPCG(seed, 1)), defaultGrants: sets.New("corp:platform admin")}
	m.providers = map[string]string{"corp": present, "ci": present}
	m.RemembersRequirements = seed%7 > 0
	m.backup = slices.Collect(maps.Keys(h.Composed))
	if m.dice.IntN(5) > 0 {
		m.grants = sets.New("corp:developers edit", "ci:jobs view")
	}
	m.apply()
	h.Settle()
	return m
}

func grantsOf(grants sets.Set[string], groupKey string) []any {
	list := []any{}
	for _, grant := range sets.List(grants) {
		parts := strings.FieldsFunc(grant, func(r rune) bool { return r == ':' || r == ' ' })
		list = append(list, fields.Map{"provider": parts[0], groupKey: parts[1], "role": parts[2]})
	}
	return list
}

// misspelt returns a key, or its typo if that is the typo in force.
func misspelt(key, typo, inForce string) string {
	if typo == inForce {
		return typo
	}
	return key
}

// apply writes the logins, the source ranges and the typos into the XR and the Input.
func (m *mistakes) apply() {
	spec := m.XR.Object("spec").Without("access", "acess", "srevers")
	if m.grants != nil {
		grants := grantsOf(m.grants, misspelt("group", "grop", m.xrTypo))
		spec[misspelt("access", "acess", m.xrTypo)] = fields.Map{"grants": grants}
	}
	if m.xrTypo == "srevers" {
		spec["srevers"] = 1.0
	}
	if spec.Has("expose", "loadBalancer") {
		spec = spec.With(strings.Fields(m.ranges), "expose", "loadBalancer", "loadBalancerSourceRanges")
	}
	m.XR = fields.With(m.XR, fields.Map(spec), "spec")

	providers := []any{}
	for _, name := range slices.Sorted(maps.Keys(m.providers)) {
		p := fields.Map{"name": name, "issuerURL": "https://" + name + ".example.com", "clientID": m.providers[name]}
		switch m.providers[name] {
		case gone:
			continue
		case closed:
			p["namespaces"] = []any{"other"}
		case mistaken:
			p["clientId"] = "typo"
		}
		providers = append(providers, p)
	}
	defaults := fields.Map{"grants": grantsOf(m.defaultGrants, "group")}
	m.Input = testkit.Object{
		"apiVersion": testkit.Ours + "v1alpha1", "kind": "Input",
		misspelt("identityProviders", "identityProvders", m.inputTypo): providers,
		"defaults": fields.Map{misspelt("access", "acess", m.inputTypo): defaults},
	}
	if m.inputTypo == "polcy" {
		m.Input["polcy"] = fields.Map{}
	}
	m.Log("grants %v, default grants %v, providers %v, ranges %q, typos %q and %q",
		sets.List(m.grants), sets.List(m.defaultGrants), m.providers, m.ranges, m.xrTypo, m.inputTypo)
}

func toggle(grants sets.Set[string], grant string) sets.Set[string] {
	return sets.New(grant).SymmetricDifference(grants)
}

func (m *mistakes) edit() {
	switch m.dice.IntN(12) {
	case 0, 1, 2:
		m.xrTypo = pick(m.dice, "", "", "", "srevers", "srevers", "acess", "grop")
	case 3:
		m.inputTypo = pick(m.dice, "", "", "", "polcy", "identityProvders", "acess")
	case 4, 5, 6:
		m.grants = toggle(m.grants, pick(m.dice, "corp:developers edit", "corp:developers admin", "ci:jobs view"))
	case 7:
		m.grants = pick(m.dice, nil, m.grants)
	case 8:
		m.defaultGrants = toggle(m.defaultGrants, pick(m.dice, "corp:platform admin", "ci:platform view"))
	case 9, 10:
		m.providers[pick(m.dice, "corp", "ci")] = pick(m.dice, present, present, edited, closed, mistaken, gone)
	default:
		m.ranges = pick(m.dice, "", "10.0.0.0/8", "10.1.0.0/16")
	}
	m.apply()
}

func (m *mistakes) accident() {
	switch m.dice.IntN(7) {
	case 0:
		m.damageRecord()
	case 1:
		m.Log("the Cluster is left with no label, and a new XR adopts it")
		m.SetField(testkit.KeyCluster, nil, "metadata", "labels")
		m.Succeed(m.XR.Without("status"))
		m.Adopt()
		m.matchCluster()
		m.XR = m.XR.With(m.Object(testkit.KeyCluster).Get("spec", "tlsSANs"), "spec", "tlsSANs")
		if m.Reconcile(); m.controlsCluster() {
			m.Count("adopted")
		}
		m.submit()
	case 2, 3:
		m.Log("the XR is restored from a backup that lists %v", m.backup)
		m.Restore(m.XR.Without("status"), m.backup...)
		m.inputTypo = pick(m.dice, m.inputTypo, "polcy")
		m.apply()
	case 4:
		m.Log("the Secret for logins is deleted")
		m.Remove(testkit.KeyAccess)
	default:
		if keys := m.ServiceKeys(); len(keys) > 0 {
			key := pick(m.dice, keys...)
			m.Log("%s is deleted", key)
			m.Remove(key)
		}
	}
}

// damageRecord removes the record, or changes what it says.
func (m *mistakes) damageRecord() {
	annotate := func(name, value string) {
		m.SetField(testkit.KeyCluster, value, "metadata", "annotations", testkit.Ours+name)
	}
	record := m.Object(testkit.KeyCluster).Annotation(testkit.Ours + "record")
	how := pick(m.dice, "removed", "edited", "copied from another Cluster")
	m.Log("the record is %s", how)
	switch forged := strings.Replace(record, `"spec":{`, `"spec":{"forged":true,`, 1); how {
	case "removed":
		m.LoseRecord()
	case "edited":
		annotate("record",
			strings.ReplaceAll(forged, `"source":"defaults"`, `"source":"spec"`))
	default:
		forged = strings.Replace(forged, `"name":"guest"`, `"name":"other"`, 1)
		annotate("record", forged)
		annotate("record-sha256", model.Hash([]byte(forged)))
	}
}

func (m *mistakes) controlsCluster() bool {
	return m.Object(testkit.KeyCluster).Has("metadata", "ownerReferences")
}

func (m *mistakes) stepAndReconcile() {
	if roll := m.dice.IntN(20); roll < 9 {
		m.edit()
	} else if roll < 11 {
		m.accident()
	}
	before := m.Clone()
	record := before.Object(testkit.KeyCluster).Annotation(testkit.Ours + "record")
	isDamaged, controlled := record == "" || strings.Contains(record, "forged"), m.controlsCluster()
	m.Reconcile()

	switch {
	case m.Last.Held && (isDamaged || before.Object(testkit.KeyCluster).Label(testkit.Ours+"owner") == ""):
		m.Failf("the XR is held with a record that cannot be trusted")
	case m.Last.Fatal != "" && controlled && !isDamaged && !strings.Contains(m.Last.Fatal, "already exists"):
		m.Failf("the refusal is fatal, though the XR has a record: %s", m.Last.Fatal)
	case m.Last.Held && m.Condition("Synced").Text("status") == "True":
		m.checkHold(before)
		if !controlled {
			m.Count("taken back in a hold")
		}
	}
}

// mayStay reports whether a hold leaves a grant in place.
func (m *mistakes) mayStay(grant string) bool {
	provider := m.providers[strings.Split(grant, ":")[0]]
	if m.inputTypo == "identityProvders" {
		provider = present
	}
	// With no spec.access, any unknown key of the spec may be a typo for it.
	accessIsUnclear := m.XR.Has("spec", "acess") || (m.grants == nil && m.xrTypo == "srevers")
	if strings.Contains(grant, ":platform ") {
		return provider != gone && (m.grants != nil || accessIsUnclear) &&
			(m.defaultGrants.Has(grant) || m.inputTypo == "acess")
	}
	return provider != gone && provider != closed &&
		(m.grants.Has(grant) || accessIsUnclear || (m.xrTypo == "grop" && m.grants.Len() > 0))
}

// checkHold is for a held reconcile in which every write succeeded.
func (m *mistakes) checkHold(before *testkit.World) {
	for grant := range before.Admitted().Union(m.Admitted()) {
		switch stays := m.Admitted().Has(grant); {
		case stays && !m.mayStay(grant):
			m.Failf("a hold did not revoke %s", grant)
		case !stays && m.mayStay(grant) && !m.WritesFailed && !m.clusterHasRefused:
			m.Failf("a hold locked out %s", grant)
		case !stays:
			m.Count("revoked in a hold")
		}
	}
	config := string(testkit.Data(m.Object(testkit.KeyAccess), "authentication.conf"))
	for name, provider := range m.providers {
		_, settings, isUsed := strings.Cut(config, "username:\n      claim: sub\n      prefix: '"+name+":'")
		settings, _, _ = strings.Cut(settings, "url:")
		isValid := provider != mistaken && provider != gone && m.inputTypo != "identityProvders"
		if isUsed && (strings.Contains(settings, mistaken) || (isValid && !strings.Contains(settings, provider))) {
			m.Failf("provider %s is %s, and has the settings %s", name, provider, settings)
		} else if isUsed && provider == edited {
			m.Count("a provider edited in a hold")
		}
	}
	if len(m.ServiceKeys()) > len(before.ServiceKeys()) {
		m.Count("repaired in a hold")
	}
}

// correct removes every typo, and lets an adoption that is still refused become a take-back.
func (m *mistakes) correct() {
	m.xrTypo, m.inputTypo, m.providers = "", "", map[string]string{"corp": present, "ci": present}
	if m.grants == nil && m.Object(testkit.KeyCluster).Has("spec", "secretMounts") && !m.controlsCluster() {
		m.grants = sets.New[string]() // With no record, only spec.access explains the Cluster's logins.
	}
	m.SetField(testkit.KeyCluster, "guest", "metadata", "labels", testkit.Ours+"owner")
	m.apply()
}

func (m *mistakes) checkConverged() {
	wanted := sets.New[string]()
	if m.grants != nil {
		wanted = m.grants.Union(m.defaultGrants)
	}
	if !m.Admitted().Equal(wanted) {
		m.Failf("the grants end as %v, and not %v", sets.List(m.Admitted()), sets.List(wanted))
	}
}
