package accuracy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// asLogged returns what the measurements make of one collection's bytes. The log cuts them to whole MiB, and half
// of one is then added to any figure that is not zero.
func asLogged(size units.Bytes) units.Bytes {
	if size < units.MiB {
		return 0
	}
	return size/units.MiB*units.MiB + units.MiB/2
}

// zgcRun is what a log would say of a run.
type zgcRun struct {
	minors, majors          int
	survivor, promoted, old units.Bytes
	summary                 sim.Summary
}

func (r *zgcRun) add(since sim.Interval) {
	for _, phase := range since.Phases {
		c := zgc.CollectionOf(phase.Own)
		switch {
		case phase.Kind != sim.PhaseRelocate:
		case c.Generation == zgc.Old:
			r.majors++
			r.old += asLogged(c.Compacted)
		default:
			r.survivor += asLogged(c.Compacted)
			r.promoted += asLogged(c.Promoted)
			if !c.Major {
				r.minors++
			}
		}
	}
}

func replayDriven(t *testing.T, s scenario.Scenario, measured tsv.Row) zgcRun {
	require.NoError(t, s.Set("jdk", "25"))
	require.NoError(t, s.ApplyJVMFlags(measured["flags"]))
	s.Workload.Literal = true // as the JVM played it
	s.Workload.CollectEvery = 96 * units.MiB
	if measured["config"] == "every32" {
		s.Workload.CollectEvery, s.Workload.GlobalEvery = 32*units.MiB, 16
	}
	return runZGC(t, s)
}

func runZGC(t *testing.T, s scenario.Scenario) (result zgcRun) {
	run, err := s.NewRun()
	require.NoError(t, err)
	run.Simulator.Observe(func(p *sim.Pause) error {
		result.add(p.Since)
		return nil
	}, 0)
	result.summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	require.Equal(t, sim.OK, result.summary.Outcome)
	result.add(run.Simulator.SincePause())
	return result
}

func TestZGCWithDrivenCycles(t *testing.T) {
	t.Parallel()
	c := comparison{name: "zgc driven"}
	cycles := c.count("Cycles", 0)
	survivor := c.percent("Bytes copied and still young", 12).medianWithin(5)
	promoted := c.percent("Bytes promoted", 12).medianWithin(5)
	old := c.percent("Old bytes moved", noLimit)
	unrounded := c.percent("Bytes promoted, not rounded as the log does", noLimit)
	runs := newTable("Program", "Cycles start", "Minor cycles", "Major cycles", "Still young", "Promoted", "Old moved")
	for _, row := range tsv.Read(t, "../../../testdata/zgc/truth.tsv") {
		if !strings.HasPrefix(row["config"], "every") {
			continue
		}
		name := runName(row)
		got := replayDriven(t, load(t, openJ9Data+row["program"]+"/lifetimes.csv.gz"), row)
		cycles.add(name, outside(t, got.minors, row, "minor_cycles")+outside(t, got.majors, row, "major_cycles"))
		survivor.add(name, beyond(t, got.survivor, row, "survivor_bytes"))
		promoted.add(name, beyond(t, got.promoted, row, "promoted_bytes"))
		unrounded.add(name, beyond(t, got.summary.PromotedBytes, row, "promoted_bytes"))
		if got.majors > 0 {
			old.add(name, beyond(t, got.old, row, "old_moved_bytes"))
		}
		beside := func(size units.Bytes, column string) string {
			return fmt.Sprintf("%.1f (%.1f)", float64(size)/float64(units.MiB), row.Float(t, column)/float64(units.MiB))
		}
		runs.row("%s | `%s` | %d (%s) | %d (%s) | %s | %s | %s", row["program"], row["config"],
			got.minors, row["minor_cycles"], got.majors, row["major_cycles"],
			beside(got.survivor, "survivor_bytes"), beside(got.promoted, "promoted_bytes"),
			beside(got.old, "old_moved_bytes"))
	}
	c.finish(t)
	publish(t, "zgc driven runs", runs)
}
