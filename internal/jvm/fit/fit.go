// Package fit turns a real GC log into a scenario that behaves like it, and says which of the scenario's
// figures can be believed. Each step is one estimator:
//
//   - phases: binary segmentation of eden's survival, stopped by the Bayesian information criterion (segment.go)
//   - survival by age: a life table (phase.go), through which least squares lays a Weibull curve (curve.go)
//   - bursts: the runs of pauses that find far more alive than the mean (bursts.go)
//   - the live set: interpolation between its samples (liveset.go), simplified to a few knots (knots.go)
//   - long lives: a balance of what is promoted against that live set (ledger.go)
//   - what a log shows only through the collector's rules: simulation, scaled until it matches (search.go)
//
// The scenario is then run and compared with the log, row by row (check.go). The verdict is derived
// from those rows (verdict.go). ZGC, whose work is not in its pauses, has totals and rows of its own (zgc.go).
// The JVM's settings come from package logged, and its costs from calibration.
package fit

import (
	"context"
	"math"
	"slices"

	"github.com/regionsim/regionsim/internal/jvm/calibration"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// Fit is a scenario, and how well it reproduces the log that it came from.
type Fit struct {
	// YAML is the scenario file.
	YAML []byte

	rows []row
	// answered are the questions that the scenario can answer. The others are in fitted.
	answered []string
	fitted   scenario.Fitted
	// notes say where the scenario departs from the JVM, and advice how to make a better log.
	notes, advice []string
}

// model is all that was read from the log.
type model struct {
	log       *gclog.Log
	intervals logged.Intervals
	basis     gclog.Basis
	jvm       logged.Settings
	cost      sim.CostModel
	phases    []phase
	length    float64
	// levels is the occupancy after each pause, and samples those levels that show the live set.
	levels, samples []level
	// fullest is the most that any pause left.
	fullest float64
	// inherited is what the old generation held when a log that starts late begins.
	inherited units.Bytes
	real      totals
	// threads is how many of the program's were seen to be busy at once.
	threads int
}

// Scenario fits a scenario to the longest run of a log. It calls progress with the share of the
// work that is done, and may finish before that reaches 1.
func Scenario(ctx context.Context, log *gclog.Log, progress func(share float64)) (*Fit, error) {
	m, err := modelOf(log)
	if err != nil {
		return nil, err
	}
	const searching = 0.8 // of the work
	best, err := m.search(ctx, func(share float64) { progress(searching * share) })
	if err != nil {
		return nil, err
	}
	if best.sampled > 0 && m.canRunWhole() {
		err = m.runWhole(ctx, &best, func(share float64) { progress(searching + (1-searching)*share) })
		if err != nil {
			return nil, err
		}
	}
	return m.conclude(best)
}

func modelOf(log *gclog.Log) (*model, error) {
	if !logged.NamesCollector(log) {
		return nil, logged.Errorf(log, "the log is of %s, and does not say which collector; add its first file, "+
			"or log with %s", log.Collector.Title, logged.DetailsFlag(log))
	}
	intervals, err := logged.IntervalsOf(log)
	if err != nil {
		return nil, err
	}
	m := &model{log: log, intervals: intervals, basis: intervals.Basis(), jvm: logged.SettingsOf(log, intervals)}
	if log.Collector == gclog.Balanced && intervals[0].IsYoung() && lifeTableOf(intervals)[0].Met == 0 {
		return nil, logged.Errorf(log, "no partial collection shows what it copied forward, "+
			"so there is no survival to fit")
	}
	run := log.Longest()
	m.length = intervals.Sum(func(in logged.Interval) units.Bytes { return in.Length })
	if err := m.validate(run); err != nil {
		return nil, err
	}
	m.cost, m.real = calibration.Of(log, intervals).Cost, m.totalsOfLog()
	m.levels = levelsOf(run, log.Collector)
	m.samples, m.fullest = samplesOf(m.levels, afterMarking), slices.MaxFunc(m.levels, byTotal).total
	// The log ends with a pause, and the scenario must get as far as the allocation that caused it.
	last := intervals[len(intervals)-1]
	m.length = m.levels[len(m.levels)-1].clock + float64(last.InEden)/2
	if last.Trigger() == gclog.ByHumongous {
		m.length += float64(m.jvm.LargeObject) / 2
	}
	if m.isZGC() {
		m.length += float64(duringLastCycle(run))
	}
	m.phases = phasesOf(intervals, m.length)
	m.inherited, m.threads = m.heldAtStart(run), logged.StalledThreads(run)
	return m, nil
}

// ownRegions is how many regions a JVM may fill before its program starts, as G1 does with shared classes.
const ownRegions = 2

// heldAtStart returns the old objects whose allocation the log does not show.
func (m *model) heldAtStart(run gclog.Run) units.Bytes {
	switch {
	case !run.FromStart:
		return units.Bytes(m.levels[0].total)
	case m.isZGC():
		return 0
	}
	p := &run.Pauses[0]
	old := p.Heap.Before - p.Eden.Before - p.Humongous.Before
	countsRegions := m.log.Collector == gclog.G1 && !run.JVM.Legacy && p.Basis > gclog.FromHeap
	if countsRegions && old > (ownRegions+1)*m.jvm.RegionSize {
		return old
	}
	return 0
}

// validate refuses a log that would keep the simulator busy for hours.
func (m *model) validate(run gclog.Run) error {
	heap := m.jvm.Heap + units.MiB // a log rounds its sizes
	for i := range run.Pauses {
		if p := &run.Pauses[i]; max(p.Heap.After, p.Eden.Before, p.Survivor.After, p.Allocated/2) > heap {
			return logged.Errorf(m.log, "pause %d of the run shows more bytes than its heap of %s can hold; "+
				"the log is damaged", i+1, m.jvm.Heap.Rounded())
		}
	}
	if m.objects() > maxObjects {
		return logged.Errorf(m.log, "the log covers %s of allocation, too much to simulate; fit on fewer of its files",
			units.Bytes(m.length).Rounded())
	}
	return nil
}

// edens returns how often eden was emptied.
func (m *model) edens() float64 { return float64(max(m.real.evacuations(), len(m.intervals))) }

// ages returns the mean allocation between two pauses, by which age objects have met their first,
// and the oldest age to which the log followed them.
func (m *model) ages() (youngest, oldest units.Bytes) {
	eden, steps := m.length/m.edens(), 1
	for age, step := range lifeTableOf(m.intervals) {
		if step.Met > 0 {
			steps = age + 1
		}
	}
	if m.log.Collector == gclog.Balanced {
		steps++ // the nursery takes eden's survivors once more
	}
	return roundSize(eden), roundSize(eden * float64(steps))
}

// roundSize rounds by 2% at most, to a size that is short to write.
func roundSize(size float64) units.Bytes {
	unit := 1.0
	for size >= 25*1024*unit {
		unit *= 1024
	}
	return units.Bytes(math.Round(size/unit) * unit)
}
