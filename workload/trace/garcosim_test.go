package trace_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/gentrace"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/trace"
)

// churn allocates and drops the given kilobytes, with ids from the given one up.
func churn(firstID, kilobytes int) string {
	var text strings.Builder
	for id := firstID; id < firstID+kilobytes; id++ {
		fmt.Fprintf(&text, "a T9 O%d S1024 N0\n+ T9 O%[1]d\n- T9 O%[1]d\n", id)
	}
	return text.String()
}

func TestGarCoSimRoots(t *testing.T) {
	const one = "a T1 O1 S16 N1\n"
	for _, c := range []struct {
		name, text string
		live       int64
		warning    string
	}{
		{"a fresh object is no root at the end", one, 0, ""},
		{"roots are a multiset", one + "+ T1 O1\n+ T1 O1\n- T1 O1", 1, ""},
		{"each thread has its own", one + "+ T1 O1\n- T2 O1", 1, "1 unmatched root removal (line 3)"},
		{"a missing thread is the last one", one + "r T7 O1\n+ O1\n- T7 O1", 0, ""},
		{"any thread number", one + "+ T9000000000 O1\n+ T70000 O1\n- T9000000000 O1\n- T70000 O1", 0, ""},
		{"large thread numbers stay apart", one + "+ T65537 O1\n- T1 O1\n- T65535 O1", 1, "2 unmatched root removals (lines 3, 4)"},
		{"no thread can remove a static", one + "c C1 F8 O1\n- T0 O1", 1, "unmatched"},
		{"null clears a static", one + "c C1 F8 O1\nc C1 F8 O0", 0, ""},
		{"an index is not an offset", one + "c C1 I8 O1\nc C1 F8 O0", 1, ""},
		{"null clears a slot", one + "+ O1\na O2 S16 N0\nw P1 #0 O2\nw P1 #0 O0", 1, ""},
		{"the last of a repeated key counts", one + "+ T1 O7 O1", 1, ""},
		{"an unknown key", one + "+ T1 O1 Q3", 1, "1 unknown attribute (line 2)"},
		{"an id used again", one + "+ T1 O1\n" + one + "+ T1 O1", 2, "1 repeated allocation (line 3)"},
		{"an unlock too many", one + "x T1 L0", 0, "1 unmatched unlock (line 2)"},
		{"a lock left open holds nothing at the end", "x T1 L1\n" + one + "+ T1 O1\n- T1 O1", 0, ""},
		{"63-bit ids in any order", "a O9223372036854775807 S16 N1\n+ O9223372036854775807\na O5 S16 N0\nw P9223372036854775807 #0 O5", 2, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, warnings := replay(t, small, c.text)
			require.Equal(t, c.live, got.objects)
			require.Contains(t, warnings, c.warning)
			require.Equal(t, c.warning == "", warnings == "")
		})
	}
}

func TestGarCoSimRootSets(t *testing.T) {
	text := "a T1 O1 S16 N0\n+ T1 O1\n+ T1 O1\n- T1 O1\na T1 O2 S24 N0\n"
	summary, _, err := try(t, small, text, trace.Options{RootSets: true, Strict: true})
	require.NoError(t, err)
	require.Equal(t, totals{2, 40, 1, 24}, totalsOf(summary))
}

func TestGarCoSimZombies(t *testing.T) {
	text := "a T1 O1 S16 N1\n+ T1 O1\n- T1 O1\na T1 O2 S16 N1\n+ T1 O2\n" + churn(10, 1000) +
		"+ T1 O1\nw T1 P1 #0 O2\nw T1 P2 #0 O1\nc C1 F0 O1\n+ T1 O5\n+ T1 O6\n"
	rig.Both(t, 256*units.KiB, 4*units.KiB, func(t *testing.T, r rig.Rig) {
		got, warnings := replay(t, r, text)
		require.Equal(t, int64(1), got.objects)
		require.Contains(t, warnings, "in: 6 zombie references (lines 3006, 3007, 3008, 3009, 3010, ...)")
		_, _, err := try(t, r, text, trace.Options{Strict: true})
		require.ErrorContains(t, err, "in:3006: zombie reference")
	})
}

