package lifetimes

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
)

const shapedHeader = "# regionsim-recording: 3\nbirth,death,size,count,thread,site,slots,array,padding\n"

var (
	wideLayout    = Layout{Header: 12, ArrayHeader: 16, Reference: 8, Alignment: 8}
	widestLayout  = Layout{Header: 16, ArrayHeader: 24, Reference: 8, Alignment: 8}
	compactLayout = Layout{Header: 8, ArrayHeader: 12, Reference: 4, Alignment: 8}
)

func TestSizesAreHotSpotsUnderEachLayout(t *testing.T) {
	// An Object, an object with two references, an Object[10], a byte[4] and a long[1].
	recording, err := read(shapedHeader +
		"0,,16,1,0,0,0,0,4\n16,,24,1,0,0,2,0,4\n40,,56,1,0,0,10,1,0\n96,,24,1,0,0,0,1,4\n120,,24,1,0,0,0,1,0\n")
	require.NoError(t, err)
	for layout, want := range map[Layout][]units.Bytes{
		usualLayout:   {16, 24, 56, 24, 24},
		wideLayout:    {16, 32, 96, 24, 24},
		widestLayout:  {16, 32, 104, 32, 32},
		compactLayout: {8, 16, 56, 16, 24},
		{Header: 12, ArrayHeader: 16, Reference: 4, Alignment: 16}: {16, 32, 64, 32, 32},
	} {
		var sizes []units.Bytes
		for _, c := range recording.In(layout, false).cohorts {
			sizes = append(sizes, c.Size)
		}
		assert.Equal(t, want, sizes, layout)
	}
}

func TestTheClockMapAgreesWithALinearSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, to := []units.Bytes{0}, []units.Bytes{0}
		span := rapid.OneOf(rapid.Int64Range(0, 9), rapid.Int64Range(0, 1<<20))
		for i := range rapid.IntRange(1, 30).Draw(t, "rows") {
			from = append(from, from[i]+units.Bytes(span.Draw(t, "from")))
			to = append(to, to[i]+units.Bytes(span.Draw(t, "to")))
		}
		moment := max(0, rapid.SampledFrom(from).Draw(t, "near")+units.Bytes(rapid.Int64Range(-9, 9).Draw(t, "offset")))
		want := to[len(to)-1] + moment - from[len(from)-1]
		if next := slices.IndexFunc(from, func(birth units.Bytes) bool { return birth > moment }); next > 0 {
			row := next - 1
			want = to[row] + ((moment-from[row])*(to[next]-to[row])+from[next]-from[row]-1)/(from[next]-from[row])
		}
		require.Equal(t, want, newClockMap(from, to).at(moment))
	})
}

// A checkpoint at each System.gc() says exactly which rows are alive there, whatever the rounding and the layout.
func TestWhatIsAliveAtEachExplicitCollectionIsWhatWasRecorded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const perStep, steps = 5, 4
		births, rows, clock := []float64{0}, []string{}, 0.0
		for range perStep * steps {
			slots := rapid.IntRange(0, 40).Draw(t, "slots")
			count := float64(rapid.IntRange(100, 9000).Draw(t, "count")) / 1000
			clock += float64(16+8*slots) * count
			births = append(births, math.Round(clock))
			rows = append(rows, fmt.Sprintf("%d,%.3f,0,0,%d,1,0\n", 16+8*slots, count, 2*slots))
		}
		text, diesAt := shapedHeader, make([]int, len(rows))
		for row := range rows {
			// The first row of each step dies within it, as only a death shows that there was a checkpoint.
			death := ""
			if diesAt[row] = row/perStep + 1; row%perStep > 0 {
				diesAt[row] = rapid.IntRange(diesAt[row], steps+1).Draw(t, "step")
			}
			if diesAt[row] <= steps {
				death = fmt.Sprint(births[diesAt[row]*perStep])
			}
			text += fmt.Sprintf("%v,%s,%s", births[row], death, rows[row])
		}
		recording, err := read(text)
		require.NoError(t, err)
		r := recording.In(rapid.SampledFrom([]Layout{usualLayout, widestLayout, compactLayout}).Draw(t, "layout"), true)
		require.Len(t, r.cohorts, len(rows))
		for step := 1; step <= steps; step++ {
			for row, midway := range r.midway[:step*perStep] {
				drawn, checkpoint := r.cohorts[row].Death, r.births[step*perStep]
				if diesAt[row] <= step {
					require.LessOrEqual(t, max(drawn, midway), checkpoint, "row %d at step %d", row, step)
				} else {
					require.GreaterOrEqual(t, min(drawn, midway), checkpoint, "row %d at step %d", row, step)
				}
			}
		}
	})
}

func TestExplicitCollectionsArePlayedBetweenTheirRows(t *testing.T) {
	recording, err := read(shapedHeader +
		"# gc: 2\n# gc: 0\n0,,24,100,0,0,2,0,4\n# gc: 1\n# gc: 1\n2400,,16,10,0,0,0,0,4\n")
	require.NoError(t, err)
	clocks := func(layout Layout, times int, disabled bool) (clocks []units.Bytes) {
		r := rig.G1(units.MiB, 16*units.KiB)
		r.DisableExplicitGC = disabled
		s := r.New(t)
		s.Observe(func(p *sim.Pause) error {
			clocks = append(clocks, p.Clock)
			return nil
		}, 0)
		replay := Replay{Recording: recording.In(layout, false), Times: times, Report: func(float64) {}}
		require.NoError(t, replay.Run(t.Context(), s))
		return clocks
	}
	assert.Equal(t, []units.Bytes{0, 2400, 2400, 2560, 2560, 4960, 4960, 5120}, clocks(usualLayout, 2, false))
	assert.Equal(t, []units.Bytes{0, 3200, 3200, 3360}, clocks(wideLayout, 1, false))
	assert.Empty(t, clocks(usualLayout, 1, true))
}

func TestFaultyFactsAreRefusedFromVersion3On(t *testing.T) {
	const first = "0,,16,1.000,0,0,0,0,4\n"
	for lines, want := range map[string]string{
		"# gc: soon\n":        `in:4: gc: "soon" is not a whole number`,
		"# gc: 2\n":           "in:4: gc: it comes after 2 rows, but the recording has 1",
		"# memory: plenty\n":  "in:4: memory:",
		"# layout: compact\n": "in:4: layout: write it as in",
		"# layout: header=12 array-header=16 reference=4 alignment=12\n": "power of two",
		"16,,16,1.000,0,0,5,0,0\n":                                       "in:4: 5 slots and 0 bytes of padding",
		"16,,16,1.000,0,0,0,2,0\n":                                       "in:4: the array cell is 2",
	} {
		_, err := read(shapedHeader + first + lines)
		assert.ErrorContains(t, err, want)
		older, err := read(strings.Replace(shapedHeader, "3", "2", 1) + first + lines)
		require.NoError(t, err, "in version 2 these are the user's own comments and columns")
		assert.Same(t, older, older.In(wideLayout, false))
		assert.Empty(t, older.explicit)
	}
}

func TestARecordingThatLostItsCommentsKeepsItsColumnsAndSaysSo(t *testing.T) {
	_, columns, _ := strings.Cut(shapedHeader, "\n")
	recording, err := read(columns + "0,,24,1.000,0,0,2,0,4\n# site 0: a\n")
	require.NoError(t, err)
	assert.EqualValues(t, 32, recording.In(wideLayout, false).length)
	require.Len(t, recording.Warnings, 1)
	assert.Contains(t, recording.Warnings[0], "missing from the top")
}
