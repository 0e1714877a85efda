package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/manifest"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

const (
	plain  = "apiVersion: v1\nkind: A\nmetadata:\n  name: é😀\nspec:\n  port: 8888\n  copy:\n    port: 8888\n"
	asJSON = `{"apiVersion": "v1", "kind": "A", "metadata": {"name": "\u00e9\ud83d\ude00"}, ` +
		`"spec": {"port": 8888, "copy": {"port": 8888}}}`
)

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var sameObject = map[string]string{
	"Plain":          plain,
	"BOM":            "\ufeff" + plain,
	"CRLF":           strings.ReplaceAll(plain, "\n", "\r\n"),
	"UTF16LE":        utf16(unicode.LittleEndian, strings.ReplaceAll(plain, "\n", "\r\n")),
	"UTF16BE":        utf16(unicode.BigEndian, plain),
	"EmptyDocuments": "---\n# Source: chart/templates/a.yaml\n---\n" + plain + "---\n...\n",
	"Anchors": "apiVersion: v1\nkind: A\nmetadata: {name: é😀}\nspec: {copy: &a {port: 8888}, <<: [*a, " +
		"{port: 1, copy: 1}]}\n",
	"Overrides": "apiVersion: v1\nkind: A\nmetadata: {<<: {name: b}, name: é😀}\nspec:\n  copy: &a {port: " +
		"8888}\n  <<: *a\n",
	"ManagedFields": strings.Replace(plain, "metadata:\n", "metadata:\n  managedFields: [{manager: a}]\n", 1),
	"JSON":          asJSON,
	"JSONWithTabs":  "\t" + strings.ReplaceAll(asJSON, " ", "\n\t"),
	"JSONInUTF16":   utf16(unicode.LittleEndian, asJSON),
	"JSONArray":     "[" + strings.Replace(asJSON, `\ud83d\ude00`, "😀", 1) + "]",
	"JSONStream":    `{"kind": "List", "items": []}` + "\n" + asJSON,
	"List":          "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(plain, "\n", "\n  "),
}

func TestEveryWayToSaveAnObject(t *testing.T) {
	for name, text := range sameObject {
		t.Run(name, func(t *testing.T) {
			documents, err := manifest.Parse("a.yaml", []byte(text))
			testkit.Must(t, err)
			if len(documents) != 1 {
				t.Fatalf("want one object, got %v", documents)
			}
			testkit.EqualYAML(t, "object", plain, documents[0].Object)
		})
	}
}

func TestScalarsAreReadAsKubernetesReadsThem(t *testing.T) {
	const text = `{apiVersion: v1, kind: A, values: [yes, "yes", Off, N, 'no', true, nope, 0644, 0x1F, 1_000, 1e3,
		1.10, 2026-01-01, ~, "", 12:30, !!str 1]}`
	documents, err := manifest.Parse("a.yaml", []byte(text))
	testkit.Must(t, err)
	testkit.EqualYAML(t, "values", text, documents[0].Object)
}

var refused = map[string]string{
	plain + "---\n" + plain + "  port: 1\n":                     `a.yaml, document 2: line 18: duplicate key "port"`,
	plain + plain:                                               "put --- between two documents",
	`{"kind": "A", "kind": "B"}`:                                `duplicate key "kind"`,
	plain + "\tmode: shared\n":                                  "line 9 is indented with a tab",
	plain + "  serverPort: 0443\n":                              "line 9: serverPort: 0443 starts with a zero",
	plain + "  forbiddenPorts: [80, 0443]\n":                    "starts with a zero",
	plain + "  a: .inf\n":                                       "unsupported value: +Inf",
	plain + "  a: !Ref b\n":                                     "has the tag !Ref",
	plain + "  a: {{ .Values.a }}\n":                            "render it first",
	plain + "  <<: a\n":                                         "map merge requires map",
	plain + "  a: caf\xe9\n":                                    "save the file as UTF-8",
	plain + "  a:\u00a0b\n  c: d\n":                             "line 9 has a no-break space",
	"```yaml\n" + plain + "```\n":                               "line 1 is a Markdown fence",
	"// A comment.\n" + strings.ReplaceAll(asJSON, ", ", ",\n"): "line 1 is a comment",
	"[" + asJSON + "]":                                          "invalid Unicode character escape",
	asJSON + `{"kind": "A", "kind": "B"}`:                       `duplicate object member name "kind"`,
	"{apiVersion: v1, kind: A}\n{apiVersion: v1, kind: B}\n":    "expected <document start>",
	"  " + plain:                                                "expected <document start>",
	"hello":                                                     "is not a Kubernetes object",
	"metadata: {}":                                              "lacks kind or apiVersion",
	"kind: List\nitems: [{kind: A}]":                            "document 1, item 1: lacks kind or apiVersion",
}

func TestWhatIsAmbiguousIsRefused(t *testing.T) {
	for text, says := range refused {
		if _, err := manifest.Parse("a.yaml", []byte(text)); err == nil {
			t.Errorf("want an error for %q", text)
		} else {
			testkit.Mentions(t, err.Error(), "a.yaml, document ", says)
		}
	}
}

func TestNoDocumentIsLostToOldLineEndings(t *testing.T) {
	_, err := manifest.Parse("a.yaml", []byte(strings.ReplaceAll(plain+"---\n"+plain, "\n", "\r")))
	testkit.Mentions(t, fmt.Sprint(err), "a.yaml: ", "LF or CRLF")
}

func FuzzParse(f *testing.F) {
	for _, text := range sameObject {
		f.Add([]byte(text))
	}
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := manifest.Parse(
			"a.yaml",
			text,
		); err != nil &&
			(len(err.Error()) > 8<<10 || strings.ContainsFunc(err.Error(), func(r rune) bool { return r < ' ' })) {
			t.Errorf("the message is long or has a control character: %q", err)
		}
	})
}
