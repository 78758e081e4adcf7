package accuracy_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/profile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

var (
	measuredCollectors = []string{"G1", "Serial", "Parallel"}
	sizings            = []string{"fixed", "tight", "roomy"}
)

// realRun returns, of a program's runs with one collector and sizing, that with the median pause time.
// Of an even number it is the faster middle one, as a disturbance only ever slows a run.
func realRun(t *testing.T, program, collector, sizing string) tsv.Row {
	runs := slices.DeleteFunc(tsv.Read(t, suite+"measured.tsv"), func(row tsv.Row) bool {
		return row["program"] != program || !strings.EqualFold(row["collector"], collector) || row["sizing"] != sizing
	})
	require.NotEmpty(t, runs)
	slices.SortFunc(runs, func(a, b tsv.Row) int { return cmp.Compare(a.Float(t, "pause_ms"), b.Float(t, "pause_ms")) })
	return runs[(len(runs)-1)/2]
}

// compareDefaultCosts holds the total pause time of the held-out programs, or of the others, against the JVM's.
func compareDefaultCosts(t *testing.T, name, heldOut string) {
	c := comparison{name: name}
	for _, collector := range measuredCollectors {
		c.percent("Pause time under "+collector, 50).medianWithin(20)
	}
	single := newTable("Program", "Collector", "`fixed`, real ms", "Error", "`tight`", "Error", "`roomy`", "Error")
	for _, program := range tsv.Read(t, suite+"programs.tsv") {
		if program["held_out"] != heldOut {
			continue
		}
		s := recording(t, program["name"])
		for i, collector := range measuredCollectors {
			cells := fmt.Sprintf("`%s` | %s", program["name"], collector)
			for _, sizing := range sizings {
				measured := realRun(t, program["name"], collector, sizing)
				summary, _ := replay(t, s, measured)
				err := c.figures[i].add(program["name"]+" "+sizing, off(t, summary.TotalPause, measured, "pause_ms"))
				cells += fmt.Sprintf(" | %.0f | %+.0f%%", measured.Float(t, "pause_ms"), err)
			}
			single.row("%s", cells)
		}
	}
	c.finish(t)
	publish(t, name, single)
}

func TestDefaultCostsOnHeldOutPrograms(t *testing.T) {
	long.Only(t)
	t.Parallel()
	compareDefaultCosts(t, "default costs held out", "yes")
}

func TestDefaultCostsOnTheProgramsThatTheyWereFittedTo(t *testing.T) {
	long.Only(t)
	t.Parallel()
	compareDefaultCosts(t, "default costs", "no")
}

// These programs are no part of the suite, and were measured three times on another day.
func TestDefaultCostsOnOtherPrograms(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := comparison{name: "default costs elsewhere"}
	paused := c.percent("Pause time under G1", 50).medianWithin(20)
	recordings := map[string]scenario.Scenario{}
	for _, measured := range tsv.Read(t, services+"truth.tsv") {
		program := measured["program"]
		if measured["jdk"] != "17" {
			continue
		}
		if _, loaded := recordings[program]; !loaded {
			recordings[program] = recordingOf(t, program)
		}
		summary, _ := replay(t, recordings[program], measured)
		paused.add(runName(measured), off(t, summary.TotalPause, measured, "pause_ms"))
	}
	c.finish(t)
}

func survivalAt(t *testing.T, p profile.Profile, age units.Bytes) float64 {
	i := slices.IndexFunc(p.Survival, func(s profile.Survival) bool { return s.Age == age })
	require.NotEqual(t, -1, i)
	return 100 * p.Survival[i].Bytes
}

func TestTheSuitesTable(t *testing.T) {
	long.Only(t)
	t.Parallel()
	table := newTable("Program", "Kind", "Held out", "Allocates, MiB", "Mean object, bytes", "Peak live, MiB",
		"Outlives 1 MiB", "Outlives 32 MiB", "Cards per MiB", "Real", "Minimum heap")
	for _, program := range tsv.Read(t, suite+"programs.tsv") {
		s := recording(t, program["name"])
		run, err := profile.NewRun(s)
		require.NoError(t, err)
		p, err := run.Execute(t.Context())
		require.NoError(t, err)
		assert.NotNil(t, p.Nepotism, "%s has no pointers", program["name"])

		measured := realRun(t, program["name"], "G1", "fixed")
		underG1, _ := replay(t, s, measured)
		require.NoError(t, s.Set("collector", "g1"))
		least, err := experiment.Search{Jobs: runtime.GOMAXPROCS(0)}.MinHeap(t.Context(), s)
		require.NoError(t, err)

		allocated := float64(p.BytesAllocated) / float64(units.MiB)
		table.row("`%s` | %s | %s | %.0f | %d | %d | %.1f%% | %.1f%% | %.0f | %.0f | %v",
			program["name"], program["kind"], program["held_out"], allocated,
			int64(p.BytesAllocated)/p.Allocations, p.PeakLive/units.MiB,
			survivalAt(t, p, units.MiB), survivalAt(t, p, 32*units.MiB),
			float64(underG1.CardsScanned)/allocated, measured.Float(t, "cards")/allocated, least.Simulated)
	}
	publish(t, "suite", table)
}
