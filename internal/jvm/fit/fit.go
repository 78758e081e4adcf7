// Package fit turns a real GC log into a scenario that behaves like it, or into a cost model for a
// recording of the same program.
//
// The log is cut into phases. For each, a survival curve is fitted to the age tables or the bytes
// copied. Long-lived objects get the lifetimes that make them follow the log's live set. The scenario
// is then simulated, and scaled until it copies what the log did.
package fit

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/units"
)

// Fit is a scenario, and how well it reproduces the log that it came from.
type Fit struct {
	// YAML is the scenario file.
	YAML []byte
	// Real is the log's longest run, and Simulated the scenario's.
	Real, Simulated Totals
	Live            LiveSet
	Verdict         Verdict
	// MinAge and MaxAge bound the ages, in bytes allocated, at which the log saw survival.
	MinAge, MaxAge units.Bytes
	// Notes say where the scenario departs from the JVM, and Advice how to make a better log.
	Notes, Advice []string
	// Sampled is the pauses from which Simulated is scaled up, or 0 if the whole scenario ran.
	Sampled int

	collector *gclog.Collector
	basis     gclog.Basis
	// slight is a total of bytes copied that is lost in a log's rounding to whole regions.
	slight  units.Bytes
	resizes bool
}

// ample is the number of young pauses from which a log is long enough to trust.
const ample = 20

// model is all that was read from the log.
type model struct {
	log       *gclog.Log
	intervals []interval
	// basis is the detail that most pauses have.
	basis       gclog.Basis
	jvm         jvm
	calibration Calibration
	phases      []phase
	length      float64
	// levels is the occupancy after each pause, and samples those levels that show the live set.
	// reclaimed has the samples for which old objects were moved.
	levels, samples []level
	reclaimed       []gclog.LiveSample
	// fullest is the most that any pause left.
	fullest float64
	// inherited is what the old generation held when a log that starts late begins.
	inherited      units.Bytes
	real           Totals
	minAge, maxAge units.Bytes
}

// Scenario fits a scenario to the longest run of a log. It calls progress with the share of the
// work that is done, and may finish before that reaches 1.
func Scenario(ctx context.Context, log *gclog.Log, progress func(share float64)) (*Fit, error) {
	m, err := modelOf(log)
	if err != nil {
		return nil, err
	}
	s := search{model: m, progress: progress}
	if err := s.explore(ctx); err != nil {
		return nil, err
	}
	if err := s.polish(ctx); err != nil {
		return nil, err
	}
	return s.best, m.conclude(s.best, s.bestTuning)
}

func modelOf(log *gclog.Log) (*model, error) {
	jvmOf, known := jvmReaders[log.Collector]
	if !known {
		return nil, logErrorf(log, "the log is of %s, and does not say which; add its first file, or log with -Xlog:gc*", log.Collector.Title)
	}
	calibration, err := Calibrate(log)
	if err != nil {
		return nil, err
	}
	run := log.Longest()
	m := &model{log: log, intervals: intervalsOf(run), calibration: calibration}
	for m.basis < gclog.Exact && mostly(m.intervals, m.basis+1) {
		m.basis++
	}
	if log.Collector == gclog.Balanced && lifeTableOf(m.intervals)[0].Met == 0 {
		return nil, m.errorf("no partial collection shows what it copied forward, so there is no survival to fit")
	}
	m.levels, m.reclaimed = levelsOf(run), run.LiveSamples()
	m.samples, m.fullest = samplesOf(m.levels, afterMarking), slices.MaxFunc(m.levels, byTotal).total
	// The log ends with a pause, and the scenario must get as far.
	m.length = m.levels[len(m.levels)-1].clock + float64(m.intervals[len(m.intervals)-1].eden)/2
	m.jvm, m.phases = jvmOf(run, m.intervals, calibration.Workers), phasesOf(m.intervals, m.length)
	if !run.FromStart {
		m.inherited = units.Bytes(m.levels[0].total)
	}
	m.real = totalsOf(run)
	m.minAge, m.maxAge = m.ages()
	return m, m.check(run)
}

// check refuses a log that would keep the simulator busy for hours.
func (m *model) check(run gclog.Run) error {
	for i := range run.Pauses {
		p := &run.Pauses[i]
		heap := max(m.jvm.heap, run.JVM.MaxHeap) + units.MiB // a log rounds its sizes
		if size := max(p.Heap.After, p.Eden.Before, p.Survivor.After, p.Allocated/2); size > heap {
			return m.errorf("pause %d of the run shows more bytes than its heap of %s can hold; the log is damaged", i+1, m.jvm.heap.Rounded())
		}
	}
	if m.length/float64(m.objectSize()) > maxObjects {
		return m.errorf("the log covers %s of allocation, too much to simulate; fit on fewer of its files", units.Bytes(m.length).Rounded())
	}
	return nil
}

func (m *model) errorf(format string, args ...any) error {
	return logErrorf(m.log, format, args...)
}

func logErrorf(log *gclog.Log, format string, args ...any) error {
	return textio.Errorf(strings.Join(log.Files, ", "), 0, format, args...)
}

// ages returns the mean allocation between two pauses, by which age objects have met their first,
// and the oldest age to which the log followed them.
func (m *model) ages() (youngest, oldest units.Bytes) {
	eden, steps := m.length/float64(m.real.Evacuations), 1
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
