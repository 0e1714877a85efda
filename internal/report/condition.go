package report

import (
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// SeeEvents is the advice for a write that has not happened. Only Crossplane
// knows if the API server refused it.
const SeeEvents = "If this lasts, see the Synced condition and the VirtualCluster's events."

// A Condition is the state of one part of a VirtualCluster.
type Condition struct {
	OK      bool
	Reason  string
	Message string
}

// NeedsAttention reports whether a condition's reason is one that refuses
// nothing, but that waiting is unlikely to mend.
func NeedsAttention(reason string) bool {
	switch reason {
	case v1alpha1.ReasonValidWithWarnings, v1alpha1.ReasonStalled, v1alpha1.ReasonFailed, v1alpha1.ReasonInvalidSource, v1alpha1.ReasonExpired:
		return true
	default:
		return false
	}
}

// An Event marks a change. None is sent at rest.
type Event struct {
	Warning bool
	Reason  string
	Message string
}

// A Deadline is the next moment at which the answer changes though nothing else
// has. The zero value means never.
type Deadline struct {
	At time.Time
}

// Consider moves the deadline forward to a moment, if that is still to come.
func (d *Deadline) Consider(moment, now time.Time) {
	if moment.After(now) && (d.At.IsZero() || moment.Before(d.At)) {
		d.At = moment
	}
}
