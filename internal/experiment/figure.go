package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The figures that are curves over the length of a window, not columns.
const (
	MMU = "mmu"
	BMU = "bmu"
)

// IsCurve reports whether a figure is [MMU] or [BMU].
func IsCurve(name string) bool { return name == MMU || name == BMU }

// Label returns a column's title with its unit, and what its values are multiplied by to be in that unit.
func Label(column string) (label string, scale float64) {
	figure := report.Describe(column)
	title := prose.Capital(figure.Title)
	switch figure.Unit {
	case sim.UnitBytes:
		return title + " (MiB)", 1 / float64(units.MiB)
	case sim.UnitMillis:
		return title + " (ms)", 1
	case sim.UnitPercent:
		return title + " (%)", 1
	}
	return title, 1
}

// IsUtilization reports whether a column is a point of the curve [MMU] or [BMU].
func IsUtilization(column string) bool {
	return strings.HasPrefix(column, "mmu_") || strings.HasPrefix(column, "bmu_")
}

// Chartable returns the figures that a chart of an experiment can show, with the collectors
// that a scenario knows.
func Chartable(c scenario.Catalog) []string { return append(FigureNames(c), MMU, BMU) }

// CheckFigures refuses a figure that is unknown, or that no run will give.
func (e *Experiment) CheckFigures(names []string) error {
	if err := checkNames(names, Chartable(e.first().Catalog)); err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasPrefix(name, "floating_garbage") && !e.census || strings.HasPrefix(name, "numa_") && !e.numa {
			return notMeasured(name)
		}
		if IsCurve(name) {
			name += "_10ms" // a curve needs what its points need
		}
		for _, program := range e.design.Programs {
			if err := program.Fitted.Require(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Given returns those of some usual figures that the runs will give. If that is none, the error says why.
func (e *Experiment) Given(usual ...string) ([]string, error) {
	refused := func(name string) bool { return e.CheckFigures([]string{name}) != nil }
	given := slices.DeleteFunc(slices.Clone(usual), refused)
	if len(given) == 0 {
		return nil, fmt.Errorf("choose what to show with --figure: %w", e.CheckFigures(usual))
	}
	return given, nil
}

func notMeasured(name string) error {
	switch {
	case strings.HasPrefix(name, "floating_garbage"):
		return badInput("no run measures %s, which needs --census", name)
	case strings.HasPrefix(name, "numa_"):
		return badInput("no run measures %s, which needs numa.nodes above 1", name)
	}
	return badInput("no run gives %s, since the workload cannot show it; choose another with --figure", name)
}

func checkNames(names, known []string) error {
	for _, name := range names {
		switch {
		case slices.Contains(known, name):
		case IsCurve(name):
			return badInput("--figure %s needs the pauses, which a sweep file lacks; "+
				"give it to sweep, which will resume the file", name)
		default:
			return badInput("--figure: there is no figure %.40q; %s", name, suggest.Fix(name, known))
		}
	}
	return nil
}

// figureColumns returns where the named figures are in a row's, and refuses one that no run has.
func (t *Table) figureColumns(names []string) ([]int, error) {
	for _, name := range names {
		if slices.Contains(FigureNames(scenario.Catalog{}), name) && !slices.Contains(t.figures(), name) {
			return nil, badInput("the file has no column %s, which may be newer than its rows; sweep again", name)
		}
	}
	if err := checkNames(names, t.figures()); err != nil {
		return nil, err
	}
	var columns []int
	for _, name := range names {
		if !t.gives(name) {
			return nil, notMeasured(name)
		}
		columns = append(columns, slices.Index(t.figures(), name))
	}
	return columns, nil
}
