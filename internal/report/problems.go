// Package report makes text for people: safe to print, and short enough to store.
package report

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	// MaxMessageBytes bounds a message. A condition may hold 32 KiB, and
	// Crossplane repeats a refusal in Synced with words of its own.
	MaxMessageBytes = 16 << 10

	// More problems than this could never fit in a message, so they are only counted.
	maxProblems = 512
)

// A problem is one thing that is wrong with one field. The detail gives the value
// and the fix. A field.Error would put words of its own between the two.
type problem struct {
	path, detail string
}

// Problems collects problems, so that all are told at once. The zero value is
// ready to use.
type Problems struct {
	list    []problem
	omitted int
}

// Add records a problem, unless its field has one already: the first is the
// cause, and later ones tend to follow from it.
func (p *Problems) Add(path *field.Path, format string, args ...any) {
	p.add(problem{path: path.String(), detail: fmt.Sprintf(format, args...)})
}

// Append records all the problems of other lists.
func (p *Problems) Append(others ...Problems) {
	for _, other := range others {
		for _, next := range other.list {
			p.add(next)
		}
		p.omitted += other.omitted
	}
}

func (p *Problems) add(next problem) {
	if p.Full() {
		p.omitted++
	} else if !p.has(next.path) {
		p.list = append(p.list, next)
	}
}

// Has reports whether a field has a problem.
func (p *Problems) Has(path *field.Path) bool {
	return len(p.list) > 0 && p.has(path.String())
}

func (p *Problems) has(path string) bool {
	return slices.ContainsFunc(p.list, func(known problem) bool { return known.path == path })
}

// Full reports whether further problems are only counted, so that working out
// their details is wasted.
func (p *Problems) Full() bool {
	return len(p.list) == maxProblems
}

// Len returns the number of problems.
func (p *Problems) Len() int {
	return len(p.list) + p.omitted
}

// Message lists the problems under a heading, one a line, and counts those that
// do not fit.
func (p *Problems) Message(heading string) string {
	const roomForCount = 64
	var b strings.Builder
	b.WriteString(heading)
	shown := 0
	for _, problem := range p.list {
		line := "\n- " + problem.path + ": " + problem.detail
		if b.Len()+len(line) > MaxMessageBytes-roomForCount {
			break
		}
		b.WriteString(line)
		shown++
	}
	if left := p.Len() - shown; left > 0 {
		fmt.Fprintf(&b, "\n- and %d more", left)
	}
	return b.String()
}

// AppendWithNote records all the problems of another list, each with a note at its end.
func (p *Problems) AppendWithNote(other Problems, note string) {
	for _, next := range other.list {
		p.add(problem{next.path, next.detail + note})
	}
	p.omitted += other.omitted
}
