package plan

import (
	"fmt"
	"slices"
	"strings"
)

// An Effect is something in a plan that a reviewer may want to stop at.
type Effect string

// The effects, worst first.
const (
	DataLoss  Effect = "data-loss"
	Restart   Effect = "restart"
	Replace   Effect = "replace"
	URLChange Effect = "url-change"
	Delete    Effect = "delete"

	// Warning is an effect only of an XR that is new or changed, so that an old warning blocks nobody's edit.
	Warning Effect = "warning"
)

func allEffects() []Effect {
	return []Effect{DataLoss, Restart, Replace, URLChange, Delete, Warning}
}

// An Outcome is what becomes of an XR as a whole.
type Outcome string

// The outcomes, as the totals name them.
const (
	Created    Outcome = "to create"
	Changed    Outcome = "to change"
	Deleted    Outcome = "to delete"
	Unchanged  Outcome = "unchanged"
	Refused    Outcome = "refused"
	NotPlanned Outcome = "not planned"
)

// A Plan is what would happen to one XR.
type Plan struct {
	Text    string
	Outcome Outcome
	Effects []Effect
}

// Found returns each of the given effects that at least one plan has, worst first.
func Found(plans []Plan, among ...Effect) []Effect {
	return slices.DeleteFunc(allEffects(), func(e Effect) bool {
		return !slices.Contains(among, e) || count(plans, e) == 0
	})
}

func count(plans []Plan, e Effect) int {
	return len(slices.DeleteFunc(slices.Clone(plans), func(p Plan) bool { return !slices.Contains(p.Effects, e) }))
}

// Totals returns one line that counts the XRs of each outcome, and with each effect.
func Totals(plans []Plan) string {
	var outcomes, effects []string
	for _, outcome := range []Outcome{Created, Changed, Deleted, Unchanged, Refused, NotPlanned} {
		if n := len(slices.DeleteFunc(slices.Clone(plans), func(p Plan) bool { return p.Outcome != outcome })); n > 0 {
			outcomes = append(outcomes, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	for _, effect := range Found(plans, allEffects()...) {
		effects = append(effects, fmt.Sprintf("%d %s", count(plans, effect), effect))
	}
	line := "Total: " + strings.Join(outcomes, ", ") + "."
	if len(effects) > 0 {
		line += " Effects: " + strings.Join(effects, ", ") + "."
	}
	return line + "\n"
}
