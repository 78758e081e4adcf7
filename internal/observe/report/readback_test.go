package report_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const program = `
version: 1
jvm_flags: %s -Xms%dm -Xmx%dm
jdk: %d
workload:
  phases:
    - allocate: 96m
      populations:
        - {share: 80, size: 64, lifetime: 0}
        - {share: %d, size: 200, lifetime: %dm}
`

var programs = rapid.Custom(func(t *rapid.T) string {
	between := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "") }
	collector := []string{"-XX:+UseG1GC", "-XX:+UseSerialGC",
		"-XX:+UseParallelGC -XX:ParallelGCThreads=8"}[between(0, 2)]
	return fmt.Sprintf(program, collector, 8+24*between(0, 1), 32, []int{11, 17, 21, 25}[between(0, 3)],
		8*between(1, 8), 24*between(1, 8))
})

func runOf(t *testing.T, yaml string) *scenario.Run {
	t.Helper()
	s, err := scenario.Read("case.yaml", strings.NewReader(yaml))
	require.NoError(t, err, yaml)
	run, err := s.NewRun()
	require.NoError(t, err, yaml)
	return run
}

func TestAnXlogReadsBackToItsRun(t *testing.T) {
	reached := map[string]bool{}
	for seed := range 48 { // fixed, so that what the cases reach can be asserted
		yaml := programs.Example(seed)
		run := runOf(t, yaml)
		var text bytes.Buffer
		var committed []units.Bytes
		writer := report.NewXlog(&text, run.Simulator, run.ReportOptions(), run.Simulator.Config())
		run.Simulator.Observe(writer.Observe, 0)
		run.Simulator.Observe(func(p *sim.Pause) error { committed = append(committed, p.CommittedAfter); return nil }, 0)
		want, err := run.Execute(t.Context())
		require.NoError(t, err, yaml)

		file, err := textio.NewReader("gc.log", &text)
		require.NoError(t, err)
		log, err := logfile.Read(file)
		require.NoError(t, err, yaml)
		require.Empty(t, log.Warnings, yaml)
		got, logged := log.Summary(), log.Longest()
		assert.Equal(t, want.Collector, got.Collector, yaml)
		assert.Equal(t, run.Simulator.Config().JDK, logged.JVM.Release, yaml)
		assert.Equal(t, run.ReportOptions().Machine.Memory, got.Machine.Memory, yaml)
		assert.Equal(t, want.Pauses, got.Pauses, yaml)
		assert.Equal(t, want.EvacuationFailures, *got.EvacuationFailures, yaml)
		assert.Equal(t, want.Outcome == sim.OutOfMemory, log.RanOutOfMemory(), yaml)
		slack := 0.0
		if log.Collector == gclog.Serial { // whose sizes are in KiB
			slack = float64(units.KiB) * float64(want.Pauses[sim.Young])
		}
		assert.InDelta(t, float64(want.SurvivorBytes), float64(*got.Survived), slack, yaml)
		assert.InDelta(t, float64(want.PromotedBytes), float64(*got.Promoted), slack, yaml)

		resizes := logged.JVM.InitialHeap < logged.JVM.MaxHeap
		if !resizes {
			assert.Equal(t, 32*units.MiB, got.Heap, yaml)
		}
		for i := 0; resizes && i < len(committed); i++ {
			require.Equal(t, committed[i], logged.Pauses[i].Committed, yaml)
			reached[want.Collector+" resized"] = reached[want.Collector+" resized"] || committed[i] != committed[0]
		}
		reached[want.Collector+" "+string(want.Outcome)] = true
	}
	for _, collector := range []string{"g1", "serial", "parallel"} {
		for _, event := range []string{"resized", string(sim.OK), string(sim.OutOfMemory)} {
			assert.True(t, reached[collector+" "+event], "no case of %s: %s", collector, event)
		}
	}
}

