package accuracy_test

import (
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// steadyState keeps 4 MiB alive on average, in objects of one size that die at random.
const steadyState = `
warmup: 64m
workload:
  phases:
    - allocate: 2g
      populations: [{size: 256, lifetime: {exponential: {mean: 4m}}}]
`

func TestMarkConsFollowsTheory(t *testing.T) {
	long.Only(t)
	t.Parallel()
	const live = 4.0
	s, err := scenario.Read("steady", strings.NewReader(steadyState))
	require.NoError(t, err)
	theory := comparison{name: "theory"}
	markCons := theory.percent("Mark/cons", 5)
	for _, c := range []struct {
		name   scenario.Collector
		usable float64
	}{{"semispace", 0.5}, {"mark-sweep", 1}} {
		for _, times := range []float64{1.5, 2, 4, 8} {
			heap := times * live / c.usable
			s.Collector, s.Heap.Size = c.name, units.Bytes(heap)*units.MiB
			got, want := measure(t, s).MarkCons, live/(c.usable*heap-live)
			markCons.add(fmt.Sprint(c.name, " ", s.Heap.Size), 100*(got/want-1))
		}
	}
	theory.finish(t)
}

// inTightHeap doubles the heap until the run completes, so that it ends with as many pauses as it can bear.
func inTightHeap(t *testing.T, s scenario.Scenario, from units.Bytes) scenario.Measurement {
	for s.Heap.Size = from; ; s.Heap.Size *= 2 {
		require.Less(t, s.Heap.Size, units.GiB)
		s.Heap.RegionSize = max(units.KiB, s.Heap.Size/128)
		if m := measure(t, s); m.Outcome == sim.OK {
			return m
		}
	}
}

func TestEveryCollectorEndsATraceWithItsExactLiveSet(t *testing.T) {
	long.Only(t)
	t.Parallel()
	pauses := map[string]float64{}
	for _, row := range tsv.Read(t, corpus.Path(t, "traces", "expected.tsv")) {
		if row["format"] == "et2" {
			continue // its row counts three lines that were written twice
		}
		s, err := scenario.Load(corpus.Path(t, "traces", row["file"]))
		require.NoError(t, err)
		s.FinalGC = true
		live := row.Int(t, "live_bytes_end")
		for _, definition := range s.Collectors() {
			s.Collector = scenario.Collector(definition.Name)
			m := inTightHeap(t, s, max(16*units.KiB, 1<<bits.Len64(uint64(live))))
			assert.Equal(t, row.Int(t, "live_objects_end"), m.FinalObjects, "%s under %s", row["file"], s.Collector)
			assert.EqualValues(t, live, m.FinalBytes, "%s under %s", row["file"], s.Collector)
			count, _ := m.Figure("pause_count")
			pauses[definition.Name] += count.Value - 1
		}
	}
	for name, count := range pauses {
		assert.GreaterOrEqual(t, count, 5.0, "%s hardly collected before the end", name)
	}
}
