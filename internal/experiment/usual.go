package experiment

import (
	"math"
	"slices"
)

// UsualFigures returns those that are compared unless others are asked for. A brief comparison has the costs that
// trade against the heap size. So has one with a concurrent collector, whose pauses are the least of its cost.
func (e *Experiment) UsualFigures(brief bool) ([]string, error) {
	pauses := "total_pause_ms"
	if e.first().Warmup > 0 {
		pauses = "measured_pause_ms"
	}
	if brief || e.concurrent {
		return e.Given(cpuColumn, pauses, longestStopColumn, stallColumn, "mean_footprint_bytes")
	}
	return e.Given(pauses, "mark_cons", "pause_p99_ms", "pause_max_ms", stallColumn, "peak_footprint_bytes")
}

// WithoutIdle returns the figures, less the stalls if there are none to speak of: no run stalled, and
// none had a concurrent collector.
func (t *Table) WithoutIdle(figures []string) []string {
	if t.Concurrent() || t.some(stallColumn, func(stalls float64) bool { return stalls > 0 }) {
		return figures
	}
	return slices.DeleteFunc(slices.Clone(figures), func(name string) bool { return name == stallColumn })
}

// Plotted returns the columns that a sweep's plot shows unless others are asked for. The time in GC leaves out the
// warm-up, and also the work beside the program, so alone it would show a concurrent collector as free.
func Plotted(concurrent bool) []string {
	if concurrent {
		return []string{"gc_percent", cpuColumn, longestStopColumn}
	}
	return []string{"gc_percent"}
}

// Concurrent reports whether some run has a collector whose whole collections run beside the program.
func (e *Experiment) Concurrent() bool { return e.concurrent }

// Concurrent is like [Experiment.Concurrent]. Only such a collector has a count of minor cycles.
func (t *Table) Concurrent() bool { return t.gives("minor_cycles") }

// gives reports whether any run has a figure.
func (t *Table) gives(figure string) bool {
	return t.some(figure, func(value float64) bool { return !math.IsNaN(value) })
}

// some reports whether a figure of any run passes a test. One that the run lacks is NaN.
func (t *Table) some(figure string, passes func(float64) bool) bool {
	column := slices.Index(t.figures(), figure)
	return slices.ContainsFunc(t.finished(), func(run int) bool { return passes(t.row(run).figure(column)) })
}
