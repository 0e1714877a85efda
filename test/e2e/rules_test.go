package e2e

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// A rule is one of the XRD's CEL rules, by the field that it blames.
type rule struct{ field, message string }

// The verdicts show that a spec is refused. This shows that no rule is dead, in
// any of the places where the schema repeats it.
func TestEveryCELRuleRefusesSomething(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	var causes []metav1.StatusCause
	refused := func(name, spec string) {
		t.Helper()
		xr, err := stack.NewXR(client.ObjectKey{Namespace: namespace, Name: name}, spec)
		expect.NoError(t, err)
		applied := client.ApplyConfigurationFromUnstructured(xr)
		err = host.Client.Apply(t.Context(), applied, client.FieldOwner("user"), client.DryRunAll)
		status, ok := errors.AsType[*apierrors.StatusError](err)
		if !ok || !apierrors.IsInvalid(err) {
			t.Errorf("%s with spec %s: want it refused as invalid, got error %v", name, spec, err)
			return
		}
		causes = append(causes, status.Status().Details.Causes...)
	}

	for _, name := range []string{"a.b", "k3k-a", "system"} {
		refused(name, `{}`)
	}
	refused("new", `expose: {nodePort: {}, ingress: {}}`)
	refused("new", `expose: {annotations: {"a b": c, crossplane.io/a: b}}`)
	refused("new", `expose: {additionalLoadBalancers: [{name: default}]}`)
	refused("new", `access: {grants: [{provider: corp}]}`)
	refused("new", `{mode: hcp, expose: {loadBalancer: {}}}`)
	refused("new", `expose: {gateway: {hostname: 192.0.2.1, routeBy: Hostname}}`)
	refused("new", `kubeconfig: {annotations: {"a b": c, crossplane.io/a: b}, labels: {"a b": c, crossplane.io/a: b}}`)
	for _, fields := range []string{
		`serverPort: 6443, etcdPort: 6443`,
		`serverPort: 6443, additionalPorts: [{name: a, port: 6443}]`,
		`additionalPorts: [{name: a, port: 6443}, {name: b, port: 6443, protocol: TCP}]`,
		`additionalPorts: [{name: k3s-etcd-port, port: 2379}]`,
		`additionalPorts: [{name: a, port: 80}]`,
		`ipFamilies: [IPv4, IPv4]`,
		`ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack`,
		`loadBalancerIP: 203.0.113`,
		`loadBalancerSourceRanges: [10.0.0.1/24]`,
		`annotations: {"a b": c, crossplane.io/a: b}`,
		`labels: {"a b": c, crossplane.io/a: b}`,
	} {
		refused("new", `{mode: shared, expose: {loadBalancer: {`+fields+`}}}`)
		refused("new", `{mode: shared, expose: {additionalLoadBalancers: [{name: a, `+fields+`}]}}`)
	}

	running := newVirtualCluster(t, namespace, "running")
	running.Apply(`{mode: virtual, clusterCIDR: 10.42.0.0/16, serviceCIDR: 10.43.0.0/16, clusterDNS: 10.43.0.10,
  persistence: {type: dynamic, storageClassName: fast, storageRequestSize: 2Gi}}`)
	running.WaitReady()
	refused(running.Name, `servers: 1`)

	for _, r := range celRules(t) {
		if !slices.ContainsFunc(causes, r.caused) {
			t.Errorf("nothing broke the rule on %q that says %q", r.field, r.message)
		}
	}
}

func TestRefusedXRMayCorrectWhatK3kCannotChange(t *testing.T) {
	t.Parallel()
	vc := newVirtualCluster(t, newNamespace(t), "guest")
	vc.Apply(`clusterCIDR: 10.42.0.0`)
	vc.WaitReason("SpecValid", "InvalidSpec")
	vc.Apply(`clusterCIDR: 10.42.0.0/16`)
	vc.WaitReady()
}

func (r rule) caused(cause metav1.StatusCause) bool {
	field := regexp.MustCompile(`\[\d+\]|<nil>`).ReplaceAllString(cause.Field, "")
	return field == strings.TrimPrefix(r.field, ".") && strings.Contains(cause.Message, r.message)
}

// celRules reads the shipped XRD, so that a rule that Crossplane drops shows too.
func celRules(t *testing.T) []rule {
	t.Helper()
	text, err := os.ReadFile(checkout.Path("package", "chart", "files", "definition.yaml"))
	expect.NoError(t, err)
	var xrd apiextensionsv1.CustomResourceDefinition // An XRD keeps its schema where a CRD does.
	expect.NoError(t, yaml.Unmarshal(text, &xrd))
	rules := rulesUnder("", xrd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	if len(rules) == 0 {
		t.Fatal("found no CEL rules in the XRD")
	}
	return rules
}

func rulesUnder(path string, schema *apiextensionsv1.JSONSchemaProps) []rule {
	var rules []rule
	for _, r := range schema.XValidations {
		rules = append(rules, rule{field: path + r.FieldPath, message: cmp.Or(r.Message, r.Rule)})
	}
	for name, property := range schema.Properties {
		rules = append(rules, rulesUnder(path+"."+name, &property)...)
	}
	if schema.Items != nil {
		rules = append(rules, rulesUnder(path, schema.Items.Schema)...)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		rules = append(rules, rulesUnder(path, values.Schema)...)
	}
	return rules
}
