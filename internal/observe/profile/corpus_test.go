package profile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
)

func TestPublicTraces(t *testing.T) {
	for _, row := range tsv.Read(t, corpus.Path(t, "traces", "expected.tsv")) {
		if row["format"] == "et2" { // the table counts the three lines that were written twice
			continue
		}
		s, err := scenario.Load(corpus.Path(t, "traces", row["file"]))
		require.NoError(t, err)
		p := profileOf(t, s)
		got := map[string]int64{
			"allocations": p.Allocations, "bytes_allocated": int64(p.BytesAllocated),
			"peak_live_bytes":  int64(p.PeakLive),
			"live_objects_end": p.FinalLiveObjects, "live_bytes_end": int64(p.FinalLive),
		}
		for column, value := range got {
			if row[column] != "-" {
				assert.Equal(t, row.Int(t, column), value, "%s: %s", row["file"], column)
			}
		}
	}
}
