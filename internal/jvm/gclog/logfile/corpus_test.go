package logfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/sim"
)

func assertRow(t *testing.T, row tsv.Row, got map[string]int64) {
	t.Helper()
	for column, value := range got {
		assert.Equal(t, row[column], fmt.Sprint(value), column)
	}
}

func TestPublicLogs(t *testing.T) {
	for _, row := range tsv.Read(t, corpus.Path(t, "gclogs", "expected.tsv")) {
		t.Run(row["file"], func(t *testing.T) {
			t.Parallel()
			log, err := Open(corpus.Path(t, "gclogs", row["file"]))
			if name, refused := strings.CutPrefix(row["source"], "not G1: "); refused && name == "Parallel" {
				require.NoError(t, err)
				require.Equal(t, "parallel", log.Summary().Collector)
				return
			} else if refused {
				require.ErrorContains(t, err, name)
				return
			}
			require.NoError(t, err)
			s := log.Summary()
			assertRow(t, row, map[string]int64{
				"young": int64(s.Pauses[sim.Young]), "mixed": int64(s.Pauses[sim.Mixed]),
				"full":           int64(s.Pauses[sim.Full]),
				"remark_cleanup": int64(s.Pauses[sim.Remark] + s.Pauses[sim.Cleanup]),
				"max_heap_mib":   int64(s.Heap >> 20), "evac_failures": int64(*s.EvacuationFailures),
			})
			assert.InDelta(t, row.Float(t, "total_pause_s"), float64(s.Total)/1000, 1e-6)
			assert.Zero(t, s.Unread, log.Warnings)
		})
	}
}

func TestLogsOfTheRecordedPrograms(t *testing.T) {
	for _, row := range tsv.Read(t, corpus.Path(t, "programs", "runs.tsv")) {
		if row["log_kept"] != "1" {
			continue
		}
		t.Run(row["program"]+"/"+row["config"], func(t *testing.T) {
			s := summaryOf(t, corpus.Path(t, "programs", row["program"], row["config"]+".log.gz"))
			assertRow(t, row, map[string]int64{
				"young": int64(s.Pauses[sim.Young]), "mixed": int64(s.Pauses[sim.Mixed]),
				"full":              int64(s.Pauses[sim.Full]),
				"concurrent_cycles": int64(s.ConcurrentCycles), "evacuation_failures": int64(*s.EvacuationFailures),
				"survivor_bytes": int64(*s.Survived), "promoted_bytes": int64(*s.Promoted),
				"old_moved_bytes": int64(*s.OldMoved),
			})
			assert.Equal(t, row["pause_ms"], fmt.Sprintf("%.1f", s.Total))
			assert.InEpsilon(t, row.Float(t, "allocated_bytes"), float64(*s.Allocated), 0.1,
				"the last eden is never seen")
		})
	}
}
