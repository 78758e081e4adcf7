package experiment

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

// suiteTable returns a table of one seed. A line is "value program run run ...", with a run for each of the
// heaps. A run is "cost", "cost/stall/full collections", or "oom".
func suiteTable(t *testing.T, heaps []units.Bytes, lines ...string) *Table {
	t.Helper()
	text := "collector,program,heap.size,seed,outcome,gc_cpu_ms,stall_ms,whole_heap_pauses,heap_bytes," +
		"concurrent_cycles,run,runs,version,experiment\n"
	for i, line := range lines {
		fields := strings.Fields(line)
		for size, run := range fields[2:] {
			outcome, figures := "ok", strings.Split(run+"/0/0", "/")[:3]
			if run == "oom" {
				outcome, figures[0] = "out-of-memory", "1"
			}
			text += fmt.Sprintf("%s,%s,%dx,1,%s,%s,%d,1,%d,%d,1,x0123456789abcdef\n", fields[0], fields[1], size+1,
				outcome, strings.Join(figures, ","), int64(heaps[size]), i*len(heaps)+size+1, len(lines)*len(heaps))
		}
	}
	table, err := readText("f.csv", text)
	require.NoError(t, err)
	return table
}

var threeHeaps = []units.Bytes{10 * units.MiB, 20 * units.MiB, 30 * units.MiB}

func compared(t *testing.T, table *Table, heldOut ...string) (Comparison, string) {
	t.Helper()
	c, err := compare(table, Question{Figures: []string{"gc_cpu_ms"}, HeldOut: heldOut, Brief: true})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, c.WriteText(&text))
	return c, text.String()
}

func TestEveryProgramWeighsTheSame(t *testing.T) {
	c, text := compared(t, suiteTable(t, threeHeaps,
		"old a 1000 1000 1000", "old b 1 1 1", "old c 10 10 10",
		"new a 250 500 1000", "new b 2 2 2", "new c 80 80 80"), "C")
	ratios := map[string]float64{}
	for _, o := range c.Overall {
		ratios[o.Program+"/"+string(o.Group)] = o.Ratio.Value
	}
	assert.InDeltaMapValues(t, map[string]float64{
		"a/not held out": 0.5, "b/not held out": 2, "/not held out": 1, "c/held out": 8, "/held out": 8, "/all": 2,
	}, ratios, 1e-12)

	// The logarithms of a's ratios are ln 2 apart, and t is 4.30 for three of them.
	assert.InDelta(t, 0.5*math.Exp(4.302653*math.Ln2/math.Sqrt(3)), c.Overall[0].Ratio.Interval.High, 1e-5)
	assert.Regexp(t, `held out:\n  c +8.000\n  geometric mean +8.000\n  verdict +higher\nall:`, text)
}

func TestAFailureIsNeverASaving(t *testing.T) {
	c, text := compared(t, suiteTable(t, threeHeaps,
		"old a 900 100 100", "old b 100 100 100", "new a oom 50 50", "new b 200 200 200"))
	a, all := c.Overall[0], c.Overall[2]
	assert.InDelta(t, 0.5, a.Ratio.Value, 1e-12)
	assert.InDelta(t, 1, all.Ratio.Value, 1e-12, "a weighs as much as b, with fewer sizes")
	assert.Equal(t, []Verdict{Fails, Higher, Fails}, []Verdict{a.Verdict, c.Overall[1].Verdict, all.Verdict})
	assert.Nil(t, all.BySize[0], "a mean without the failed program would be of other programs")
	assert.Regexp(t, `a +0.500 !\n`, text)
	assert.Contains(t, text, "Out of memory: new on a in 1x.")

	c, text = compared(t, suiteTable(t, threeHeaps, "old a oom 100 100", "new a 900 200 200"))
	assert.Equal(t, BaselineFails, c.Overall[0].Verdict)
	assert.Contains(t, text, "baseline out of memory; else higher\n")

	c, _ = compared(t, suiteTable(t, threeHeaps, "old a oom 100 100", "new a oom 50 50"))
	assert.Equal(t, Lower, c.Overall[0].Verdict, "a heap that is too small for both favours neither")

	c, _ = compared(t, suiteTable(t, threeHeaps, "old a 1 1 1", "old b 1 1 1", "new a oom oom oom", "new b 1 1 1"))
	assert.Nil(t, c.Overall[2].Ratio, "there is no mean without one of the programs")
}

