package trace_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/trace"
)

// tightHeaps are small enough for many collections.
var tightHeaps = map[string]struct{ heap, region units.Bytes }{
	"garcosim/gen-default-10k.trace.gz": {16 * units.KiB, units.KiB},
	"garcosim/tenthousand.trace.gz":     {16 * units.KiB, units.KiB},
	"garcosim/gen-alloc-200k.trace.gz":  {1792 * units.KiB, 16 * units.KiB},
	"garcosim/gen-mutate-1m.trace.gz":   {3840 * units.KiB, 32 * units.KiB},
}

var expectedWarnings = map[string][]string{
	"et/et2-lotsofallocs.trace.gz":               {"28 torn lines", "3 repeated allocations", "no death records"},
	"et/et3-lotsofallocs-nodeaths.trace.gz":      {"no death records"},
	"et/et3-lotsofallocs-deaths-at-end.trace.gz": {"come at the end"},
}

func TestPublicTraces(t *testing.T) {
	rows := tsv.Read(t, corpus.Path(t, "traces", "expected.tsv"))
	require.GreaterOrEqual(t, len(rows), 20)
	for _, row := range rows {
		want := totals{
			row.Int(t, "allocations"), units.Bytes(row.Int(t, "bytes_allocated")),
			row.Int(t, "live_objects_end"), units.Bytes(row.Int(t, "live_bytes_end")),
		}
		if row["format"] == "et2" { // the table counts the three lines that were written twice
			want = totals{1000, 24000, 1000, 24000}
		}
		t.Run(row["file"], func(t *testing.T) {
			t.Parallel()
			checkPublicTrace(t, row["file"], trace.Format(row["format"]), want)
		})
	}
}

func checkPublicTrace(t *testing.T, name string, format trace.Format, want totals) {
	recorded, err := trace.Open(corpus.Path(t, "traces", name), "")
	require.NoError(t, err)
	require.Equal(t, format, recorded.Format())
	rig.Both(t, 16*units.MiB, 8*units.KiB, func(t *testing.T, r rig.Rig) {
		w := recorded.Replay(trace.Options{Strict: format == trace.GarCoSim})
		require.Equal(t, want, totalsOf(r.Run(t, w)))
		warnings := strings.Join(w.Warnings(), "\n")
		for _, warning := range expectedWarnings[name] {
			require.Contains(t, warnings, warning)
		}
		require.Equal(t, expectedWarnings[name] != nil, strings.Contains(warnings, "death records"), warnings)
	})
	if tight, ok := tightHeaps[name]; ok {
		rig.Both(t, tight.heap, tight.region, func(t *testing.T, r rig.Rig) {
			summary := r.Run(t, recorded.Replay(trace.Options{Strict: true}))
			require.Equal(t, want, totalsOf(summary))
			require.GreaterOrEqual(t, rig.Pauses(summary), 5)
		})
	}
}
