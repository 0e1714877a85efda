package packaging

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

var chartSource = checkout.Path("package", "chart")

// manifests are objects by "Kind/name".
type manifests map[string]*unstructured.Unstructured

func (m manifests) add(t *testing.T, stream []byte) manifests {
	t.Helper()
	objects, err := checkout.ParseObjects(stream)
	expect.NoError(t, err)
	for _, object := range objects {
		m[object.GetKind()+"/"+object.GetName()] = object
	}
	return m
}

// get returns what a JSONPath finds in the objects of a kind, as kubectl would print it.
func (m manifests) get(t *testing.T, kind, path string) string {
	t.Helper()
	query := jsonpath.New(path).AllowMissingKeys(true)
	expect.NoError(t, query.Parse(path))
	var out strings.Builder
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if key == kind || m[key].GetKind() == kind {
			expect.NoError(t, query.Execute(&out, m[key].Object))
		}
	}
	return out.String()
}

func template(t *testing.T, chart, values string) ([]byte, error) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), checkout.Tool("helm"), "template", "virtualcluster", chart, "--values", "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(values), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("helm: %w: %s", err, &stderr)
	}
	return out, nil
}

func renderChart(t *testing.T, chart, values string) manifests {
	t.Helper()
	out, err := template(t, chart, values)
	expect.NoError(t, err)
	return manifests{}.add(t, out)
}

func TestChartPassesHelmLint(t *testing.T) {
	lint := exec.CommandContext(t.Context(), checkout.Tool("helm"), "lint", "--strict", packages.Chart())
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestArgoCDKeepsWhatHelmKeeps(t *testing.T) {
	var kept []string
	for key, object := range renderChart(t, chartSource, "admission: {guestServices: {allowedClasses: []}}") {
		want := ""
		if object.GetAnnotations()["helm.sh/resource-policy"] == "keep" {
			want, kept = "Prune=false,Delete=false", append(kept, object.GetKind())
		}
		expect.Equal(t, key, want, object.GetAnnotations()["argocd.argoproj.io/sync-options"])
	}
	expect.Equal(t, "the kinds that are kept", []string{
		"ClusterRole", "CompositeResourceDefinition", "Composition",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
	}, slices.Compact(slices.Sorted(slices.Values(kept))))
}

func TestValuesReachTheManifests(t *testing.T) {
	const (
		config    = "DeploymentRuntimeConfig"
		pod       = ".spec.deploymentTemplate.spec.template.spec"
		binding   = "ValidatingAdmissionPolicyBinding/virtualcluster-composition"
		digest    = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
		inputHead = `{"apiVersion":"virtualcluster.fn.crossplane.io/v1alpha1",`
	)
	alerts := expect.Blocks(t, "alerts.md#turn-them-on", 2)[0]
	cases := map[string]struct{ values, kind, path, want string }{
		"NoInput": {"", "Composition", "{.spec.pipeline[0].input}", ""},
		"EmptyPolicy": {
			"input: {policy: {}}", "Composition", "{.spec.pipeline[0].input}",
			inputHead + `"kind":"Input","policy":{}}`,
		},
		"ZeroValuesInThePolicy": {
			"input: {policy: {allowedClasses: [], maxLoadBalancers: 0}}",
			"Composition", "{.spec.pipeline[0].input.policy}", `{"allowedClasses":[],"maxLoadBalancers":0}`,
		},
		"Digest": {
			"function: {repository: example.com/f, version: " + digest + "}",
			"Function", "{.spec.package}", "example.com/f@" + digest,
		},
		"PullSecrets": {
			"function: {packagePullSecrets: [a]}", "Function", "{.spec.packagePullSecrets}", `[{"name":"a"}]`,
		},
		"Name": {"function: {name: ours}", "Composition", "{.spec.pipeline[0].functionRef.name}", "ours"},
		"Replicas": {
			"function: {deployment: {replicas: 0}}", config, "{.spec.deploymentTemplate.spec.replicas}", "0",
		},
		"PodIsMerged": {
			"function: {pod: {nodeSelector: {a: b}}}",
			config, "{" + pod + ".nodeSelector.a} {" + pod + ".securityContext.runAsNonRoot}", "b true",
		},
		"ContainerIsMerged": {
			"function: {container: {resources: {limits: {memory: 1Gi}}}}",
			config, "{" + pod + ".containers[*].resources['limits', 'requests'].memory}", "1Gi 64Mi",
		},
		"Environment": {
			"function: {container: {env: [{name: GOGC, value: '100'}]}}",
			config, "{" + pod + ".containers[*].env[*].name}", "GOGC",
		},
		"CrossplanesName": {
			"admission: {crossplaneUser: other}", "ValidatingAdmissionPolicy",
			`{.spec.matchConditions[?(@.name=="not-crossplane")].expression}`,
			strings.Repeat(`request.userInfo.username != "other"`, 3),
		},
		"OwnXRD":          {"xrd: {enabled: false}", "CompositeResourceDefinition", "{.kind}", ""},
		"OwnComposition":  {"composition: {enabled: false}", "Composition", "{.kind}", ""},
		"NoLimitOnGuests": {"", "ValidatingAdmissionPolicy/virtualcluster-guest-services", "{.kind}", ""},
		"AllNamespaces":   {"", binding, "{.spec.matchResources}", `{"namespaceSelector":{}}`},
		"Rules": {
			alerts, "PrometheusRule", "{.metadata.labels.release} {.spec.groups[0].rules[0].alert}",
			"kube-prometheus-stack VirtualClusterDown",
		},
		"PodMonitor": {
			alerts, "PodMonitor", "{.spec.namespaceSelector.matchNames} {.spec.selector.matchLabels}",
			`["crossplane-system"] {"app.kubernetes.io/name":"function-virtualcluster"}`,
		},
		"MetricsConfig": {alerts, "ConfigMap/virtualcluster-metrics", "{.metadata.namespace}", "monitoring"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			expect.Equal(t, tc.path, tc.want, renderChart(t, chartSource, tc.values).get(t, tc.kind, tc.path))
		})
	}
}