func TestGarCoSimGuards(t *testing.T) {
	// Each stretch is short, but there are enough for pauses to fall within some.
	var locks strings.Builder
	locks.WriteString("a T1 O1 S16 N1\n+ T1 O1\na T1 O2 S16 N0\nw T1 P1 #0 O2\na T1 O3 S16 N0\nc C1 F0 O3\n")
	for i := 1; i <= 30; i++ {
		locks.WriteString("x L1\nx L1\nw T1 P1 #0 O0\n- T1 O1\nc C1 F0 O0\nx L0\n" + churn(100*i, 30) + "+ T1 O1\nw T1 P1 #0 O2\nc C1 F0 O3\nx L0\n")
	}
	var neverAnchored strings.Builder
	for id := 1; id <= 2000; id++ {
		fmt.Fprintf(&neverAnchored, "a T1 O%d S1024 N0\n", id)
	}
	for name, c := range map[string]struct {
		text string
		live int64
	}{
		"a fresh object waits for its anchor":           {"a T1 O1 S16 N1\nw T1 P1 #0 O1\n" + churn(10, 1000) + "+ T1 O1\n", 1},
		"a lock keeps what loses its references":        {locks.String(), 3},
		"unanchored garbage does not fill the heap":     {neverAnchored.String(), 0},
		"a lock that never closes does not fill either": {"x L1\n" + churn(1, 2000), 0},
	} {
		t.Run(name, func(t *testing.T) {
			rig.Both(t, 256*units.KiB, 4*units.KiB, func(t *testing.T, r rig.Rig) {
				got, warnings := replay(t, r, c.text)
				require.NotContains(t, warnings, "zombie")
				require.Equal(t, c.text == neverAnchored.String(), strings.Contains(warnings, "never rooted or stored"))
				require.Equal(t, c.live, got.objects)
			})
		})
	}
}

func TestGarCoSimRefusals(t *testing.T) {
	const one = "a T1 O1 S16 N1\n"
	requireRefusals(t, [][2]string{
		{one + "a T1 O2 S1", "in:2: operation 'a' lacks N; the line is torn or cut off"},
		{one + "\n% note\nw T1 P1 #", `in:4: "#" is not a letter followed by a whole number`},
		{one + "r T1 O1 F1a T1 O2 S16 N0\n" + one, `in:2: "F1a" is not`},
		{one + "16 N0\n", `in:2: "16" is not an operation`},
		{"16 N0\n" + one, `in:1: "16" is not an operation`},
		{one + "c T1 C1 O1\n", "lacks F"},
		{one + "a T1 O2 S-16 N0\n", `in:2: "S-16" is negative`},
		{one + "a T1 O2 S0 N0\n", "in:2: "},
		{one + "a T1 O0 S16 N0\n", "in:2: invalid operation: O0 is null"},
		{one + "a T1 O2 S16 N4000000000\n", "in:2: "},
		{one + "a T1 O99999999999999999999 S16 N0\n", "too large"},
		{one + "w T1 P1 #1 O1\n", "in:2: "},
		{one + "x T1 L2\n", "L2 is neither"},
		{"a T1 R0 O1 S16 N1\n", "in:1: \"R0\" is a numbered root slot"},
		{churn(1, 5000) + "+ T1\n", "in:15001: operation '+' lacks O"},
	})
}

func TestGeneratedServerTrace(t *testing.T) {
	var text bytes.Buffer
	figures, err := gentrace.Write(&text, gentrace.Options{Ops: 150_000, Buckets: 16, Seed: 7})
	require.NoError(t, err)
	want := totals{figures.Allocations, figures.BytesAllocated, figures.LiveObjects, figures.LiveBytes}
	for heap, leastPauses := range map[units.Bytes]int{16 * units.MiB: 1, 384 * units.KiB: 10} {
		rig.Both(t, heap, 4*units.KiB, func(t *testing.T, r rig.Rig) {
			summary, _, err := try(t, r, text.String(), trace.Options{Strict: true})
			require.NoError(t, err)
			require.Equal(t, want, totalsOf(summary))
			require.GreaterOrEqual(t, rig.Pauses(summary), leastPauses)
		})
	}
}

func BenchmarkGarCoSim(b *testing.B) {
	var text bytes.Buffer
	_, err := gentrace.Write(&text, gentrace.Options{Ops: 3_000_000, Buckets: 1024, Seed: 1})
	require.NoError(b, err)
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		recorded, err := trace.Read("in", bytes.NewReader(text.Bytes()), "")
		require.NoError(b, err)
		rig.Balanced(64*units.MiB, 0).Unverified().Run(b, recorded.Replay(trace.Options{}))
	}
}

// A recorder that misses roots names objects that are dead but not yet reclaimed. The heap must
// stay sound whatever such a line revives.
func TestRevivedObjectsLeaveTheHeapSound(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for id := 1; id <= 6000; id++ {
			earlier := func() int { return max(1, id-int(300*random.ExpFloat64())) }
			fmt.Fprintf(&text, "a T1 O%d S%d N2\n+ O%[1]d\nw P%[1]d #0 O%[3]d\n", id, 32+random.IntN(200), earlier()*random.IntN(2))
			fmt.Fprintf(&text, "w P%d #1 O%d\nc C1 F%d O%d\n", earlier(), earlier()*(random.IntN(4)/3), random.IntN(20), earlier())
			if id > 100 {
				fmt.Fprintf(&text, "- O%d\n", id-100)
			}
		}
		rig.Both(t, 192*units.KiB, 2*units.KiB, func(t *testing.T, r rig.Rig) {
			_, warnings := replay(t, r, text.String())
			require.Contains(t, warnings, "zombie")
		})
	}
}
