package model

import (
	"time"
)

// StalledAfter is how long an endpoint may wait before someone is asked to look.
const StalledAfter = 5 * time.Minute

// HasStarted reports whether a timer has a start, and that start is not in the future.
func HasStarted(since, now time.Time) bool {
	return !since.IsZero() && !since.After(now)
}
