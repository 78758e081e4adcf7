package lifetimes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
)

// linked returns a recording of so many rows of 1k. Each dies at once, but for those that are said to last.
func linked(rows int, lasting map[int]bool, lines string) string {
	var text strings.Builder
	text.WriteString(shapedHeader)
	for row := range rows {
		death := fmt.Sprint(1024 * (row + 1))
		if lasting[row] {
			death = ""
		}
		fmt.Fprintf(&text, "%d,%s,32,32.000,0,0,1,0,0\n", 1024*row, death)
	}
	return text.String() + "# site 0: Leaf\n# site 1: Cell\n# site 2: Table\n" + lines
}

// playG1 plays a recording in an eden of 16k, from which a pause promotes all that survives.
func playG1(t *testing.T, text string, literal bool) (pauses []*sim.Pause) {
	recording, err := read(text)
	require.NoError(t, err)
	config := g1.DefaultConfig()
	config.YoungSize, config.MaxTenuringThreshold = 16*units.KiB, 0
	s, err := g1.New(rig.G1(units.MiB, 4*units.KiB).Config, config)
	require.NoError(t, err)
	s.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	replay := Replay{
		Recording: recording.In(usualLayout, literal), Times: 1, Literal: literal, Report: func(float64) {},
	}
	require.NoError(t, replay.Run(t.Context(), s))
	return pauses
}

func TestADeadHolderKeepsItsTargetsOnlyIfItIsOld(t *testing.T) {
	// The pauses come within rows 15 and 31.
	for lines, want := range map[string][]sim.Holding{
		"# holder 5: 10 20 1 18 19\n":                          {{Site: "Cell", Bytes: 2 * units.KiB}},
		"# holder 5: 17 20 1 18 19\n":                          nil,
		"# holder 5: 10 17 2 h9\n# holder 9: 17 20 1 18 19 \n": {{Site: "Table", Bytes: 2*units.KiB + holderSize}},
	} {
		pauses := playG1(t, linked(40, nil, lines), false)
		require.Len(t, pauses, 2)
		assert.Equal(t, want, pauses[1].HeldBy, lines)
		assert.Zero(t, pauses[0].DeadSurvivors)
		assert.Zero(t, playG1(t, linked(40, nil, lines), true)[1].DeadSurvivors, "a literal replay makes no link")
	}
}

func TestASampledCardCountsForItsRateAndHoldsNothingDead(t *testing.T) {
	const lines = "# card: 3 16 20 22\n# card: 4 16 40\n# card: 18 16 25\n"
	pauses := playG1(t, linked(60, map[int]bool{20: true}, lines), false)
	require.Len(t, pauses, 3)
	for i, cards := range []int64{0, 16, 16} {
		assert.Equal(t, cards, pauses[i].Work.Cards, "the first card is written twice, and the last while it is young")
		assert.Zero(t, pauses[i].DeadSurvivors)
	}
}

func TestACardLivesAsLongAsTheRowThatItWasBornWith(t *testing.T) {
	recording, err := read(linked(10, map[int]bool{2: true, 5: true}, "# card: 5 16 2\n# card: 6 16 2\n"))
	require.NoError(t, err)
	r := recording.In(usualLayout, false)
	assert.Equal(t, heap.Never, r.links.holders[0].Death)
	assert.Equal(t, r.births[7], r.links.holders[1].Death)
}

func TestACardThatDiesWithItsTargetStillRefersToIt(t *testing.T) {
	// Row 3 is promoted by the pause within row 15. It and row 20 are dead by the next, within row 31.
	play := func(cardDeath int) *sim.Pause {
		text := linked(40, nil, "# card: 3 16 20\n")
		text = strings.Replace(text, "\n3072,4096,", fmt.Sprintf("\n3072,%d,", 1024*cardDeath), 1)
		return playG1(t, strings.Replace(text, "\n20480,21504,", "\n20480,25600,", 1), false)[1]
	}
	assert.Equal(t, units.KiB, play(25).DeadSurvivors)
	assert.Zero(t, play(28).DeadSurvivors, "a card that lives on is written over")
}

func TestNothingDiesBeforeItsHolder(t *testing.T) {
	recording, err := read(linked(10, nil, "# holder 0: 0 7 1 h1\n# holder 1: 1 2 1 3 h0\n# holder 2: 2 2 1 5\n"))
	require.NoError(t, err)
	r := recording.In(usualLayout, false)
	assert.Equal(t, r.births[8], r.links.holders[1].Death)
	assert.Equal(t, r.births[8], r.cohorts[3].Death)
	assert.Equal(t, r.births[6], r.links.holders[2].Death, "it was alive when it took its target")
	assert.Equal(t, 10*units.KiB+3*holderSize, r.length)
}

