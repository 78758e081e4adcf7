package accuracy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/jvm/logged"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const zgcData = "../../../testdata/zgc/"

// manyStalls is the count from which every real run has enough that a simulated one must have some.
const manyStalls = 10

// stallsAgree is false if the JVM never stalls and the simulator does, or the JVM stalls often and it never.
func stallsAgree(t *testing.T, simulated int, measured tsv.Row) bool {
	if simulated > 0 {
		return measured.Int(t, "allocation_stalls_max") > 0
	}
	return measured.Int(t, "allocation_stalls_min") < manyStalls
}

// recordingUnderZGC has one from JDK 25 for the program that allocates twice as much on JDK 17.
func recordingUnderZGC(t *testing.T, program string) scenario.Scenario {
	if program == "sheet" {
		return load(t, zgcData+"sheet/lifetimes.csv.gz")
	}
	return recordingOf(t, program)
}

// compareDirector replays the runs in which the director started the cycles, each calibrated on a roomy log.
func compareDirector(t *testing.T, name string, runs []tsv.Row) {
	c := comparison{name: name}
	cycles := c.percent("Cycles", 35).medianWithin(15)
	relocated := c.percent("Bytes relocated", 35).medianWithin(15)
	stalls := c.count("Stalls where the JVM has none, or none where it has many", 0)
	stalled := c.percent("Time in stalls, where it has many", noLimit)
	uncalibrated := c.percent("Cycles, with the default costs", noLimit)
	single := newTable("Program", "Run", "Minor", "Real", "Major", "Real", "Cycles", "Relocated MiB", "Error", "Stalls",
		"Real", "Stalled ms", "Real")
	kinds := []string{"minor_cycles", "major_cycles"}
	bytes := []string{"survivor_bytes", "promoted_bytes", "old_moved_bytes"}
	for _, row := range runs {
		if strings.HasPrefix(row["config"], "every") {
			continue
		}
		s, roomy := recordingUnderZGC(t, row["program"]), zgcData+row["program"]+"/roomy.log.gz"
		require.NoError(t, s.Adopt(logged.EnvironmentOf(openLog(t, roomy))))
		withFlags := func(s scenario.Scenario) zgcRun {
			require.NoError(t, s.ApplyJVMFlags(row["flags"]))
			return runZGC(t, s)
		}
		got, plain, run := withFlags(timedAs(t, s, roomy)), withFlags(s), runName(row)
		uncalibrated.add(run, beyond(t, plain.minors+plain.majors, row, kinds...))
		if stallsAgree(t, got.summary.AllocationStalls, row) {
			stalls.add(run, 0)
		} else {
			stalls.add(run, 1)
		}
		if row.Int(t, "allocation_stalls_min") >= manyStalls {
			stalled.add(run, beyond(t, got.summary.StallTime, row, "stall_ms"))
		}
		moved := got.survivor + got.promoted + got.old
		single.row("`%s` | `%s` | %d | %s | %d | %s | %+.0f%% | %d | %+.0f%% | %d | %s | %.0f | %.0f",
			row["program"], row["config"], got.minors, realRange(row, "minor_cycles"), got.majors,
			realRange(row, "major_cycles"), cycles.add(run, beyond(t, got.minors+got.majors, row, kinds...)),
			moved/units.MiB, relocated.add(run, beyond(t, moved, row, bytes...)), got.summary.AllocationStalls,
			realRange(row, "allocation_stalls"), got.summary.StallTime, row.Float(t, "stall_ms"))
	}
	c.finish(t)
	publish(t, name+" runs", single)
}

func TestZGCsDirectorOnTheProgramsThatShapedIt(t *testing.T) {
	t.Parallel()
	runs := slices.Concat(tsv.Read(t, zgcData+"truth.tsv"), tsv.Read(t, zgcData+"further.tsv"))
	compareDirector(t, "zgc director", runs)
}

func TestZGCsDirectorOnNewPrograms(t *testing.T) {
	t.Parallel()
	compareDirector(t, "zgc director held out", tsv.Read(t, zgcData+"held-out.tsv"))
}
