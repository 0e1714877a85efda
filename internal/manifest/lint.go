package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// Kubernetes' decoder shows no lines, tags or quotes, and takes the last of two
// equal keys in silence. So the text is looked over before it is decoded.

var (
	leadingZero = regexp.MustCompile(`^[-+]?0[0-9]+$`)
	portKey     = regexp.MustCompile(`(?i)ports?$`)
	documentEnd = regexp.MustCompile(`(?m)^\.\.\.(\s|$)`)
)

type linter struct {
	// text is the text to decode. documents counts the non-empty documents that have passed the checks.
	text      []byte
	documents int

	// aliasBytes is what aliases have added so far.
	aliasBytes int
	rewritten  bool
}

func lint(text []byte) (*linter, error) {
	l := &linter{text: text}
	var nodes []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return l, explain(err, text)
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" {
			if err := l.check(root, "", 1, false); err != nil {
				return l, err
			}
			nodes = append(nodes, root)
			l.documents++
		}
	}
	if !l.rewritten {
		return l, nil
	}
	l.text = nil
	for _, n := range nodes {
		document, err := yaml.Marshal(n)
		if err != nil {
			return l, err
		}
		l.text = append(append(l.text, "---\n"...), document...)
	}
	return l, nil
}

type syntaxError struct{ error }

// explain points out the usual suspects, which the parser seldom names.
func explain(err error, text []byte) syntaxError {
	cause := report.Prose(strings.TrimPrefix(err.Error(), "yaml: "))
	if strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") {
		return syntaxError{fmt.Errorf("%s; save the file as UTF-8 text", cause)}
	}
	for _, suspect := range []struct{ pattern, advice string }{
		{`(?m)^[ -]*\t[ \t]*[^\s#]`, "is indented with a tab, so use spaces there"},
		{`\x{a0}`, "has a no-break space, so type a plain one there"},
		{"(?m)^```", "is a Markdown fence, so remove it"},
		{`(?m)^[ \t]*/[/*]`, "is a comment that neither YAML nor JSON allows, so remove it"},
	} {
		if at := regexp.MustCompile(suspect.pattern).FindIndex(text); at != nil {
			line := 1 + bytes.Count(text[:at[0]], []byte("\n"))
			return syntaxError{fmt.Errorf("%s; line %d %s", cause, line, suspect.advice)}
		}
	}
	return syntaxError{fmt.Errorf("%s; fix the YAML there", cause)}
}

// check walks a node as the decoder will expand it. repeat is true for a copy of a node, such as an alias makes.
// The keys of a copy were checked in the original, but the size of the copy counts towards maxAliasBytes.
func (l *linter) check(n *yaml.Node, key string, depth int, repeat bool) error {
	const bytesPerValue = 64
	if repeat {
		l.aliasBytes += bytesPerValue + len(n.Value)
	}
	switch {
	case depth > maxDepth:
		return fmt.Errorf("line %d: is nested more than %d deep; flatten it, or remove an alias that contains itself",
			n.Line, maxDepth)
	case l.aliasBytes > maxAliasBytes:
		return fmt.Errorf("line %d: aliases expand to more than %d MiB; use fewer, or split the file",
			n.Line, maxAliasBytes>>20)
	case n.Kind == yaml.AliasNode:
		return l.check(n.Alias, key, depth, true)
	case n.Kind == yaml.ScalarNode:
		return checkScalar(n, key)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode {
			key = n.Content[i-i%2].Value
		}
		if err := l.check(child, key, depth+1, repeat); err != nil {
			return err
		}
	}
	if n.Kind == yaml.MappingNode && !repeat {
		return l.checkKeys(n, depth)
	}
	return nil
}

func (l *linter) checkKeys(mapping *yaml.Node, depth int) error {
	seen, aboveMerge := map[string]bool{}, &yaml.Node{Kind: yaml.SequenceNode}
	for i := 0; i < len(mapping.Content); i += 2 {
		switch key := mapping.Content[i]; {
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d: a key is not a string; if this is a template, render it first", key.Line)
		case key.ShortTag() == "!!merge":
			aboveMerge.Content = mapping.Content[:i]
		case seen[key.Value]:
			return fmt.Errorf("line %d: duplicate key %s; keep one, or put --- between two documents",
				key.Line, report.Quote(key.Value))
		default:
			seen[key.Value] = true
		}
	}
	// In YAML an object's own keys win over keys merged in with <<, but the decoder lets whichever comes later
	// win. So the keys that are written above a << are repeated at the end of the object.
	l.rewritten = l.rewritten || len(aboveMerge.Content) > 0
	mapping.Content = append(mapping.Content, aboveMerge.Content...)
	return l.check(aboveMerge, "", depth, len(aboveMerge.Content) > 0)
}

func checkScalar(n *yaml.Node, key string) error {
	switch tag := n.ShortTag(); {
	case !strings.HasPrefix(tag, "!!") || tag == "!!binary":
		return fmt.Errorf("line %d: %s has the tag %s; write a plain value", n.Line, report.Word(key), report.Word(tag))
	case tag != "!!str" && leadingZero.MatchString(n.Value) && portKey.MatchString(key): // A file mode may be octal.
		return fmt.Errorf("line %d: %s: %s starts with a zero, which YAML may read as octal; remove the zero",
			n.Line, report.Word(key), report.Word(n.Value))
	default:
		return nil
	}
}
