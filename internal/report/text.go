package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const (
	maxValueBytes = 128
	maxProseBytes = 1024
	maxListed     = 20
)

// SeeEvents is the advice for a write that has not happened. Only Crossplane
// knows if the API server refused it.
const SeeEvents = "If this lasts, see the Synced condition and the VirtualCluster's events."

// Quote returns someone's value in quotes, shortened, with its control
// characters escaped.
func Quote[S ~string](s S) string {
	return strconv.Quote(Shorten(string(s), maxValueBytes))
}

// Word returns a name or key as it is if that is safe, and otherwise quoted.
func Word(s string) string {
	needsQuotes := func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }
	if s == "" || len(s) > maxValueBytes || strings.ContainsFunc(s, needsQuotes) {
		return Quote(s)
	}
	return s
}

// Prose returns another program's message, shortened, on one line.
func Prose(s string) string {
	return Printable(Shorten(s, maxProseBytes))
}

// Sentences joins the parts that are not empty, with a space between them.
func Sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " ")
}

// Printable replaces line breaks and control characters with spaces.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, s)
}

// Shorten cuts a string to at most limit bytes of valid UTF-8.
func Shorten(s string, limit int) string {
	const ellipsis = "..."
	if len(s) > limit {
		s = s[:limit-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(s, "")
}

// List returns values as "a, b, c", or "none".
func List[T any](values []T) string {
	if len(values) == 0 {
		return "none"
	}
	words := make([]string, 0, maxListed+1)
	for _, v := range values[:min(len(values), maxListed)] {
		words = append(words, Word(fmt.Sprint(v)))
	}
	if len(values) > maxListed {
		words = append(words, fmt.Sprintf("and %d more", len(values)-maxListed))
	}
	return strings.Join(words, ", ")
}

// Nearest returns the known word that a word most likely misspells, or "".
func Nearest(word string, known []string) string {
	if len(word) > maxValueBytes {
		return ""
	}
	nearest, least := "", min(len(word)/3, 4)+2
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	return nearest
}

// A Change is an edit of one field, with its values ready to print.
type Change struct {
	Path, From, To string
}

// Value returns a JSON value for a message. It leaves out the content of lists
// and objects, which may hold tokens.
func Value(v any) string {
	switch v := v.(type) {
	case string:
		return Quote(v)
	case float64:
		return strconv.FormatFloat(v, 'g', 15, 64)
	case bool:
		return strconv.FormatBool(v)
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case nil:
		return "unset"
	default:
		return "an object"
	}
}

// PublicValue is Value for a field that holds no secret. It spells out a list.
func PublicValue(v any) string {
	if list, _ := v.([]any); len(list) > 0 {
		return "[" + List(list) + "]"
	}
	return Value(v)
}
