package fit

import (
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// phase is a stretch of the log in which about the same share of eden survived.
type phase struct {
	length float64
	// humongous is the share of bytes in humongous objects.
	humongous float64
	points    []point
	bursts    bursts
}

// eden returns the mean size of the phase's eden, which its first point spans.
func (p phase) eden() float64 { return p.points[0].to }

// leastAlive keeps a curve defined for a phase in which nothing was seen to survive.
const leastAlive = 1e-5

// A phase has no humongous objects if the log shows less than negligibleHumongous of its bytes in them.
// It always has some other objects.
const (
	negligibleHumongous = 0.002
	mostHumongous       = 0.999
)

// phasesOf cuts the given allocation into phases. The last gets what comes after the last interval.
func phasesOf(intervals logged.Intervals, length float64) []phase {
	pooled := lifeTableOf(intervals)
	hasAges := pooled[0].Met > 0
	series := make([]float64, len(intervals))
	for i, in := range intervals {
		survivors, known := pooled.EdenSurvivors(in.Pause)
		switch {
		case known:
			series[i] = float64(survivors) / float64(in.InEden)
		case !hasAges && in.Kind == sim.Young:
			series[i] = max(0, float64(in.Copied())/float64(in.InEden))
		case i > 0:
			series[i] = series[i-1]
		}
	}
	var phases []phase
	from := 0
	for _, to := range segment(series) {
		p := phaseOf(intervals[from:to], pooled)
		p.bursts = burstsOf(intervals[from:to], series[from:to])
		phases, from, length = append(phases, p), to, length-p.length
	}
	phases[len(phases)-1].length += length
	return phases
}

// lifeTableOf takes every so many intervals of a long log, since each pause must be copied.
func lifeTableOf(intervals logged.Intervals) gclog.LifeTable {
	const enough = 50_000
	var pauses []gclog.Pause
	for i := 0; i < len(intervals); i += 1 + len(intervals)/enough {
		pauses = append(pauses, *intervals[i].Pause)
	}
	return gclog.LifeTableOf(pauses)
}

func phaseOf(intervals logged.Intervals, pooled gclog.LifeTable) phase {
	p := phase{length: intervals.Sum(func(in logged.Interval) units.Bytes { return in.Length })}
	humongous := intervals.Sum(func(in logged.Interval) units.Bytes { return in.InHumongous })
	if share := humongous / p.length; share > negligibleHumongous {
		p.humongous = min(share, mostHumongous)
	}
	switch {
	case intervals[0].Balanced != nil && pooled[0].Met > 0:
		p.points = pointsFromCopies(intervals)
	case pooled[0].Met > 0:
		p.points = pointsFromAges(intervals, pooled)
	default:
		p.points = pointsFromSpaces(intervals)
	}
	return p
}

// pointsFromAges multiplies the phase's survival rates age by age, and borrows the whole log's
// where it has none. An age weighs as much as the bytes that were seen at it.
func pointsFromAges(intervals logged.Intervals, pooled gclog.LifeTable) []point {
	eden, own := intervals.MeanEden(), lifeTableOf(intervals)
	var points []point
	alive := 1.0
	for age, step := range own {
		weight := 1.0
		if age > 0 {
			const borrowed = 0.02
			weight = min(1, borrowed+float64(step.Met)/float64(max(1, own[0].Survived)))
		}
		if step.Met == 0 {
			step = pooled[age]
		}
		if step.Met == 0 {
			break
		}
		alive *= step.Rate()
		if age == 0 {
			alive = max(alive, leastAlive)
		}
		points = append(points, point{float64(age) * eden, float64(age+1) * eden, alive, weight})
	}
	if len(points) == 1 { // all was promoted at its second pause
		points = append(points, point{eden, 2 * eden, min(alive, promotedShare(intervals)), 1})
	}
	return points
}

// pointsFromSpaces knows only that what is promoted lived long, and that at least as much outlived
// eden. Simulation then adjusts both.
func pointsFromSpaces(intervals logged.Intervals) []point {
	eden, promoted := intervals.MeanEden(), max(promotedShare(intervals), leastAlive)
	survivors := intervals.Mean(func(in logged.Interval) units.Bytes { return in.Survived }) / eden
	first := min(1, max(1.25*promoted, (survivors+promoted)/2))
	const old = 8 // edens
	return []point{{0, eden, first, 1}, {old * eden, (old + 1) * eden, min(first, promoted), 1}}
}

// pointsFromCopies has three things to go by. Eden's survival is stated. What is copied out of other
// regions is mostly the same objects at their second collection, since the nursery takes age 1 too.
// And what lives longer shows as the growth of the heap between sweeps.
func pointsFromCopies(intervals logged.Intervals) []point {
	var eden, first, second, followed, growth float64
	for i, in := range intervals {
		b := in.Balanced
		eden += float64(in.InEden)
		first += float64(b.FromEden.Copied + b.FromEden.InPlace)
		second += float64(b.FromOthers.Copied + b.FromOthers.InPlace)
		if i > 0 && in.Length == in.Allocated && in.Follows && !b.SweptOrCompacted && !intervals[i-1].EvacuationFailed {
			before := intervals[i-1]
			followed += float64(in.InEden)
			// A pause that shrinks the heap has found garbage in older regions, which hides what it added.
			growth += float64(max(0, in.Heap.After-in.Humongous.After-before.Heap.After+before.Humongous.After))
		}
	}
	alive := max(leastAlive, first/eden)
	again := min(alive, second/eden)
	size := intervals.MeanEden()
	points := []point{{0, size, alive, 1}, {size, 2 * size, again, 1}}
	if followed > 0 {
		const old = 8 // edens
		points = append(points, point{old * size, (old + 1) * size, min(again, growth/followed), 1})
	}
	return points
}

func promotedShare(intervals logged.Intervals) float64 {
	young := intervals.Young()
	eden := young.Sum(func(in logged.Interval) units.Bytes { return in.InEden })
	return max(0, young.Sum(func(in logged.Interval) units.Bytes { return in.Promoted })/max(1, eden))
}

// curve fits the phase's points, after scaling what outlives eden and what lives longer.
func (p phase) curve(survival, tenure, room float64) curve {
	points := make([]point, len(p.points))
	for i, at := range p.points {
		if i == 0 {
			at.alive = max(leastAlive, min(at.alive*survival, 0.999))
		} else {
			at.alive = min(at.alive*tenure, points[i-1].alive)
		}
		points[i] = at
	}
	return fitCurve(points, room)
}
