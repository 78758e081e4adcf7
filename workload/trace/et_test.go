package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/trace"
)

// queue writes a linked queue of 100 nodes, through which many more pass.
func queue(allocate, link, death string) string {
	var text strings.Builder
	for id := 1001; id <= 12000; id++ {
		fmt.Fprintf(&text, allocate+"\n", id)
		if id > 1001 && link != "" {
			fmt.Fprintf(&text, link+"\n", id-1, id)
		}
		if id > 1100 {
			fmt.Fprintf(&text, death+"\n", id-100)
		}
	}
	return text.String()
}

func TestElephantTracksEdgesShowNepotism(t *testing.T) {
	copied := func(t *testing.T, text string) units.Bytes {
		r := rig.G1(512*units.KiB, 2*units.KiB).Unverified()
		summary, warnings, err := try(t, r, text, trace.Options{})
		require.NoError(t, err)
		require.Empty(t, warnings)
		require.Equal(t, sim.OK, summary.Outcome)
		require.Equal(t, int64(100), summary.FinalObjects)
		return summary.SurvivorBytes + summary.PromotedBytes
	}
	// A humongous array is old from birth. It points at the first node, and dies at once.
	for name, c := range map[string]struct{ patron, allocate, link, death string }{
		"ET1":                {"A 1 2000 [LNode; 0 100 9\n%sU 0 1 3e9 5 9\nD 1 9\n", "N %x 40 LNode; 0 0 9", "U 0 %x %x 77 9", "D %x 9"},
		"ET1 without fields": {"A 1 2000 [LNode; 0 100 9\n%sU 0 1 3e9 9\nD 1\n", "N %x 40 LNode; 0 9", "U 0 %x %x 9", "D %x"},
		"ET2":                {"A 1 8192 3 0 256 9\n%sU 1 5 1001 9\nD 1 9 0\n", "N %d 64 4 0 0 9", "U %d 77 %d 9", "D %d 9 0"},
		"ET3":                {"A 1 8192 3 0 256 9 1\n%sU 1 1001 5 9\nD 1 9 0\n", "N %d 64 4 0 0 9", "U %d %d 77 9", "D %d 9 0"},
	} {
		t.Run(name, func(t *testing.T) {
			withPatron := func(text string) string {
				first, rest, _ := strings.Cut(text, "\n")
				return fmt.Sprintf(c.patron, first+"\n") + rest
			}
			linked := copied(t, withPatron(queue(c.allocate, c.link, c.death)))
			unlinked := copied(t, withPatron(queue(c.allocate, "", c.death)))
			require.Greater(t, linked, 2*unlinked)
		})
	}
}

func TestElephantTracksFaults(t *testing.T) {
	const start = "N 11 24 1 0 0 9\nN 12 24 1 0 0 9\nD 12 9 0\nN 13 24 1 0 0 9\n"
	for _, c := range []struct {
		text    string
		live    int64
		warning string
	}{
		{start, 2, ""},
		{start + "E 114 205029188E 95 205029188\nN 14 -24 1 0 0 9\nN 15 24", 2, "3 torn lines (lines 5, 6, 7)"},
		{start + "N 11 24 1 0 0 9\n", 2, "1 repeated allocation (line 5)"},
		{start + "N 12 24 1 0 0 9\n", 3, ""},
		{start + "U 11 12 0 9\nU 77 11 0 9\nD 78 9 0\nU 0 79 0 9\n", 2, "4 unknown ids (lines 5, 6, 7, 8)"},
		{start + "U 14 13 0 9\nN 14 24 1 0 0 9\n", 3, ""},
		{start + "A 14 24 2 0 2 9\nU 14 13 2 9\nU 11 13 0 9\n", 3, "1 unplaced store (line 6)"},
		{start + "U 11 13 0 9\nD 13 9 0\n", 1, ""}, // the death record outweighs the edge
		{"N 11 24 1 0 0 9\n", 1, "no death records"},
		{"N 11 24 1 0 0 9\nN 12 24 1 0 0 9\nD 11 9 0\nD 12 9 0\n", 0, "come at the end"},
	} {
		got, warnings := replay(t, small, c.text)
		require.Equal(t, c.live, got.objects, c.text)
		require.Contains(t, warnings, c.warning, c.text)
		require.Equal(t, c.warning == "", warnings == "", warnings)
	}
	_, _, err := try(t, small, start+"U 77 11 0 9\n", trace.Options{Strict: true})
	require.ErrorContains(t, err, "in:5: unknown id")
	requireRefusals(t, [][2]string{
		{start + "A 14 16000000016 2 0 4000000000 9\n", "in:5: "},
		{start + "N 14 18446744073709551615 1 0 0 9\n", "in:5: "},
		{"M 1 2 3\nE 1 3\n", "no line is an allocation record"},
	})
}

// Without field numbers, a store must find the slot of the value that it replaces.
func TestElephantTracksStoresWithoutFields(t *testing.T) {
	for _, length := range []int{2, 100} {
		text := fmt.Sprintf("A 1 400 [LItem; 0 %x 9\nN 2 10 LItem; 0 0 9\nN 3 10 LItem; 0 0 9\n", length) +
			strings.Repeat("U 0 1 2 9\n", length) + strings.Repeat("U 2 1 3 9\n", length) + "U 3 1 0 9\nU 0 1 2 9\nU 0 1 2 9\n"
		_, warnings := replay(t, small, text)
		require.Contains(t, warnings, fmt.Sprintf("1 unplaced store (line %d)", 2*length+6))
	}
}

func TestElephantTracksStoreOrderIsLearntLate(t *testing.T) {
	text := "A 700000001 24 1 0 2 9\nN 700000002 24 1 0 0 9\n" + strings.Repeat("W 700000001 1 9\n", 10000) + "U 700000001 1 700000002 9\n"
	_, warnings := replay(t, small, text)
	require.NotContains(t, warnings, "unknown id")

	forced, err := trace.Read("in", strings.NewReader(text), trace.ET3)
	require.NoError(t, err)
	_, err = small.Try(t, forced.Replay(trace.Options{Strict: true}))
	require.ErrorContains(t, err, "in:10003: unknown id")
}
