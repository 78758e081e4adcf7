package calibration

import (
	"cmp"
	"slices"
	"sort"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/units"
)

// A log times concurrent work by the wall clock, and the simulator prices it in processor time. Where the
// program's threads and the collector's outnumber the processors, each gets an equal share. That is undone
// here by the simulator's own rule, so that a log with stalls, in which the collector has the machine to
// itself, gives the same costs as one without.

// sharing is a run as stretches in each of which the same threads were busy.
type sharing []stretch

type stretch struct {
	start units.Millis
	// pace is how fast time passes for one of the collector's threads and for the program, and before
	// how much had passed at the start.
	pace, before ownTime
}

type ownTime struct{ worker, program float64 }

// sharingOf follows a timed run whose program has so many busy threads.
func sharingOf(run *gclog.Run, threads int) sharing {
	type change struct {
		at             units.Millis
		workers, stops int
	}
	var changes []change
	add := func(span report.Span, workers, stops int) {
		end := span.Start + span.Length
		changes = append(changes, change{span.Start, workers, stops}, change{end, -workers, -stops})
	}
	for _, c := range run.Collections() {
		for _, phase := range []report.Span{c.Mark, restOf(c), c.Relocate} {
			if c.Mark.Length > 0 && phase.Length > 0 {
				add(phase, max(1, c.Workers), 0)
			}
		}
	}
	for _, stop := range run.Timeline().Stops() {
		add(stop, 0, 1)
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })

	s := sharing{{pace: ownTime{1, 1}}}
	workers, stops := 0, 0
	for _, c := range changes {
		workers, stops = workers+c.workers, stops+c.stops
		pace := paceWith(run.JVM.Machine.Processors, threads, workers, stops > 0)
		s = append(s, stretch{c.at, pace, s[len(s)-1].until(c.at)})
	}
	return s
}

// restOf takes the short phases of a collection to follow its marking.
func restOf(c *gclog.Collection) report.Span {
	return report.Span{Start: c.Mark.Start + c.Mark.Length, Length: c.Rest}
}

func paceWith(processors, threads, workers int, stopped bool) ownTime {
	share := func(busy int) float64 {
		if processors == 0 || busy <= processors {
			return 1
		}
		return float64(processors) / float64(busy)
	}
	if stopped {
		return ownTime{worker: share(workers)}
	}
	return ownTime{worker: share(threads + workers), program: share(threads+workers) / share(threads)}
}

func (s stretch) until(moment units.Millis) ownTime {
	length := float64(moment - s.start)
	return ownTime{s.before.worker + length*s.pace.worker, s.before.program + length*s.pace.program}
}

// within returns the time that passed in a span. With no stretches, that is all of it.
func (s sharing) within(span report.Span) ownTime {
	if len(s) == 0 {
		return ownTime{float64(span.Length), float64(span.Length)}
	}
	until := func(moment units.Millis) ownTime {
		next := sort.Search(len(s), func(i int) bool { return s[i].start > moment })
		return s[max(0, next-1)].until(moment)
	}
	from, to := until(span.Start), until(span.Start+span.Length)
	return ownTime{to.worker - from.worker, to.program - from.program}
}