func TestAWorkloadWithoutPointersHasNoFiguresOfThem(t *testing.T) {
	const yaml = `
version: 1
heap: {size: 2m}
workload: {phases: [{allocate: 4m, populations: [{size: 64, lifetime: 100k%s}]}]}`
	for shape, has := range map[string]bool{"": false, ", list: {length: 10}": true} {
		run := runOf(t, fmt.Sprintf(yaml, shape))
		var summary, text, lines bytes.Buffer
		run.Simulator.Observe(report.NewJSONL(&lines, run.ReportOptions()).Observe, 0)
		measured, err := run.Measure(t.Context())
		require.NoError(t, err)
		require.NoError(t, measured.Report.WriteJSON(&summary))
		require.NoError(t, measured.Report.WriteText(&text))
		for output, words := range map[*bytes.Buffer][]string{
			&summary: {"cards_scanned", "barrier_stores", "overflowed_sets"},
			&text:    {"cards scanned", "barrier stores"},
			&lines:   {`"cards"`, "barrier_stores", `"overflowed"`},
		} {
			for _, word := range words {
				assert.Equal(t, has, strings.Contains(output.String(), word), word)
			}
		}
		_, known := measured.Figure("fragmentation_percent")
		assert.False(t, known, "Balanced does not measure it")
	}
}

func TestARunThatEndsInItsWarmUpMeasuresNothing(t *testing.T) {
	measured, err := runOf(t, `
version: 1
warmup: 8m
heap: {size: 2m}
workload: {phases: [{allocate: 4m, populations: [{size: 64, lifetime: 100k}]}]}`).Measure(t.Context())
	require.NoError(t, err)
	for _, figure := range measured.Figures {
		assert.True(t, !figure.AfterWarmup || figure.Name == "measured_ms", figure.Name)
	}
}

func TestAnXlogOfZGCReadsBackToItsRun(t *testing.T) {
	const yaml = `
version: 1
jvm_flags: -XX:+UseZGC -Xms16m -Xmx%dm -XX:SoftMaxHeapSize=48m -XX:ActiveProcessorCount=2
cost: {allocation_rate: %dm}
workload:
  collect_every: %dm
  global_every: %d
  threads: 2
  phases:
    - allocate: 400m
      populations:
        - {share: 60, size: 1k, lifetime: 0}
        - {share: 20, size: 300k, lifetime: 1m}
        - {share: 20, size: 2k, lifetime: %dm}
`
	reached := map[string]bool{}
	for _, c := range [][]any{{64, 50, 0, 0, 100}, {128, 8000, 0, 0, 200}, {64, 500, 0, 0, 900}, {128, 200, 30, 3, 60}} {
		run := runOf(t, fmt.Sprintf(yaml, c...))
		var text bytes.Buffer
		writer := report.NewXlog(&text, run.Simulator, run.ReportOptions(), run.Simulator.Config())
		run.Simulator.Observe(writer.Observe, 0)
		want, err := run.Execute(t.Context())
		require.NoError(t, err, c)
		require.NoError(t, writer.Close())
		for _, words := range []string{"Allocation Stall (", "Out Of Memory", "(Promote All)", "Aborted", "WhiteBox"} {
			reached[words] = reached[words] || strings.Contains(text.String(), words)
		}

		file, err := textio.NewReader("gc.log", &text)
		require.NoError(t, err)
		log, err := logfile.Read(file)
		require.NoError(t, err, c)
		require.Empty(t, log.Warnings, c)
		got := log.Summary()
		assert.Equal(t, want.Pauses, got.Pauses, c)
		assert.Equal(t, []int{want.MinorCycles, want.MajorCycles, want.AllocationStalls},
			[]int{got.MinorCycles, got.MajorCycles, got.AllocationStalls}, c)
		assert.InDelta(t, float64(want.StallTime), float64(got.StallTime), 0.001*float64(want.AllocationStalls), c)
		assert.Equal(t, []units.Bytes{want.SurvivorBytes, want.OldMovedBytes, 48 * units.MiB},
			[]units.Bytes{*got.Survived, *got.OldMoved, got.SoftMaxHeap}, c)
		if got.UnfinishedCycles == 0 { // An aborted one does not log the pages that it promoted.
			assert.Equal(t, want.PromotedBytes, *got.Promoted, c)
		}
		assert.Equal(t, want.Outcome == sim.OutOfMemory, log.RanOutOfMemory(), c)
	}
	for words, seen := range reached {
		assert.True(t, seen, "no case has %q", words)
	}
}
