package accuracy_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/calibration"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
)

const openJ9Data = "../../../testdata/balanced/"

// balancedRun is one simulated run, beside what the real OpenJ9 did with the same flags.
type balancedRun struct {
	sim.Summary
	real tsv.Row
	// regions is the sum of each table's RegCnt row, and returns each table's ROR row.
	regions []float64
	returns [][]float64
}

func (r balancedRun) name() string  { return runName(r.real) }
func (r balancedRun) growing() bool { return r.real["config"] == "growing" }

// hasTables is false with dynamic selection off, where OpenJ9 prints none.
func (r balancedRun) hasTables() bool { return r.real["config"] != "nursery-only" }

func (r balancedRun) copiedOff(t *testing.T) float64 {
	return off(t, r.SurvivorBytes, r.real, "eden_copied_bytes", "other_copied_bytes")
}

func (r balancedRun) regionsOff(t *testing.T) float64 {
	return off(t, stat.Mean(r.regions, nil), r.real, "mean_regions")
}

func numbers(t *testing.T, cells []string) []float64 {
	values := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		values[i], err = strconv.ParseFloat(cell, 64)
		require.NoError(t, err)
	}
	return values
}

func replayBalanced(t *testing.T, s scenario.Scenario, measured tsv.Row) balancedRun {
	require.NoError(t, s.ApplyJVMFlags(measured["flags"]))
	run, err := s.NewRun()
	require.NoError(t, err)
	result := balancedRun{real: measured}
	var history tgc.History
	run.Simulator.Observe(func(p *sim.Pause) error {
		for _, row := range history.Add(p) {
			switch row.Label {
			case "RegCnt":
				counts := numbers(t, row.Cells)
				result.regions = append(result.regions, stat.Mean(counts, nil)*float64(len(counts)))
			case "ROR":
				result.returns = append(result.returns, numbers(t, row.Cells))
			}
		}
		return nil
	}, 0)
	result.Summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	require.Equal(t, sim.OK, result.Outcome)
	require.Zero(t, result.Pauses[sim.Global], "no real run had a global collection")
	return result
}

// replayAllBalanced returns every run with the default costs, and with those of its program's projected log.
func replayAllBalanced(t *testing.T) (plain, calibrated []balancedRun) {
	rows := tsv.Read(t, openJ9Data+"truth.tsv")
	for _, program := range programs {
		s := load(t, openJ9Data+program+"/lifetimes.csv.gz")
		s.Workload.Literal = true // as the JVM played it
		c, err := calibration.For(t.Context(), scenario.Default(), openLog(t, openJ9Data+program+"/projected.xml.gz"))
		require.NoError(t, err)
		timed := s
		timed.Cost = c.Cost
		for _, row := range rows {
			if row["program"] == program {
				plain = append(plain, replayBalanced(t, s, row))
				calibrated = append(calibrated, replayBalanced(t, timed, row))
			}
		}
	}
	return plain, calibrated
}

func TestBalancedAgainstOpenJ9(t *testing.T) {
	t.Parallel()
	plain, calibrated := replayAllBalanced(t)
	require.Len(t, plain, 21)
	compareBalanced(t, "balanced", plain)
	compareBalanced(t, "balanced calibrated", calibrated)
	publish(t, "balanced runs", fixedHeapTable(t, plain, calibrated))
	publish(t, "balanced growing", growingHeapTable(t, plain, calibrated))
	publish(t, "balanced returns", returnsTable(t, plain))
}

func compareBalanced(t *testing.T, name string, runs []balancedRun) {
	c := comparison{name: name}
	partials := c.percent("Partial collections", 3)
	copied := c.percent("Bytes copied", 10).medianWithin(3)
	regions := c.percent("Regions in the TGC table", 12).medianWithin(5)
	phases := c.count("Global mark phases", 1)
	growingPartials := c.percent("Partial collections, heap grows", 25)
	peak := c.percent("Largest heap, heap grows", noLimit)
	for _, r := range runs {
		if r.growing() {
			growingPartials.add(r.name(), beyond(t, r.Pauses[sim.Partial], r.real, "partial"))
			peak.add(r.name(), off(t, r.PeakCommitted, r.real, "peak_committed_bytes"))
			continue
		}
		partials.add(r.name(), off(t, r.Pauses[sim.Partial], r.real, "partial"))
		copied.add(r.name(), r.copiedOff(t))
		phases.add(r.name(), outside(t, r.ConcurrentCycles, r.real, "mark_phases"))
		if r.hasTables() {
			regions.add(r.name(), r.regionsOff(t))
		}
	}
	c.finish(t)
}