func TestSizesThatRoundToOneHeapCountOnce(t *testing.T) {
	twice, _ := compared(t, suiteTable(t, []units.Bytes{units.MiB, units.MiB, 2 * units.MiB},
		"old a 10 10 10", "new a 8 8 9"))
	once, _ := compared(t, suiteTable(t, []units.Bytes{units.MiB, 2 * units.MiB}, "old a 10 10", "new a 8 9"))
	assert.Equal(t, once.Overall[0].Ratio, twice.Overall[0].Ratio)
}

func TestAFigureThatIsZeroOnOneSideHasAVerdictAndNoRatio(t *testing.T) {
	c, _ := compared(t, suiteTable(t, threeHeaps, "old a 0 0 0", "new a 10 11 12"))
	assert.Nil(t, c.Overall[0].Ratio)
	assert.Equal(t, Higher, c.Overall[0].Verdict)
}

func TestStallsInAFewHeapsAreNoNoise(t *testing.T) {
	var heaps []units.Bytes
	for i := range units.Bytes(8) {
		heaps = append(heaps, (i+1)*units.MiB)
	}
	for runs, want := range map[string]Verdict{
		"9000 40 9 3 2 1 0 0": Higher, "9000 40 9 3 2 0 0 0": WithinNoise,
	} {
		c, _ := compared(t, suiteTable(t, heaps, "old a 0 0 0 0 0 0 0 0", "new a "+runs))
		assert.Equal(t, want, c.Overall[0].Verdict, runs)
	}
}

func TestTheHeapThatIsNeeded(t *testing.T) {
	for want, lines := range map[string][]string{
		// The program asks for one full collection in any heap.
		"old needs 20 MiB of heap: in 10 MiB it falls back on full collections. " +
			"new needs 30 MiB of heap, which is 1.5 times as much: in 20 MiB it stalls. " +
			"When it and old both have 30 MiB, its total GC cost is 6.00 ms against 3.00 ms.": {
			"old a 9/0/4 5/0/1 3/0/1", "new a oom 8/2 6",
		},
		"new needs 30 MiB of heap, which is at least 3.0 times as much: in 20 MiB it stalls.": {
			"old a 9 5 3", "new a 9 8/2 6",
		},
		"new needs over 30 MiB of heap, which is at least 1.5 times as much: it still stalls": {
			"old a oom 5 3", "new a 9 8 6/1",
		},
		"new needs at most 10 MiB of heap: no size was too small for it.": {"old a 9 5 3", "new a 9 8 6"},
	} {
		_, text := compared(t, suiteTable(t, threeHeaps, lines...))
		assert.Contains(t, strings.ReplaceAll(text, "\n", " "), want)
	}
}

func TestNoHeapIsSaidToBeEnoughWhereStallsAreUnknown(t *testing.T) {
	c, _ := compared(t, suiteTable(t, threeHeaps, "old a 9// 5// 3//", "new a 1// 1// 1//"))
	assert.Empty(t, c.Needs)
}

func TestStallsAreNeverLeftUnsaid(t *testing.T) {
	_, text := compared(t, suiteTable(t, threeHeaps, "old a 9 5 3", "new a 1/50 1 1"))
	assert.Contains(t, text, "With new, allocations also stalled")
}

func TestShortNames(t *testing.T) {
	assert.Equal(t, []string{"h2", "fop", "lucene", "javac", "app.yaml", "app.csv.gz", "x/a/run.csv", "y/a/run.csv"},
		shortNames([]string{
			"h2", "suite/fop.csv.zst", "p/lucene/lifetimes.csv.gz", "p/javac/lifetimes.csv.gz", "app.yaml", "app.csv.gz",
			"x/a/run.csv", "y/a/run.csv",
		}))
}

func TestHeapRanges(t *testing.T) {
	for text, want := range map[string]string{
		"2x..4x":      "2x 2.18x 2.38x 2.59x 2.83x 3.08x 3.36x 3.67x 4x",
		"64M .. 128m": "64m 70m 76m 83m 91m 99m 108m 117m 128m",
		"48m..56m":    "48m 49m 50m 51m 52m 53m 54m 55m 56m",
		"2x..2.02x":   "2x 2.01x 2.02x",
		"2x..2x":      "2x",
		"2x..3x:0.5x": "2x 2.5x 3x",
	} {
		axis, err := ParseHeapRange(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, strings.Join(axis.Values, " "))
	}
	for text, want := range map[string]string{
		"4x..2x": "backwards", "2x..64m": "mixes units", "2..4": "has units", "0x..2x": "above 0", "2x..": "write a range",
		"1k..1t:1k": "limit",
	} {
		_, err := ParseHeapRange(text)
		assert.ErrorContains(t, err, want, text)
	}
}
