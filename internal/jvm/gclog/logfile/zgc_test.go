package logfile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

const (
	zgcLogs = "../testdata/zgc/"
	zgcRuns = "../../../../testdata/zgc/"
)

// The table was made from the same logs by other code. The log that was kept is that of the run with
// the median of the bytes copied, so each figure lies within the range, and the driven runs have only one.
func TestEveryZGCLogGivesItsRowOfTheTable(t *testing.T) {
	for _, row := range tsv.Read(t, zgcRuns+"truth.tsv") {
		name := row["program"] + "/" + row["config"]
		log, err := Open(zgcRuns + name + ".log.gz")
		require.NoError(t, err)
		assert.Empty(t, log.Warnings, name)
		s := log.Summary()
		for column, got := range map[string]float64{
			"minor_cycles": float64(s.MinorCycles), "major_cycles": float64(s.MajorCycles),
			"allocation_stalls": float64(s.AllocationStalls), "stall_ms": float64(s.StallTime),
			"survivor_bytes": float64(*s.Survived), "promoted_bytes": float64(*s.Promoted),
			"old_moved_bytes": float64(*s.OldMoved), "pause_ms": float64(s.Total),
		} {
			rounding := map[string]float64{"stall_ms": 0.0501, "pause_ms": 0.00501}[column]
			assert.GreaterOrEqual(t, got, row.Float(t, column+"_min")-rounding, "%s: %s", name, column)
			assert.LessOrEqual(t, got, row.Float(t, column+"_max")+rounding, "%s: %s", name, column)
		}
	}
}

// The files are outputs of one JVM, which ended in the middle of a minor and a major cycle.
func TestZGCsLogsAgreeWhateverTheirDetailAndDecorators(t *testing.T) {
	want := summaryOf(t, zgcLogs+"default.log.gz")
	assert.Equal(t, []int{10, 3, 2}, []int{want.MinorCycles, want.MajorCycles, want.UnfinishedCycles})
	assert.InEpsilon(t, 200<<20, float64(*want.Allocated), 0.1, "the program allocates 200 MiB")
	assert.InEpsilon(t, 25<<20, float64(want.LiveSet.Peak), 0.1, "and keeps 25")

	rotated, _ := filepath.Glob(zgcLogs + "rotated/*")
	require.Len(t, rotated, 4)
	assert.Equal(t, want, summaryOf(t, rotated...))

	for _, name := range []string{"debug", "none", "plain"} {
		s := summaryOf(t, zgcLogs+name+".log.gz")
		assert.Equal(t, want.Causes, s.Causes, name)
		assert.Equal(t, want.CycleTimes, s.CycleTimes, name)
		assert.Equal(t, want.StallTime, s.StallTime, name)
		assert.Equal(t, want.RelocationStalls, s.RelocationStalls, name)
		if name == "none" {
			assert.Zero(t, s.Measured)
			assert.Nil(t, s.MMU100)
		} else {
			assert.InDelta(t, want.GCPercent, s.GCPercent, 1, name)
		}
		if name != "plain" {
			assert.Equal(t, want.PauseTimes, s.PauseTimes, name)
			assert.Equal(t, []any{want.Survived, want.Promoted, want.OldMoved, want.Survival, want.LiveSet},
				[]any{s.Survived, s.Promoted, s.OldMoved, s.Survival, s.LiveSet}, name)
		}
	}
}

func TestWhatAPlainLogOfZGCDoesNotShowIsAbsent(t *testing.T) {
	var out strings.Builder
	require.NoError(t, summaryOf(t, zgcLogs+"plain.log.gz").WriteJSON(&out))
	for _, key := range []string{"pauses", "pause_max_ms", "survivor_bytes", "bytes_allocated", "heap_bytes"} {
		assert.NotContains(t, out.String(), `"`+key+`"`)
	}
	assert.Contains(t, out.String(), `"minor_cycles": 10,`)
}

