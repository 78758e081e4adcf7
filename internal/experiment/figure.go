package experiment

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/units"
)

// figure says how a column reads to a person.
type figure struct {
	name string
	unit string // "ms", "MiB", "%" or none
}

var figureTitles = map[string]string{
	"total_pause_ms":       "Total pause time",
	"gc_cpu_ms":            "Total GC cost",
	"measured_pause_ms":    "Pause time after warm-up",
	"measured_ms":          "Run time after warm-up",
	"gc_percent":           "Time in GC",
	"mark_cons":            "Mark/cons (bytes traced per byte allocated)",
	"pause_p50_ms":         "Median pause",
	"pause_p90_ms":         "90th percentile pause",
	"pause_p99_ms":         "99th percentile pause",
	"pause_max_ms":         "Longest pause",
	"plab_waste_bytes":     "PLAB waste",
	"plab_waste_percent":   "PLAB waste",
	"survivor_bytes":       "Copied to survivor regions",
	"peak_footprint_bytes": "Peak footprint",
}

// The figures that are curves over the length of a window, not columns.
const (
	MMU = "mmu"
	BMU = "bmu"
)

// IsCurve reports whether a figure is [MMU] or [BMU].
func IsCurve(name string) bool { return name == MMU || name == BMU }

// Label returns a column's title with its unit, and what its values are multiplied by to be in that unit.
func Label(column string) (label string, scale float64) {
	f := describe(column)
	return f.label(), f.scale()
}

func isUtilization(column string) bool {
	return strings.HasPrefix(column, "mmu_") || strings.HasPrefix(column, "bmu_")
}

// describe names a column, and reads its unit from its suffix.
func describe(column string) figure {
	if isUtilization(column) {
		return figure{name: strings.ToUpper(column[:3]) + " at " + strings.Replace(column[4:], "ms", " ms", 1) + " (share of window)"}
	}
	f := figure{name: column}
	for _, kind := range []struct{ suffix, unit string }{{"_ms", "ms"}, {"_bytes", "MiB"}, {"_percent", "%"}} {
		if name, ok := strings.CutSuffix(column, kind.suffix); ok {
			f = figure{name, kind.unit}
		}
	}
	if column == "bytes_allocated" {
		f = figure{"allocated", "MiB"}
	}
	if kind, ok := strings.CutPrefix(f.name, "pauses_"); ok {
		f.name = kind + " pauses"
	}
	if f.name = strings.ReplaceAll(f.name, "_", " "); figureTitles[column] != "" {
		f.name = figureTitles[column]
	}
	return f
}

func (f figure) label() string {
	name := strings.ToUpper(f.name[:min(1, len(f.name))]) + f.name[min(1, len(f.name)):]
	if f.unit == "" {
		return name
	}
	return name + " (" + f.unit + ")"
}

// scale is what a column's values are multiplied by to be in its unit.
func (f figure) scale() float64 {
	if f.unit == "MiB" {
		return 1 / float64(units.MiB)
	}
	return 1
}

func (f figure) spell(value float64) string {
	switch {
	case f.unit == "MiB":
		return units.Bytes(math.Round(value)).Rounded()
	case f.unit == "ms":
		return prose.Duration(units.Millis(value))
	case value >= 1000:
		return prose.Number(int64(math.Round(value))) + f.unit
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + f.unit
}

// Chartable returns the figures that a chart of an experiment can show.
func Chartable() []string { return append(figureNames(), MMU, BMU) }

// CheckFigures refuses a figure that is unknown, or that no run will measure.
func (e *Experiment) CheckFigures(names []string) error {
	for _, name := range names {
		if strings.HasPrefix(name, "floating_garbage") && !e.census || strings.HasPrefix(name, "numa_") && !e.numa {
			return notMeasured(name)
		}
	}
	return checkNames(names, Chartable())
}

func notMeasured(name string) error {
	return badInput("no run measures %s: floating garbage needs --census, and the NUMA figures need numa.nodes above 1", name)
}

func checkNames(names, known []string) error {
	for _, name := range names {
		switch {
		case slices.Contains(known, name):
		case IsCurve(name):
			return badInput("--figure %s needs the pauses, which a sweep file lacks; give it to sweep, which will resume the file", name)
		default:
			return badInput("--figure: there is no figure %.40q; %s", name, suggest.Fix(name, known))
		}
	}
	return nil
}

// figureColumns returns where the named figures are in a row's, and refuses one that no run has.
func (t *Table) figureColumns(names []string) ([]int, error) {
	for _, name := range names {
		if slices.Contains(figureNames(), name) && !slices.Contains(t.Figures(), name) {
			return nil, badInput("the file has no column %s, which may be newer than its rows; sweep again into a new file", name)
		}
	}
	if err := checkNames(names, t.Figures()); err != nil {
		return nil, err
	}
	var columns []int
	for _, name := range names {
		column := slices.Index(t.Figures(), name)
		if !slices.ContainsFunc(t.finished(), func(run int) bool { return !math.IsNaN(t.row(run).figures[column]) }) {
			return nil, notMeasured(name)
		}
		if t.predates(column) {
			return nil, badInput("some rows were made by a model that had no %s; sweep again into a new file", name)
		}
		columns = append(columns, column)
	}
	return columns, nil
}
