package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

var leadingZero = regexp.MustCompile(`^[-+]?0[0-9]+$`)

// yamlValues returns a function that gives each document that is not empty.
func yamlValues(text []byte) func() (*structpb.Value, error) {
	decoder, c := yaml.NewDecoder(bytes.NewReader(text)), &converter{}
	return func() (*structpb.Value, error) {
		for {
			var document yaml.Node
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				return nil, io.EOF
			} else if err != nil {
				return nil, syntaxError(err, text)
			}
			if v, err := c.value(document.Content[0], "", 1); err != nil || !object.IsNull(v) {
				return v, err
			}
		}
	}
}

// syntaxError points out the usual suspects, which the parser seldom names.
func syntaxError(err error, text []byte) error {
	cause := report.Prose(strings.TrimPrefix(err.Error(), "yaml: "))
	if strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") {
		return fmt.Errorf("%s; save the file as UTF-8 text", cause)
	}
	for _, suspect := range [][2]string{
		{`(?m)^[ -]*\t[ \t]*[^\s#]`, "is indented with a tab, so use spaces there"},
		{`\x{a0}`, "has a no-break space, so type a plain one there"},
		{"(?m)^```", "is a Markdown fence, so remove it"},
		{`(?m)^[ \t]*/[/*]`, "is a comment that neither YAML nor JSON allows, so remove it"},
	} {
		if at := regexp.MustCompile(suspect[0]).FindIndex(text); at != nil {
			return fmt.Errorf("%s; line %d %s", cause, 1+bytes.Count(text[:at[0]], []byte("\n")), suspect[1])
		}
	}
	return fmt.Errorf("%s; mend the YAML there", cause)
}

// A converter turns nodes into values. It works on nodes, since only they show
// duplicate keys, quotes and lines.
type converter struct {
	// inAlias counts the aliases being expanded, and aliasBytes what all have added.
	inAlias, aliasBytes int
}

func (c *converter) value(n *yaml.Node, key string, depth int) (*structpb.Value, error) {
	if err := c.charge(n, depth); err != nil {
		return nil, err
	}
	switch n.Kind {
	case yaml.AliasNode:
		c.inAlias++
		defer func() { c.inAlias-- }()
		return c.value(n.Alias, key, depth)
	case yaml.MappingNode:
		o, err := c.mapping(n, depth)
		return o.Value(), err
	case yaml.SequenceNode:
		items := make([]*structpb.Value, len(n.Content))
		for i, item := range n.Content {
			var err error
			if items[i], err = c.value(item, key, depth+1); err != nil {
				return nil, err
			}
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items}), nil
	default:
		return scalar(n, key)
	}
}

func (c *converter) charge(n *yaml.Node, depth int) error {
	const bytesPerValue = 64
	if c.inAlias > 0 {
		c.aliasBytes += bytesPerValue + len(n.Value)
	}
	switch {
	case depth > maxDepth:
		return fmt.Errorf("line %d: is nested more than %d deep; flatten it, or remove an alias that contains itself", n.Line, maxDepth)
	case c.aliasBytes > maxAliasBytes:
		return fmt.Errorf("line %d: aliases expand to more than %d MiB; use fewer, or split the file", n.Line, maxAliasBytes>>20)
	default:
		return nil
	}
}

func (c *converter) mapping(n *yaml.Node, depth int) (object.Object, error) {
	o := make(object.Object, len(n.Content)/2)
	var merged []*structpb.Value
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key is not a string; if this is a template, render it first", key.Line)
		}
		if err := c.charge(key, depth); err != nil {
			return nil, err
		}
		v, err := c.value(n.Content[i+1], key.Value, depth+1)
		switch {
		case err != nil:
			return nil, err
		case o[key.Value] != nil:
			return nil, fmt.Errorf("line %d: duplicate key %s; keep one, or put --- between two documents", key.Line, report.Quote(key.Value))
		case key.ShortTag() != "!!merge":
			o[key.Value] = v
		case v.GetListValue() != nil:
			merged = append(merged, v.GetListValue().GetValues()...)
		default:
			merged = append(merged, v)
		}
	}
	return o, fillFrom(o, merged, n.Line)
}

// fillFrom adds what << brings in. The object's own keys win, then the earlier.
func fillFrom(o object.Object, merged []*structpb.Value, line int) error {
	for _, from := range merged {
		if object.Of(from) == nil {
			return fmt.Errorf("line %d: << is given something other than an object; give it an alias of one", line)
		}
		for key, v := range object.Of(from) {
			if o[key] == nil {
				o[key] = v
			}
		}
	}
	return nil
}

func scalar(n *yaml.Node, key string) (*structpb.Value, error) {
	switch tag := n.ShortTag(); tag {
	case "!!null":
		return structpb.NewNullValue(), nil
	case "!!int", "!!float":
		return number(n, key)
	case "!!str", "!!bool", "!!timestamp", "!!merge":
		// Kubernetes reads YAML 1.1, in which a bare yes or off is a boolean.
		const longestBool = len("false")
		var b bool
		if (n.Style == 0 || tag == "!!bool") && len(n.Value) <= longestBool && n.Decode(&b) == nil {
			return structpb.NewBoolValue(b), nil
		}
		return object.Text(n.Value), nil
	default:
		return nil, fmt.Errorf("line %d: %s has the tag %s; write a plain value", n.Line, report.Word(key), report.Word(tag))
	}
}

func number(n *yaml.Node, key string) (*structpb.Value, error) {
	var f float64
	if n.Decode(&f) != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, fmt.Errorf("line %d: %s is not a finite number; put it in quotes if it is text", n.Line, report.Word(key))
	}
	// A file mode is meant to be octal. A port never is.
	if name := strings.ToLower(strings.TrimSuffix(key, "s")); strings.HasSuffix(name, "port") && leadingZero.MatchString(n.Value) {
		return nil, fmt.Errorf("line %d: %s: %s starts with a zero, which YAML may read as octal; remove the zero", n.Line, report.Word(key), report.Word(n.Value))
	}
	return structpb.NewNumberValue(f), nil
}