func TestZGCOnJDK21(t *testing.T) {
	s := summaryOf(t, zgcLogs+"jdk21.log.gz")
	assert.Equal(t, []int{12, 4, 25}, []int{s.MinorCycles, s.MajorCycles, s.AllocationStalls})
	assert.Equal(t, 63, s.Pauses[zgc.MarkStart]+s.Pauses[zgc.MarkEnd]+s.Pauses[zgc.RelocateStart])
	assert.Equal(t, []any{"21.0.10", 64 * units.MiB, sim.Outcome("")}, []any{s.JDK, s.MaxHeap, s.Outcome})
}

func TestZGCOutOfMemory(t *testing.T) {
	assert.Equal(t, sim.OutOfMemory, summaryOf(t, zgcLogs+"out-of-memory.log.gz").Outcome)
}

func TestThreadsThatStallTogetherHoldTheProgramUpOnce(t *testing.T) {
	s := mustParse(t, `[1.000s] GC(7) Minor Collection (Allocation Rate)
[1.002s] GC(7) y: Pause Mark Start 2.000ms
[1.500s] Allocation Stall (pool (a)-1) 200.000ms
[1.550s] Allocation Stall (pool (a)-2) 150,000ms
[1.600s] GC(6) O: Relocation Stall (ZWorkerOld#0) 90.000ms
[1.900s] Relocation Stall (main) 8.000ms
[2.000s] GC(7) Minor Collection (Allocation Rate) 60M(94%)->20M(31%) 1.000s`).Summary()
	assert.Equal(t, []units.Millis{350, 250, 8}, []units.Millis{s.StallTime, s.LongestStop, s.RelocationStallTime})
	assert.InDelta(t, 26, s.GCPercent, 1e-9, "2 ms paused, and 250 + 8 stalled, of 1000")
	assert.Zero(t, *s.MMU100)
	assert.InDelta(t, 0.74, *s.MMU1000, 1e-9)
}

func TestOverlappingCopiesOfZGCsLogCountOnce(t *testing.T) {
	text := textOf(t, zgcLogs+"default.log.gz")
	lines, want := slices.Collect(strings.Lines(text)), mustParse(t, text).Summary()
	for end := 300; end < len(lines); end += 97 {
		for _, from := range []int{0, end - 250, end - 3} {
			got := mustParse(t, strings.Join(lines[:end], "")+strings.Join(lines[from:], "")).Summary()
			require.Equal(t, want, got, "lines to %d, and from %d", end, from)
		}
	}
}

func TestZGCRestarts(t *testing.T) {
	first, second := textOf(t, zgcLogs+"plain.log.gz"), textOf(t, zgcLogs+"out-of-memory.log.gz")
	_, headless, _ := strings.Cut(second, "\n")
	for _, text := range []string{first + second, first + headless} {
		s := mustParse(t, text).Summary()
		assert.Equal(t, []int{2, 10 + 8}, []int{s.Runs, s.MinorCycles})
	}
}

func TestZGCsLogMayBeCutAnywhere(t *testing.T) {
	text := textOf(t, zgcLogs+"default.log.gz")
	whole := mustParse(t, text).Summary()
	first, last := strings.Index(text, "GC(1)"), strings.Index(text, "GC(13)")
	for at := first; at < last; at += 2111 {
		head, tail := mustParse(t, text[:at]).Summary(), mustParse(t, text[at:]).Summary()
		require.NoError(t, head.WriteText(io.Discard))
		require.NoError(t, tail.WriteText(io.Discard))
		require.Equal(t, []int{1, 1}, []int{head.Runs, tail.Runs}, at)
		require.InDelta(t, whole.ConcurrentCycles, head.ConcurrentCycles+tail.ConcurrentCycles, 1, at)
		require.InDelta(t, whole.AllocationStalls, head.AllocationStalls+tail.AllocationStalls, 1, at)
		require.LessOrEqual(t, *head.Survived+*tail.Survived, *whole.Survived, at)
	}
}
