package fit

import (
	"github.com/regionsim/regionsim/internal/jvm/gclog"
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

// phasesOf cuts the given allocation into phases. The last gets what comes after the last interval.
func phasesOf(intervals []interval, length float64) []phase {
	pooled := lifeTableOf(intervals)
	hasAges := pooled[0].Met > 0
	series := make([]float64, len(intervals))
	for i, in := range intervals {
		survivors, known := pooled.EdenSurvivors(in.Pause)
		switch {
		case known:
			series[i] = float64(survivors) / float64(in.eden)
		case !hasAges && in.Kind == sim.Young:
			series[i] = max(0, float64(in.Copied())/float64(in.eden))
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

func lifeTableOf(intervals []interval) gclog.LifeTable {
	pauses := make([]gclog.Pause, len(intervals))
	for i, in := range intervals {
		pauses[i] = *in.Pause
	}
	return gclog.LifeTableOf(pauses)
}

func phaseOf(intervals []interval, pooled gclog.LifeTable) phase {
	p := phase{length: sum(intervals, func(in interval) units.Bytes { return in.length })}
	const negligible = 0.002
	if share := sum(intervals, func(in interval) units.Bytes { return in.humongous }) / p.length; share > negligible {
		p.humongous = min(share, 0.99)
	}
	switch {
	case intervals[0].Balanced != nil:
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
func pointsFromAges(intervals []interval, pooled gclog.LifeTable) []point {
	eden, own := meanEden(intervals), lifeTableOf(intervals)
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
func pointsFromSpaces(intervals []interval) []point {
	eden, promoted := meanEden(intervals), max(promotedShare(intervals), leastAlive)
	survivors := sum(intervals, func(in interval) units.Bytes { return in.Survived }) / float64(len(intervals)) / eden
	first := min(1, max(1.25*promoted, (survivors+promoted)/2))
	const old = 8 // edens
	return []point{{0, eden, first, 1}, {old * eden, (old + 1) * eden, min(first, promoted), 1}}
}

func promotedShare(intervals []interval) float64 {
	young := func(in interval) units.Bytes { return one(in.Kind == sim.Young) }
	eden := sum(intervals, func(in interval) units.Bytes { return young(in) * in.eden })
	return max(0, sum(intervals, func(in interval) units.Bytes { return young(in) * in.Promoted })/max(1, eden))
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