func fixedHeapTable(t *testing.T, plain, calibrated []balancedRun) *table {
	figures := newTable("Program", "Run", "Partial collections", "Real", "Bytes copied forward", "`RegCnt`",
		"Mark phases", "Real")
	for i, a := range plain {
		if a.growing() {
			continue
		}
		b, regions := calibrated[i], "no table"
		if a.hasTables() {
			regions = fmt.Sprintf("%+.1f%%, %+.1f%%", a.regionsOff(t), b.regionsOff(t))
		}
		figures.row("`%s` | `%s` | %d, %d | %s | %+.1f%%, %+.1f%% | %s | %d, %d | %s",
			a.real["program"], a.real["config"],
			a.Pauses[sim.Partial], b.Pauses[sim.Partial], realRange(a.real, "partial"),
			a.copiedOff(t), b.copiedOff(t), regions,
			a.ConcurrentCycles, b.ConcurrentCycles, realRange(a.real, "mark_phases"))
	}
	return figures
}

func growingHeapTable(t *testing.T, plain, calibrated []balancedRun) *table {
	figures := newTable("Program", "Costs", "Partial collections", "Real", "Mark phases", "Real",
		"Bytes copied forward", "Largest heap")
	add := func(costs string, r balancedRun) {
		figures.row("`%s` | %s | %d | %s | %d | %s | %+.1f%% | %+.0f%%", r.real["program"], costs,
			r.Pauses[sim.Partial], realRange(r.real, "partial"), r.ConcurrentCycles, realRange(r.real, "mark_phases"),
			r.copiedOff(t), off(t, r.PeakCommitted, r.real, "peak_committed_bytes"))
	}
	for i := range plain {
		if plain[i].growing() {
			add("default", plain[i])
			add("calibrated", calibrated[i])
		}
	}
	return figures
}

func realReturns(t *testing.T, measured tsv.Row) (rows [][]float64) {
	file, err := textio.Open(openJ9Data + measured["program"] + "/" + measured["config"] + ".tgc.gz")
	require.NoError(t, err)
	defer file.Close()
	text, err := io.ReadAll(file)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if cells, found := strings.CutPrefix(line, "ROR "); found {
			rows = append(rows, numbers(t, strings.Fields(cells)))
		}
	}
	require.NotEmpty(t, rows)
	return rows
}

// returnsTable compares the n-th simulated table with the n-th real one, cell by cell.
func returnsTable(t *testing.T, runs []balancedRun) *table {
	oldestInColumn := []int{0, 1, 2, 6, 12, 24}
	figures := newTable("Program", "Run", "Age 0", "Age 1", "Age 2", "Ages 3 to 6", "Ages 7 to 12", "Ages 13 to 24")
	for _, run := range runs {
		if run.growing() || !run.hasTables() {
			continue
		}
		errors, measured := make([][]float64, len(oldestInColumn)), realReturns(t, run.real)
		for n := range min(len(measured), len(run.returns)) {
			for age, want := range measured[n] {
				column, _ := slices.BinarySearch(oldestInColumn, age)
				errors[column] = append(errors[column], math.Abs(run.returns[n][age]-want))
			}
		}
		cells := slices.Repeat([]string{"no such age"}, len(errors))
		for column, sizes := range errors {
			if len(sizes) > 0 {
				cells[column] = fmt.Sprintf("%.0f", stat.Mean(sizes, nil))
			}
		}
		figures.row("`%s` | `%s` | %s", run.real["program"], run.real["config"], strings.Join(cells, " | "))
	}
	return figures
}