func TestAHolderDiesWithTheFirstSampleThatItLeadsTo(t *testing.T) {
	recording, err := read(shapedHeader + "0,5120,1024,1,0,0,0,0,0\n1024,5120,1024,1,0,0,0,0,0\n" +
		"2048,5120,1024,1,0,0,0,0,0\n" +
		"3072,,1024,1,0,0,0,0,0\n4096,5120,1024,1,0,0,0,0,0\n5120,6144,1024,1,0,0,0,0,0\n" +
		"# holder 0: 0 0 0 h1\n# holder 1: 0 1 0 1 2\n# holder 2: 0 0 0 3\n")
	require.NoError(t, err)
	recording.cohorts[1].Death, recording.cohorts[2].Death = 4500, 3500
	lines := recording.pointers.holders
	assert.Equal(t, []rowNumber{0, 2, 3}, knownLives(lines))
	assert.Equal(t, []rowNumber{3, 3, 3}, recording.likelyLives(lines, knownLives(lines)),
		"the last one's sample outlives it")
}

func TestLivesThatAHolderLengthensAreTakenFromOthers(t *testing.T) {
	var text strings.Builder
	for row := range 10 {
		fmt.Fprintf(&text, "%d,10240,1024,1,0,%d,0,0,0\n", 1024*row, row/3)
	}
	recording, err := read(shapedHeader + text.String() + "# holder 0: 0 5 0 0 1 2 3\n")
	require.NoError(t, err)
	const held = 6 * 1024
	for row, death := range []units.Bytes{held - 1000, held + 1000, held + 3000, held + 1000} {
		recording.cohorts[row].Death = death
	}
	recording.outliveHolders(recording.pointers.holders, []rowNumber{5})
	for row, death := range []units.Bytes{held, held + 750, held + 2250, held + 1000} {
		assert.Equal(t, death, recording.cohorts[row].Death, "row %d; the last is of another site", row)
	}
}

func TestFaultyPointerLinesAreRefused(t *testing.T) {
	for lines, want := range map[string]string{
		"# holder 0: 1 2\n":                      "needs the rows",
		"# holder x: 1 2 0\n":                    `"x", is not a whole number`,
		"# holder 0: 1 2 0 -3\n":                 `"-3", is not a whole number`,
		"# holder 0: 2 1 0\n":                    "before its birth",
		"# holder 0: 1 2 0\n# holder 0: 1 2 0\n": "two lines",
		"# holder 0: 1 2 0 h4\n":                 "no line for holder 4",
		"# holder 0: 1 2 0 10\n":                 "no row 10",
		"# holder 0: 1 2 99999999\n":             "limit",
		"# card: 1 16\n":                         "a card needs",
		"# card: 1 0 2\n":                        "1 to 65536 cards",
		"# card: 12 16 2\n":                      "no row 12",
	} {
		_, err := read(linked(10, nil, lines))
		assert.ErrorContains(t, err, want, lines)
		assert.Regexp(t, `^in:1[67]:`, err)
	}
}

func TestPointersChangeTheDigest(t *testing.T) {
	digests := map[string]bool{}
	for _, lines := range []string{
		"", "# pointers: sampled\n", "# holder 0: 1 2 0 3\n", "# holder 0: 1 2 0 4\n", "# card: 1 2 3\n",
	} {
		recording, err := read(linked(5, nil, lines))
		require.NoError(t, err)
		var digest strings.Builder
		require.NoError(t, recording.Digest(&digest))
		digests[digest.String()] = true
	}
	assert.Len(t, digests, 5)
}

// The verifier is on, so any graph must leave a sound heap. And links keep nothing past a global collection.
func TestAnyGraphPlaysSoundly(t *testing.T) {
	rig.Both(t, 128*units.KiB, 2*units.KiB, func(t *testing.T, r rig.Rig) {
		rapid.Check(t, func(rt *rapid.T) {
			const rows = 150
			row, holders := rapid.IntRange(0, rows-1), rapid.IntRange(1, 12).Draw(rt, "holders")
			var lines strings.Builder
			const immortal = 7
			lasting := 32
			for h := range holders {
				born := row.Draw(rt, "born")
				if born == immortal {
					lasting++ // its card
				}
				fmt.Fprintf(&lines, "# holder %d: %d %d 1", h, born, max(born, row.Draw(rt, "last")))
				for range rapid.IntRange(0, 3).Draw(rt, "targets") {
					fmt.Fprintf(&lines, " %d h%d", row.Draw(rt, "row"), rapid.IntRange(0, holders-1).Draw(rt, "holder"))
				}
				fmt.Fprintf(&lines, "\n# card: %d 4 %d %d\n", born, row.Draw(rt, "written"), row.Draw(rt, "written"))
			}
			recording, err := read(linked(rows, map[int]bool{immortal: true}, lines.String()))
			require.NoError(rt, err)
			layout := rapid.SampledFrom([]Layout{usualLayout, widestLayout}).Draw(rt, "layout")
			replay := &Replay{
				Recording: recording.In(layout, false), Times: 2, Perturb: rapid.Bool().Draw(rt, "perturb"),
				Report: func(float64) {},
			}
			summary := r.Run(t, replay)
			require.Equal(rt, 2*replay.length, summary.BytesAllocated)
			require.EqualValues(rt, lasting, summary.FinalObjects)
		})
	})
}
