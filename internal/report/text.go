package report

import (
	"fmt"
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

// Quote returns someone's value in quotes, shortened, with its control
// characters escaped.
func Quote[S ~string](s S) string {
	return strconv.Quote(Shorten(string(s), maxValueBytes))
}

// Word returns a name or key as it is if that is safe, and otherwise quoted.
func Word(s string) string {
	if s == "" || len(s) > maxValueBytes || strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }) {
		return Quote(s)
	}
	return s
}

// Prose returns another program's message, shortened, on one line.
func Prose(s string) string {
	return Printable(Shorten(s, maxProseBytes))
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

// Index returns the path of a list's item.
func Index(path string, i int) string {
	return path + "[" + strconv.Itoa(i) + "]"
}

// Key returns the path of a map's entry.
func Key(path, key string) string {
	return path + "[" + Word(key) + "]"
}
