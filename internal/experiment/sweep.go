package experiment

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// Output is where a sweep's rows go: a [File] or a [Stream].
type Output interface {
	// open may add the rows of an earlier sitting to the table. Wanted is every run that is due.
	open(e *Experiment, t *Table, wanted []int) error
	// add is told of each row that has joined the table, in any order.
	add(run int) error
	// close follows a successful open, however the sweep ended.
	close() error
}

// Sweep says how to carry out an experiment.
type Sweep struct {
	Shard  Shard
	Jobs   int
	Output Output
	// Progress, unless nil, is called before the first run and after each, never concurrently.
	Progress func(finished, wanted int)
}

// Run does the runs of the shard that the output does not hold yet. After an error the output
// keeps what finished, marked as partial.
func (sw Sweep) Run(ctx context.Context, e *Experiment) (*Table, error) {
	t, err := e.emptyTable()
	if err != nil {
		return nil, err
	}
	wanted := sw.Shard.runs(t.runs)
	if err := sw.Output.open(e, t, wanted); err != nil {
		return nil, err
	}
	progress := func() {
		if sw.Progress != nil {
			sw.Progress(t.Len(), len(wanted))
		}
	}
	progress()
	var mutex sync.Mutex
	err = ForEach(ctx, sw.Jobs, t.missing(wanted), func(ctx context.Context, run int) error {
		summary, err := e.measure(ctx, run)
		if err != nil {
			return err
		}
		line := t.line(run, e.record(run, summary))
		mutex.Lock()
		defer mutex.Unlock()
		t.lines[run] = line
		progress()
		return sw.Output.add(run)
	})
	if closeErr := sw.Output.close(); err == nil {
		err = closeErr
	}
	return t, err
}

// pauseKinds returns those of every collector of a catalogue, so that a sweep has the same
// columns whichever of them it runs.
func pauseKinds(c scenario.Catalog) []sim.PauseKind {
	var kinds []sim.PauseKind
	for _, definition := range c.Collectors() {
		kinds = append(kinds, definition.PauseKinds()...)
	}
	return kinds
}

// FigureNames returns the figures that a run can have under any collector of a catalogue.
func FigureNames(c scenario.Catalog) []string {
	var names []string
	for _, figure := range report.Figures(pauseKinds(c)...) {
		names = append(names, figure.Name)
	}
	return names
}

func (e *Experiment) emptyTable() (*Table, error) {
	fingerprint, err := e.fingerprint()
	if err != nil {
		return nil, err
	}
	e.state = e.stater()
	header := slices.Concat(e.keys(), []string{seedColumn, outcomeColumn}, FigureNames(e.first().Catalog),
		statementColumns, trailer)
	return &Table{
		header: header, lines: map[int]string{},
		format: format, runs: e.runs(), fingerprint: fingerprint, models: []int{model()},
	}, nil
}

// labels returns the cells that start a run's row: its values and its seed.
func (e *Experiment) labels(run int) []string {
	var cells []string
	for _, value := range e.values((run - 1) / len(e.seeds)) {
		cells = append(cells, report.Cell(value))
	}
	return append(cells, strconv.FormatUint(e.seeds[(run-1)%len(e.seeds)], 10))
}

func (e *Experiment) record(run int, summary report.Summary) record {
	r := record{labels: e.labels(run), outcome: string(summary.Outcome), results: e.state(run)}
	r.results[clairvoyantColumn] = yesOrNo(summary.Clairvoyant)
	for _, column := range summary.Columns(pauseKinds(e.first().Catalog)...) {
		r.results[column.Name] = column.Text
	}
	return r
}

// measure carries out one run, and notes its warnings.
func (e *Experiment) measure(ctx context.Context, number int) (report.Summary, error) {
	s, err := e.scenario(number)
	if err != nil {
		return report.Summary{}, e.inRun(number, err)
	}
	run, err := s.NewRun()
	if err != nil {
		return report.Summary{}, e.inRun(number, err)
	}
	measured, err := run.Measure(ctx)
	if err != nil {
		return report.Summary{}, cmp.Or(ctx.Err(), e.inRun(number, err))
	}
	e.warnings.add(number, run.Warnings())
	e.warnings.count(run.Simulator.Warnings())
	return measured.Report, nil
}
