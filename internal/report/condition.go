package report

import "time"

// A Condition is the state of one part of a VirtualCluster.
type Condition struct {
	OK      bool
	Reason  string
	Message string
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
