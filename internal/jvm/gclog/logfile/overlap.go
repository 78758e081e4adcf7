package logfile

import (
	"slices"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// People copy a log while it grows, and later give both copies. A parser sees the pauses go back, and
// starts a new run. Here such runs are joined again.

// nearRuns is how far back a run's other copy is looked for. The files are in the order of their first
// pauses, so only the runs of other JVMs can lie between.
const nearRuns = 8

// joinCopies counts each pause once, and returns a warning if any stood twice.
func (r *reader) joinCopies(log *gclog.Log) []string {
	if len(r.sources.names) > 1 { // two containers are two JVMs
		return nil
	}
	if log.Collector == gclog.ZGC { // whose parser joins them, cycle by cycle
		return nil
	}
	var runs []gclog.Run
	repeated := 0
	for _, run := range log.Runs {
		joined := false
		for i := len(runs) - 1; i >= max(0, len(runs)-nearRuns) && !joined; i-- {
			whole, spare, ok := join(runs[i], run)
			if !ok {
				whole, spare, ok = join(run, runs[i])
			}
			if joined = ok; joined {
				runs[i], repeated = whole, repeated+len(spare)
				uncount(log, spare)
			}
		}
		if !joined {
			runs = append(runs, run)
		}
	}
	if log.Runs = runs; repeated == 0 {
		return r.alike
	}
	return []string{"copies of the log overlap by " + prose.Count(repeated, "pause") + "; each pause is counted once"}
}

func uncount(log *gclog.Log, spare []gclog.Pause) {
	for i := range spare {
		if spare[i].BeginsCycle {
			log.ConcurrentCycles--
		}
		if spare[i].OutOfMemory && log.UnsatisfiedAllocations > 0 {
			log.UnsatisfiedAllocations--
		}
	}
}

// join returns both runs as one, and the pauses left over, if the second begins within the first.
func join(first, second gclog.Run) (whole gclog.Run, spare []gclog.Pause, ok bool) {
	a, b := first.Pauses, second.Pauses
	if !a[0].Timed && first.JVM.Legacy { // with neither time nor id, like pauses may be different ones
		return first, nil, false
	}
	at, common := overlap(a, b)
	if common == 0 {
		return first, nil, false
	}
	spare, rest := b[:common], b[common:]
	switch end := &a[len(a)-1]; {
	case len(rest) == 0:
		return first, spare, true
	case at+common == len(a): // the second copy has all of the pause at which the first was cut
		if common > 1 || at == 0 && second.FromStart {
			*end, spare[common-1] = spare[common-1], *end
		}
	case rest[0].ID > end.ID || rest[0].ID == end.ID && rest[0].Start > end.Start:
		// A stale copy of an earlier part was read before the next file of a rotation.
		rest[0].Follows, rest[0].Mutator, rest[0].Allocated = false, 0, rest[0].Eden.Before
	default:
		return first, nil, false
	}
	first.Pauses = append(first.Pauses, rest...)
	return first, spare, true
}

// overlap finds the start of b in a, and counts the pauses that they have in common from there. A cut
// may have changed the first of b and the last of a, so those need only have the same number.
func overlap(a, b []gclog.Pause) (at, common int) {
	find := func(p *gclog.Pause) int {
		return slices.IndexFunc(a, func(other gclog.Pause) bool { return p.Repeats(&other) })
	}
	if at = find(&b[0]); at < 0 && len(b) > 1 {
		at = find(&b[1]) - 1
	}
	if at < 0 {
		return 0, 0
	}
	for common = 1; common < len(b) && at+common < len(a); common++ {
		p, other := &a[at+common], &b[common]
		cut := at+common == len(a)-1 && p.ID == other.ID && p.Start == other.Start
		if !cut && !p.Repeats(other) {
			break
		}
	}
	return at, common
}
