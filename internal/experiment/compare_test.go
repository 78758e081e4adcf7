package experiment

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
)

// madeUp returns a table of three seeds. A line is "selector heap cost cost cost", and a cost of
// -1 ran out of memory.
func madeUp(t *testing.T, lines ...string) *Table {
	t.Helper()
	text, run := "balanced.selector,heap.size,seed,outcome,total_pause_ms,run,runs,version,experiment\n", 0
	for _, line := range lines {
		fields := strings.Fields(line)
		for seed, cost := range fields[2:] {
			outcome := "ok"
			if run++; cost == "-1" {
				outcome = "out-of-memory"
			}
			text += fmt.Sprintf("%s,%s,%d,%s,%s,%d,%d,1,x0123456789abcdef\n", fields[0], fields[1], seed, outcome, cost, run, 3*len(lines))
		}
	}
	table, err := readText("f.csv", text)
	require.NoError(t, err)
	return table
}

func threeSelectors(t *testing.T) *Table {
	return madeUp(t,
		"nursery-only 3x 100 200 300", "nursery-only 1.5x 400 500 600",
		"mine 3x 99 203 298", "mine 1.5x 380 -1 570",
		"oracle 3x 100 200 300", "oracle 1.5x 320 421 518")
}

func TestCompareByHand(t *testing.T) {
	table := madeUp(t, "nursery-only 2x 100 200 400", "mine 2x 90 190 390", "oracle 2x 60 160 360")
	c, err := compare(table, Question{Figures: []string{"total_pause_ms"}})
	require.NoError(t, err)
	mine := c.Results[1]
	assert.InDelta(t, math.Cbrt(0.9*0.95*0.975), mine.Ratio.Value, 1e-12)
	assert.Equal(t, WithinNoise, mine.Verdict)
	assert.Equal(t, &Estimate{Value: 0.25}, mine.OracleShare)
	assert.Equal(t, &Estimate{Value: 1}, c.Results[2].OracleShare)
}

func TestCompareText(t *testing.T) {
	c, err := compare(threeSelectors(t), Question{Figures: []string{"total_pause_ms"}})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, c.WriteText(&text))
	assert.Regexp(t, `With heap.size=3x:\n(.*\n){3} +mine +200 ms +0.999 +0.966 to 1.034 +within noise\n +oracle \* +200 ms +1.000 +all seeds agree +same\n`, text.String())
	assert.Regexp(t, `mine +475 ms +0.950 .* lower; 1/3 out of memory +31%`, text.String())
	assert.Contains(t, text.String(), "flatters the side")
	require.NoError(t, c.WriteJSON(io.Discard))
}

func TestARecordingGetsNoInterval(t *testing.T) {
	e := prepared(t, design(t, recorded(t, "a.csv", tinyRecording), 3, "heap.size=64m,128m"))
	assert.False(t, e.Seeded())
	table, err := Sweep{Shard: Whole, Output: Stream(io.Discard)}.Run(t.Context(), e)
	require.NoError(t, err)
	c, err := e.Compare(table, Question{})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, c.WriteText(&text))
	assert.Contains(t, text.String(), "a recording has no seed")
	assert.NotContains(t, text.String(), "95%")
}

// peeking looks at what is really alive, and does not say so.
type peeking struct{ collectionset.Selector }

func (p peeking) Select(view collectionset.View) []collectionset.Choice {
	view.TrueHeapLive()
	return p.Selector.Select(view)
}

func TestASelectorThatPeeksIsMarkedWithoutSayingSo(t *testing.T) {
	base := small(t)
	addSelector(t, &base, "mine", peeking{collectionset.NurseryOnly{}})
	e := prepared(t, design(t, base, 1, "balanced.selector=nursery-only,mine"))
	table, err := Sweep{Shard: Whole, Output: Stream(io.Discard)}.Run(t.Context(), e)
	require.NoError(t, err)
	c, err := e.Compare(table, Question{Figures: []string{"gc_cpu_ms"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"nursery-only", "mine *"}, []string{c.Results[0].Name(), c.Results[1].Name()})
	assert.Contains(t, c.Notes, ClairvoyantNote)
}
