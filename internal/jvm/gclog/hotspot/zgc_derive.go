package hotspot

import (
	"cmp"
	"maps"
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// deriveZGC joins the copies of each JVM's log, and puts its events in order.
func deriveZGC(printed []*zRun) (runs []gclog.Run, warnings []string) {
	var jvms []*zRun
	repeated := 0
	for _, run := range printed {
		common := 0
		for _, earlier := range slices.Backward(jvms[max(0, len(jvms)-nearRuns):]) {
			if common = earlier.commonCycles(run); common > 0 {
				earlier.join(run)
				break
			}
		}
		if repeated += common; common == 0 {
			jvms = append(jvms, run)
		}
	}
	for _, jvm := range jvms {
		run := jvm.derive()
		if len(run.Pauses) > 0 || slices.ContainsFunc(run.Cycles, func(c gclog.Cycle) bool { return c.Ended }) {
			runs = append(runs, run)
		}
	}
	if repeated > 0 {
		warnings = []string{"copies of the log overlap by " + prose.Count(repeated, "cycle") + "; each is counted once"}
	}
	return runs, warnings
}

// nearRuns is how far back a run's other copy is looked for.
const nearRuns = 8

// commonCycles counts the finished cycles that two copies of one log share. It is 0 for two JVMs, whose
// cycles of the same id differ in their times or sizes.
func (r *zRun) commonCycles(other *zRun) (common int) {
	for id, a := range other.cycles {
		b, both := r.cycles[id]
		if !both || !a.Ended || !b.Ended {
			continue
		}
		if a.Start != b.Start || a.Duration != b.Duration || a.Heap != b.Heap {
			return 0
		}
		common++
	}
	return common
}

// join adds another copy of the log. Where one of them was cut within a cycle, the other has the rest.
func (r *zRun) join(other *zRun) {
	for id, c := range other.cycles {
		if own, both := r.cycles[id]; both {
			own.join(c)
		} else {
			r.cycles[id] = c
		}
	}
	r.stalls = append(r.stalls, without(other.stalls, r.stalls, stallKey)...)
	r.outOfMemory = r.outOfMemory || other.outOfMemory
}

func stallKey(s gclog.Stall) gclog.Stall {
	s.After = 0 // a copy that was cut may not have seen the newest cycle
	return s
}

func (c *zCycle) join(other *zCycle) {
	c.closeCollection()
	other.closeCollection()
	collections := c.Collections
	for _, theirs := range other.Collections {
		at := slices.IndexFunc(collections, func(own gclog.Collection) bool {
			return own.Old == theirs.Old && own.PromotesAll == theirs.PromotesAll
		})
		if at < 0 {
			collections = append(collections, theirs)
		} else if !collections[at].Sized {
			collections[at] = theirs
		}
	}
	c.pauses = append(c.pauses, without(other.pauses, c.pauses, func(p gclog.Pause) gclog.Pause { return p })...)
	if !c.closed {
		c.Cycle, c.closed = other.Cycle, other.closed
	}
	c.Collections = collections
}

// without returns the events that are left when each of the known ones has taken away one that is like it.
func without[T comparable](events, known []T, key func(T) T) (rest []T) {
	spare := map[T]int{}
	for _, event := range known {
		spare[key(event)]++
	}
	for _, event := range events {
		if spare[key(event)]--; spare[key(event)] < 0 {
			rest = append(rest, event)
		}
	}
	return rest
}

func (r *zRun) derive() gclog.Run {
	run := gclog.Run{JVM: r.jvm, OutOfMemory: r.outOfMemory, FromStart: r.cycles[0] != nil}
	for _, id := range slices.Sorted(maps.Keys(r.cycles)) {
		c := r.cycles[id]
		c.closeCollection()
		run.Cycles, run.Pauses = append(run.Cycles, c.Cycle), append(run.Pauses, c.pauses...)
	}
	// Two copies may overlap by less than a cycle. With time stamps, no two events are alike.
	slices.SortStableFunc(run.Pauses, func(a, b gclog.Pause) int { return cmp.Compare(a.Start, b.Start) })
	run.Pauses = slices.CompactFunc(run.Pauses, func(a, b gclog.Pause) bool { return a.Timed && a == b })
	slices.SortStableFunc(r.stalls, func(a, b gclog.Stall) int { return cmp.Compare(a.Start, b.Start) })
	run.Stalls = slices.CompactFunc(r.stalls, func(a, b gclog.Stall) bool {
		return a.Timed && stallKey(a) == stallKey(b)
	})
	return run
}
