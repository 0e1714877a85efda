package chart

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/functionvirtualcluster/function-virtualcluster/test/checkout"
	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
)

var rulesFile = checkout.Path("package", "chart", "files", "monitoring", "rules.yaml")

type ruleFile struct {
	Groups []struct {
		Rules []struct {
			Alert       string
			Annotations map[string]string
		}
	}
}

func readYAML[T any](t *testing.T, file string) T {
	t.Helper()
	text, err := os.ReadFile(file)
	expect.NoError(t, err)
	var value T
	expect.NoError(t, yaml.Unmarshal(text, &value))
	return value
}

func promtool(t *testing.T, args ...string) error {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), checkout.Tool("promtool"), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("promtool: %w\n%s", err, out)
	}
	return nil
}

func TestRulesFireWhenTheyShould(t *testing.T) {
	expect.NoError(t, promtool(t, "check", "rules", rulesFile))
	expect.NoError(t, promtool(t, "test", "rules", filepath.Join("testdata", "rules_test.yaml")))
}

func TestEachAlertLinksToItsEntry(t *testing.T) {
	const docs = "https://github.com/functionvirtualcluster/function-virtualcluster/blob/main/docs/"
	page, err := os.ReadFile(checkout.Path("docs", "alerts.md"))
	expect.NoError(t, err)
	for _, rule := range readYAML[ruleFile](t, rulesFile).Groups[0].Rules {
		t.Run(rule.Alert, func(t *testing.T) {
			link, ok := strings.CutPrefix(rule.Annotations["runbook_url"], docs)
			if !ok {
				t.Fatalf("runbook_url %q is not in the docs", link)
			}
			if !strings.Contains(string(page), "| `"+rule.Alert+"` |") {
				t.Error("docs/alerts.md does not list it")
			}
			_, err := checkout.Section(link)
			expect.NoError(t, err)
		})
	}
}
