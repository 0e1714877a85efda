package loadbalancer

import (
	"slices"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// waitingSince times the wait of a Service that has lost its address. The first
// wait is timed from its creation instead.
func waitingSince(s *Planned, now time.Time) time.Time {
	switch since := s.history.waitingSince; {
	case s.next.servedOrder == 0 || len(s.addresses) > 0:
		return time.Time{}
	case !model.HasStarted(since, now):
		return now
	default:
		return since
	}
}

// warmupOf times how long a Service has had its address. It is zero for a Service with no
// address. It is also zero for a Service that has kept its address since it served, because
// going back to that Service needs no wait.
func warmupOf(s *Planned, now time.Time) warmup {
	switch before := s.history.warmup; {
	case !s.works():
		return warmup{}
	case model.HasStarted(before.since, now) && slices.Contains(s.addresses, before.address):
		return before
	case s.next.servedOrder > 0 && s.history.waitingSince.IsZero() && before.since.IsZero():
		return warmup{}
	default:
		return warmup{since: now, address: s.addresses[0]}
	}
}

// drain decides whether a Service other than the target stays, and since when it
// drains. The first rule that applies wins.
func (d *Decision) drain(s *Planned, now time.Time) (stays bool, since time.Time) {
	neverServed := s.next.servedOrder == 0
	switch started := s.history.drainingSince; {
	case s == d.Current:
		return true, time.Time{}
	case d.recreates(), neverServed, s.terminating() && d.Moved:
		return s.wouldLeak(), time.Time{}
	case !d.Moved:
		return true, time.Time{}
	case !model.HasStarted(started, now):
		return true, now
	default:
		return now.Before(started.Add(d.Wanted.DrainPeriod)) || !d.editApplied || s.wouldLeak(), started
	}
}

// recreates reports whether old Services go at once. Until the edit has applied,
// Recreate keeps them as Overlap does.
func (d *Decision) recreates() bool {
	return d.Wanted.Strategy == v1alpha1.StrategyRecreate && d.editApplied
}

// deadlines are the moments at which a timer of a wanted load balancer runs out.
func (d *Decision) deadlines() []time.Time {
	deadlines := []time.Time{d.Target.next.warmup.since.Add(d.Wanted.WarmupPeriod)}
	for _, s := range d.Old {
		// Even a period of zero ends only at the next call.
		deadlines = append(deadlines, s.next.drainingSince.Add(max(d.Wanted.DrainPeriod, 1)))
	}
	return deadlines
}
