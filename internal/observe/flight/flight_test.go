package flight

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
)

type event struct {
	ID            int        `json:"id"`
	CollectionSet []struct{} `json:"collection_set"`
}

// fly records pauses with the given sizes of collection set, and returns the dump.
func fly(t *testing.T, options string, pauses int, regions func(id int) int) (events []event, size int) {
	r, err := New(options, report.Options{})
	require.NoError(t, err)
	for id := range pauses {
		require.NoError(t, r.Observe(&sim.Pause{ID: id, CollectionSet: make([]collectionset.Choice, regions(id))}))
	}
	var dump bytes.Buffer
	count, err := r.Dump(&dump)
	require.NoError(t, err)
	for line := range bytes.Lines(dump.Bytes()) {
		var e event
		require.NoError(t, json.Unmarshal(line, &e))
		events = append(events, e)
	}
	require.Len(t, events, count)
	return events, dump.Len()
}

func TestTheRingKeepsTheLatestPausesWithinItsMemory(t *testing.T) {
	const pauses, memory, thread = 1500, 1 << 20, 8 << 10
	// Every tenth pause is too large for the thread buffer, and must not overtake those in it.
	events, size := fly(t, "memorysize=1m", pauses, func(id int) int { return 400 * (id % 10 / 9) })
	assert.LessOrEqual(t, size, memory+thread)
	assert.Greater(t, size, memory*3/4)
	require.Less(t, len(events), pauses)
	for i, e := range events {
		require.Equal(t, pauses-len(events)+i, e.ID)
	}
}

func TestAPauseLargerThanAGlobalBufferLosesOnlyItsLists(t *testing.T) {
	events, _ := fly(t, "memorysize=1m", 3, func(id int) int { return 1 + 10_000*(id%2) })
	assert.Equal(t, []event{{0, make([]struct{}, 1)}, {1, []struct{}{}}, {2, make([]struct{}, 1)}}, events)
}

func TestRefusals(t *testing.T) {
	for options, want := range map[string]string{
		"memorysize=2g": "past the limit of 1g", "memorysize=1k": "memorysize", "size=1m": "unknown option",
	} {
		_, err := New(options, report.Options{})
		assert.ErrorContains(t, err, want)
	}
}
