// Package report holds what the function tells people: problems, conditions
// and events, in text that is safe to print and short enough to store.
package report

import (
	"fmt"
	"strings"
)

const (
	// MaxMessageBytes bounds a message. A condition may hold 32 KiB, and
	// Crossplane repeats a refusal in Synced with words of its own.
	MaxMessageBytes = 16 << 10

	// More problems than this could never fit in a message, so they are only
	// counted.
	maxProblems = 512
)

// A Problem is one thing that is wrong with one field.
type Problem struct {
	// Path names the field.
	Path string

	// Detail gives the value and the fix.
	Detail string
}

// Problems collects problems, so that all are told at once. The zero value is
// ready to use.
type Problems struct {
	list    []Problem
	omitted int
}

// Add records a problem, unless its field has one already: the first is the
// cause, and later ones tend to follow from it.
func (p *Problems) Add(path, format string, args ...any) {
	switch {
	case p.Full():
		p.omitted++
	case !p.Has(path):
		p.list = append(p.list, Problem{Path: path, Detail: fmt.Sprintf(format, args...)})
	}
}

// Append records all of another list's problems.
func (p *Problems) Append(other Problems) {
	for _, problem := range other.list {
		p.Add(problem.Path, "%s", problem.Detail)
	}
	p.omitted += other.omitted
}

// Has reports whether a field has a problem.
func (p *Problems) Has(path string) bool {
	for _, problem := range p.list {
		if problem.Path == path {
			return true
		}
	}
	return false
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
		line := "\n- " + problem.Path + ": " + problem.Detail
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