func TestMistakenValuesAreRefused(t *testing.T) {
	for values, mention := range map[string]string{
		"policy: {}": "policy",
		"input: {policy: {requireProfiles: true}}":             "requireProfiles",
		"input: {policy: }":                                    "/input/policy",
		"input: {policy: {allowedClasses: }}":                  "/input/policy/allowedClasses",
		"input: {policy: {enforcement: Audit}}":                "/input/policy/enforcement",
		"input: {profiles: [{loadBalancer: {}}]}":              "name",
		"input: {defaults: {loadBalancer: {serverPort: 0}}}":   "serverPort",
		"admission: {allNamespaces: }":                         "allNamespaces",
		"admission: {guestServices: {allowedClasses: }}":       "allowedClasses",
		"admission: {guestServices: {classes: [a]}}":           "classes",
		"function: {repository: example.com/f:v1}":             "/function/repository",
		"alerts: {kubeStateMetrics: {namespace: a}}":           "serviceAccount",
		"{input: {policy: {}}, composition: {enabled: false}}": "no effect",
	} {
		_, err := template(t, chartSource, values)
		if err := expect.Refusal(mention, err); err != nil {
			t.Errorf("%s: %v", values, err)
		}
	}
}

func TestEveryExampleInputIsValidValues(t *testing.T) {
	files, err := filepath.Glob(checkout.Path("example", "*", "composition*.yaml"))
	if len(files) == 0 {
		t.Fatalf("no example has a Composition: %v", err)
	}
	for _, file := range files {
		type composition struct {
			Spec struct {
				Pipeline []struct{ Input map[string]any }
			}
		}
		var parsed composition
		expect.NoError(t, yaml.Unmarshal([]byte(read(t, file)), &parsed))
		want := parsed.Spec.Pipeline[0].Input
		input := maps.Clone(want)
		delete(input, "apiVersion")
		delete(input, "kind")
		values, err := yaml.Marshal(map[string]any{"input": input})
		expect.NoError(t, err)

		var got map[string]any
		text := renderChart(t, chartSource, string(values)).get(t, "Composition", "{.spec.pipeline[0].input}")
		expect.NoError(t, yaml.Unmarshal([]byte(text), &got))
		expect.Equal(t, file, want, got)
	}
}

// A Composition of a platform's own refers to the Function by this name, so the name must never change.
func TestChartNamesTheFunctionAfterItsRegistry(t *testing.T) {
	long := strings.Repeat("a", 53)
	for registry, name := range map[string]string{
		"ghcr.io/functionvirtualcluster":                 "functionvirtualcluster-function-virtualcluster",
		"localhost:5000":                        "function-virtualcluster",
		"registry.example.com/acme.corp/team_a": "acme-corp-teama-function-virtualcluster",
		"registry.example.com/" + long:          long + "-function",
	} {
		p := checkout.Packages{Dir: t.TempDir()}
		env := []string{"REGISTRY=" + registry, "VERSION=v1.2.3", "DIST=" + p.Dir, "ARCHS="}
		run(t, "", env, checkout.Path("hack", "package.sh"))
		chart := renderChart(t, p.Chart(), "")
		expect.Equal(t, "functionRef", name, chart.get(t, "Composition", "{.spec.pipeline[0].functionRef.name}"))
		expect.Equal(t, "Function", name+" "+registry+"/function-virtualcluster:v1.2.3",
			chart.get(t, "Function", "{.metadata.name} {.spec.package}"))
	}
}

// A checkout on Windows turns a symbolic link into a text file.
func TestChartHasOnlyRealFiles(t *testing.T) {
	expect.NoError(t, filepath.WalkDir(chartSource, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			t.Errorf("%s is a symbolic link", path)
		}
		return err
	}))
}
