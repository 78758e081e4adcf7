package accuracy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const resizing = "../../../testdata/resizing/"

// compareResizing replays the runs of some programs at the default costs.
func compareResizing(t *testing.T, name string, recordings map[string]scenario.Scenario) {
	c := comparison{name: name}
	young := c.percent("Young pauses", 15).medianWithin(5)
	peak := c.percent("Largest heap", 25).medianWithin(10)
	full := c.count("Full collections", 1)
	runs := newTable("Program", "Run", "Young pauses", "Real", "Full", "Real", "Largest heap", "Error")
	for _, measured := range tsv.Read(t, resizing+"truth.tsv") {
		s, wanted := recordings[measured["program"]]
		if !wanted {
			continue
		}
		r, run := replayGenerations(t, s, measured), runName(measured)
		young.add(run, beyond(t, r.Pauses[sim.Young], measured, "young"))
		full.add(run, r.fullOff(t))
		runs.row("`%s` | `%s` | %d | %s | %d | %s | %s | %+.0f%%", measured["program"], measured["config"],
			r.Pauses[sim.Young], realRange(measured, "young"), r.Pauses[sim.Full], realRange(measured, "full"),
			r.PeakCommitted.Rounded(), peak.add(run, beyond(t, r.PeakCommitted, measured, "peak_committed_bytes")))
	}
	publish(t, name, runs)
	c.finish(t)
}

func TestSerialAndParallelResize(t *testing.T) {
	t.Parallel()
	compareResizing(t, "resizing", map[string]scenario.Scenario{
		"h2": recording(t, "h2"), "cache": load(t, services+"cache/lifetimes.csv.gz"),
	})
}

func TestSerialAndParallelResizeOnProgramsHeldOut(t *testing.T) {
	long.Only(t)
	t.Parallel()
	recordings := map[string]scenario.Scenario{}
	for program, folder := range map[string]string{
		"route": resizing, "tile": resizing, "batch": services, "xml": services, "session": services,
	} {
		recordings[program] = load(t, folder+program+"/lifetimes.csv.gz")
	}
	compareResizing(t, "resizing held out", recordings)
}

// verified runs a workload under some flags with the verifier on.
func verified(t *testing.T, jdk int, flags, workload string) (sim.Summary, []string) {
	text := fmt.Sprintf("jdk: %d\nverify: true\nworkload: %s\n", jdk, workload)
	s, err := scenario.Read("case.yaml", strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	summary, err := run.Execute(t.Context())
	require.NoError(t, err)
	return summary, run.Warnings()
}

func TestSerialAndParallelRunOutOfMemory(t *testing.T) {
	t.Parallel()
	c := comparison{name: "full heaps"}
	held, full := c.percent("Arrays held at out-of-memory", 15).medianWithin(2), c.count("Full collections", 4)
	for i, measured := range tsv.Read(t, resizing+"full.tsv") {
		// What the JVM holds itself, with the program's list.
		jdk, own := int(measured.Int(t, "jdk")), int64(640)
		if jdk == 25 {
			own = 1320
		}
		const script = "{script: [{cohort: {count: %d, size: 1k}}, {cohort: {count: 40000, size: %s}}]}"
		summary, _ := verified(t, jdk, measured["flags"], fmt.Sprintf(script, own, measured["size"]))
		run := fmt.Sprint("line ", i+2)
		require.Equal(t, sim.OutOfMemory, summary.Outcome, run)
		held.add(run, off(t, summary.Allocations-own, measured, "held"))
		full.add(run, float64(summary.Pauses[sim.Full])-measured.Float(t, "full"))
	}
	c.finish(t)
}

// A list of 40,000k in nodes of 32 bytes, or one of 30,490k and then garbage, does not fit 32m.
func TestParallelGivesUpAsOpenJDKDoes(t *testing.T) {
	t.Parallel()
	const (
		flags    = "-XX:+UseParallelGC -Xms32m -Xmx32m"
		overfull = "{script: [{cohort: {count: 1280000, size: 32}}]}"
		full     = "{script: [{cohort: {count: 975680, size: 32}}, {cohort: {count: 1600000, size: 32, lifetime: 0}}]}"
	)
	gaveUp := func(warning string) bool { return strings.HasPrefix(warning, "GC overhead limit exceeded") }
	for _, workload := range []string{overfull, full} {
		summary, warnings := verified(t, 17, flags, workload)
		assert.True(t, slices.ContainsFunc(warnings, gaveUp))
		assert.InDelta(t, 45, summary.Pauses[sim.Full], 7, "OpenJDK 17 takes 38 to 52")
	}
	summary, warnings := verified(t, 25, flags, overfull)
	assert.Equal(t, sim.OutOfMemory, summary.Outcome)
	assert.False(t, slices.ContainsFunc(warnings, gaveUp), "OpenJDK 25 fills the old generation, and runs out of room")
	assert.LessOrEqual(t, summary.Pauses[sim.Full], 8)
}

// The counts are OpenJDK 17's.
func TestNewSizeIsTheYoungGenerationsSize(t *testing.T) {
	t.Parallel()
	const bounds = " -Xmx512m -XX:NewSize=32m -XX:MaxNewSize=128m"
	for _, start := range []string{"-Xms512m", "-Xms256m"} {
		summary, _ := replay(t, recording(t, "h2"), tsv.Row{"flags": "-XX:+UseSerialGC " + start + bounds})
		assert.InDelta(t, 58, summary.Pauses[sim.Young], 1, start)
		assert.Zero(t, summary.Pauses[sim.Full], start)
	}
	const service = "{phases: [{populations: [{count: 153600, size: 1k, lifetime: immortal}]}, " +
		"{allocate: 3000m, populations: [{size: 1k, lifetime: 0}]}]}"
	summary, _ := verified(t, 17, "-XX:+UseSerialGC -Xms600m -Xmx600m -XX:NewSize=48m -XX:MaxNewSize=480m", service)
	assert.InDelta(t, 82, summary.Pauses[sim.Young], 1)
	assert.Zero(t, summary.Pauses[sim.Full])
	assert.Equal(t, 600*units.MiB, summary.PeakCommitted)
}
