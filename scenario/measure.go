package scenario

import (
	"context"
	"slices"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/workload"
)

// Measurement is all that the command reports of a run.
type Measurement struct {
	// Summary has the same values as the figures, so its mark/cons, its GC work and its peak
	// committed size leave out the warm-up.
	sim.Summary
	// Figures are the columns of a sweep, in their order, less those that the run did not measure:
	// floating garbage needs the census, and the NUMA figures more than one node.
	Figures []Figure
	// Report is the summary that the command prints: see its methods WriteText and WriteJSON.
	Report report.Summary
}

// Figure is one number of a run.
type Figure struct {
	// Name is its key in the summary's JSON, such as "pause_p99_ms".
	Name  string
	Value float64
	Unit  sim.Unit
	// Help says what it means.
	Help string
	// AfterWarmup is set if it leaves out the scenario's warm-up.
	AfterWarmup bool
}

// String returns the value with its unit, as in "12.3 ms".
func (f Figure) String() string { return report.Figure{Unit: f.Unit}.Spell(f.Value) }

// Figure returns the figure of the given name, and whether the run has it.
func (m Measurement) Figure(name string) (Figure, bool) {
	i := slices.IndexFunc(m.Figures, func(f Figure) bool { return f.Name == name })
	if i < 0 {
		return Figure{}, false
	}
	return m.Figures[i], true
}

// Measure is [Run.Execute] with every figure, and with the scenario's warm-up left out of them. Call
// one or the other. After an error, the measurement is that of the run so far.
func (r *Run) Measure(ctx context.Context) (Measurement, error) {
	_, err := r.Execute(ctx)
	summary := r.meter.Summary(r.Simulator)
	summary.Clairvoyant = summary.Clairvoyant || r.scenario.Clairvoyant() || r.rehearsals.policy != nil
	m := Measurement{Summary: summary.Summary, Report: summary}
	for _, column := range summary.Columns() {
		if !column.Known {
			continue
		}
		figure := report.Describe(column.Name)
		m.Figures = append(m.Figures, Figure{
			Name: figure.Name, Value: column.Value, Unit: figure.Unit, Help: figure.Help,
			AfterWarmup: figure.Span == report.AfterWarmup,
		})
	}
	return m, err
}

// ReportOptions says what is measured of the run, for the command's writers of single pauses.
func (r *Run) ReportOptions() report.Options {
	s := r.scenario
	linked, ok := r.workload.(workload.Linked)
	return report.Options{
		Collector: s.Definition(), Warmup: s.Warmup, Census: s.Census, Absent: s.absentFigures(),
		NoPointers: !r.workload.HasPointers(), Links: ok && linked.HasLinks(), Sampled: ok && linked.IsSample(),
		Machine: s.jvm.machine, Costs: s.costSource(),
	}
}
