package blueprint_test

import (
	"strings"
	"testing"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

func TestSizesAndVersions(t *testing.T) {
	const versions = `allowedVersions: ["v1.33.*", v1.34.1-k3s1]`
	for name, c := range map[string]struct{ policy, passes, breaks, says string }{
		"Servers":   {`maxServers: 3`, `servers: 3`, `servers: 99`, "99 is too many; the most allowed is 3"},
		"Agents":    {`maxAgents: 0`, `agents: 0`, `agents: 1`, "spec.agents: 1 is too many"},
		"Latest":    {versions, `version: v1.33.4+k3s1`, `version: latest`, `spec.version: "latest" is not allowed`},
		"Spelling":  {versions, `version: v1.34.1+k3s1`, `version: v1.34.2+k3s1`, "allowed versions: v1.33.*"},
		"HostsOwn":  {`allowedVersions: []`, ``, `version: v1.33.4+k3s1`, "spec.version"},
		"NoOverlap": {versions, `version: v1.33.0-k3s1`, `version: v1.330.0-k3s1`, "spec.version"},
	} {
		t.Run(name, func(t *testing.T) {
			policy := "{policy: {" + c.policy + "}}"
			expect(t, "{"+c.passes+"}", policy, "Valid")
			expect(t, "{"+c.breaks+"}", policy, "PolicyViolation", c.says)
		})
	}
	expect(t, `{servers: 99, agents: 99, version: v9.9.9+k3s1}`, `{policy: {}}`, "Valid")
	expect(t, `{}`, `{defaults: {cluster: {servers: 5}}, policy: {maxServers: 3}}`,
		"PolicyViolation", "input.defaults.cluster.servers: 5 is too many")
}

func TestExemptNamespaces(t *testing.T) {
	expect(t, `{mode: virtual}`, `{policy: {exemptNamespaces: ["test*"]}}`, "Valid")
	expect(t, `{mode: virtual}`, `{policy: {exemptNamespaces: [test, "*-testing"]}}`, "PolicyViolation")
}

func TestProfileIsOpenOnlyToItsNamespaces(t *testing.T) {
	const profiles = `profiles: [
		{name: public, namespaces: ["edge-*"], loadBalancer: {}},
		{name: nobody, namespaces: [], loadBalancer: {}},
		{name: internal, namespaces: ["edge-*", testing], loadBalancer: {}},
		{name: shared, namespaces: ["edge-*"], gateway: {parentRef: {name: a}, hostname: a.example.com}}]`
	for _, rest := range []string{
		``, `policy: {}`, `policy: {enforcement: Warn}`, `policy: {exemptNamespaces: [testing]}`,
	} {
		input := "{" + profiles + ", " + rest + "}"
		expect(t, `{expose: {loadBalancer: {profile: internal}}}`, input, "Valid")
		for _, expose := range []string{
			`loadBalancer: {profile: public}`, `loadBalancer: {profile: nobody}`,
			`additionalLoadBalancers: [{name: a, profile: public}]`,
		} {
			expect(t, "{expose: {"+expose+"}}", input,
				"PolicyViolation", "is not open to namespace testing; the profiles are: internal")
		}
		expect(t, `{expose: {gateway: {profile: shared}}}`, input, "PolicyViolation", "is not open to namespace")
	}
	expect(t, `{expose: {loadBalancer: {}}}`, "{"+profiles+", defaults: {loadBalancer: {profile: public}}}",
		"PolicyViolation", "is not open to namespace")
}

func TestExtraFieldsAreLeftAlone(t *testing.T) {
	const spec = `{servers: 3, costCentre: {id: 7}}`
	expect(t, spec, `{}`, "InvalidSpec", "spec.costCentre: unknown field")
	resolved, c := resolve(spec, testkit.Input(`{extraFields: [costCentre], policy: {}}`))
	testkit.Equal(t, "reason", "Valid", c.Reason)
	without, _ := resolve(`{servers: 3}`, nil)
	testkit.Equal(t, "blueprint", without, resolved)
}

func TestMistakesInThePlatformsFields(t *testing.T) {
	for input, says := range map[string]string{
		`extraFields: [servers]`:                         `input.extraFields[0]: "servers" is a field of every`,
		`extraFields: [profile]`:                         `input.extraFields[0]: "profile" is a field of every`,
		`extraFields: [access]`:                          `input.extraFields[0]: "access" is a field of every`,
		`extraFields: [restartedAt]`:                     `input.extraFields[0]: "restartedAt" is a field of every`,
		`extraFields: [spec.costCentre]`:                 "directly under spec",
		`policy: {maxServers: 0}`:                        "input.policy.maxServers: 0 is too few",
		`policy: {allowedVersions: ["1.33.*"]}`:          "which all start with v",
		`policy: {exemptNamespaces: [Team_A]}`:           "matches no namespace",
		`profiles: [{name: a, namespaces: null}]`:        "input.profiles[0].namespaces: is empty",
		`defaults: {kubeconfig: {labels: {a: "{nam}"}}}`: "input.defaults.kubeconfig.labels[a]",
	} {
		expect(t, `{profile: a}`, "{"+input+"}", "InvalidInput", says)
	}
}

func TestKubeconfigMetadata(t *testing.T) {
	const defaults = `defaults: {kubeconfig: {labels: {a: "{name}", b: platform}, annotations: {c: "{namespace}"}}}`
	const spec = `{kubeconfig: {labels: {b: mine}, annotations: {d: "{name}"}}}`
	resolved, _ := resolve(spec, testkit.Input("{"+defaults+"}"))
	testkit.Equal(t, "metadata", model.Metadata{
		Labels:      map[string]string{"a": "guest", "b": "mine"},
		Annotations: map[string]string{"c": "testing", "d": "{name}"},
	}, resolved.Kubeconfig)

	expect(t, `{}`, "{"+defaults+", policy: {}}", "Valid")
	expect(t, spec, `{policy: {allowedFields: [kubeconfig]}}`, "Valid")
	expect(t, spec, `{policy: {allowedFields: [kubeconfig.labels]}}`, "PolicyViolation", "kubeconfig.annotations")
	expect(t, `{kubeconfig: {labels: {virtualcluster.fn.crossplane.io/owner: other}}}`, `{}`, "InvalidSpec", "reserved")

	// It fits with the sample name that the Input is checked with, and not with this one.
	long := `{defaults: {kubeconfig: {labels: {a: "{name}` + strings.Repeat("x", 59) + `"}}}}`
	expect(t, `{}`, long, "InvalidSpec", "input.defaults.kubeconfig.labels[a]")
}
