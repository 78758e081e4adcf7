package report

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/plab"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

// shortRun allocates 1 MiB a millisecond for 300 ms, and pauses for 50, 4 and 6 ms.
type shortRun struct{}

func (shortRun) Now() units.Millis { return 360 }

func (shortRun) SincePause() sim.Interval { return sim.Interval{} }

func (shortRun) Regions(sim.Detail) []sim.RegionState {
	return []sim.RegionState{{Kind: region.Eden}, {Kind: region.Old}, {}}
}

func (shortRun) Committed() (initial, now units.Bytes) { return 256 * units.MiB, 3 * units.MiB }

func (shortRun) Summary() sim.Summary {
	return sim.Summary{
		Collector: "g1", Seed: 7, Outcome: sim.OK, Allocations: 1234567, BytesAllocated: 300 * units.MiB,
		FinalObjects: 1, FinalBytes: 48, Pauses: map[sim.PauseKind]int{sim.Young: 3, sim.Full: 0},
		SurvivorBytes: 3 * units.MiB, TotalPause: 60, MarkCons: 0.2,
		GCCPU: 90, ConcurrentMarked: 4 * units.MiB, CardsScanned: 30, BarrierStores: 700,
		PeakCommitted: 256 * units.MiB,
	}
}

func measure(t *testing.T, options Options) Summary {
	t.Helper()
	config := sim.DefaultConfig()
	config.Heap.RegionSize, config.Cost.AllocationRate = units.MiB, 1000*units.MiB
	options.Collector = g1.Definition()
	meter := NewMeter(config, options)
	for _, p := range []*sim.Pause{
		{
			Clock: 50 * units.MiB, Start: 50, Duration: 50, Work: sim.Work{CopiedBytes: 50 * units.MiB, Cards: 10},
			CPU: 70, BarrierStores: 100, CommittedAfter: 256 * units.MiB,
			RegionsBefore: map[region.Kind]int{region.Eden: 50, region.Free: 206}, FloatingGarbage: 900,
			RegionsAfter: map[region.Kind]int{region.Old: 64, region.Free: 192},
		},
		{
			Clock: 200 * units.MiB, Start: 250, Duration: 4,
			Work:          sim.Work{CopiedBytes: 5 * units.MiB, MarkedBytes: units.MiB},
			RegionsBefore: map[region.Kind]int{region.Eden: 20, region.Old: 12}, FloatingGarbage: 100,
			SurvivorPLAB: &plab.Stats{Used: 200, Wasted: 10, Unused: 60, Padding: 16},
			OldPLAB:      &plab.Stats{DirectAllocated: 100, RegionEndWaste: 30},
		},
		{Clock: 202 * units.MiB, Start: 256, Duration: 6, CommittedBefore: 40 * units.MiB,
			ConcurrentMarked: 4 * units.MiB, FloatingGarbage: 200},
	} {
		require.NoError(t, meter.Observe(p))
	}
	return meter.Summary(shortRun{})
}

func text(t *testing.T, s Summary) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, s.WriteText(&out))
	return out.String()
}

func TestFiguresOfAWholeRun(t *testing.T) {
	assert.Equal(t, `Summary: G1, 256 MiB heap in 256 regions of 1 MiB, seed 7
  Outcome           ok, after 360 ms of simulated time
  Allocated         300 MiB in 1,234,567 objects
  Still held        48 B in 1 object
  Pauses            3 young, 0 mixed, 0 remark, 0 cleanup, 0 full; 60.0 ms in all
  Marking           0 concurrent cycles
  Copied            3 MiB to survivor regions, 0 B promoted, 0 B to old in mixed pauses
  GC cost           17% of the time; mark/cons 0.200 (bytes marked or copied per byte allocated)
  GC work           90.0 ms of CPU; 4 MiB marked concurrently, 30 cards scanned, 700 barrier stores
  Pause length      median 6.00 ms, p90 50.0 ms, p99 50.0 ms, longest 50.0 ms
  Mutator share     0% in the worst 10 ms, 50% in the worst 100 ms, 83% in the worst second
  Peak footprint    64 MiB, 25% of the heap
  PLAB waste        100 B, 25% of the space taken for copies
  Alignment         16 B of padding between survivors
  Floating garbage  400 B after an average pause, 900 B at most
`, text(t, measure(t, Options{Census: true})))
}

func TestWarmupLeavesOutFiguresButNotTotals(t *testing.T) {
	s := measure(t, Options{Warmup: 100 * units.MiB, Census: true})
	values := map[string]float64{}
	for _, column := range s.Columns() {
		values[column.Name] = column.Value
	}
	for name, want := range map[string]float64{
		"total_pause_ms": 60, "pauses_young": 3, "bytes_allocated": 300 << 20,
		"measured_ms": 210, "measured_pause_ms": 10, "gc_percent": 1000.0 / 210, "mark_cons": 10.0 / 200,
		"pause_p50_ms": 4, "pause_max_ms": 6, "mmu_10ms": 0.2, "bmu_10ms": 2.0 / 12, "mmu_100ms": 0.9,
		"peak_footprint_bytes": 32 << 20, "floating_garbage_mean_bytes": 150, "floating_garbage_peak_bytes": 200,
		"gc_cpu_ms": 20, "cards_scanned": 20, "barrier_stores": 600, "concurrent_marked_bytes": 4 << 20,
		"peak_committed_bytes": 40 << 20, "copied_bytes": 55 << 20, "pause_count": 3,
	} {
		assert.InDelta(t, want, values[name], 1e-9, name)
	}
	assert.Contains(t, text(t, s), "leave out the first 100 MiB")
}

func TestWarmupLongerThanTheRun(t *testing.T) {
	s := measure(t, Options{Warmup: units.GiB})
	assert.Zero(t, s.Measured)
	assert.Zero(t, s.GCCPU)
	assert.Contains(t, text(t, s), "the run ended within its 1 GiB")
	assert.NoError(t, s.WriteJSON(&strings.Builder{}), "no figure may be NaN")
}

func TestTextFitsInAHundredColumns(t *testing.T) {
	s := measure(t, Options{})
	s.Outcome, s.EvacuationFailures = sim.OutOfMemory, math.MaxInt32
	for _, kind := range releasedKinds {
		s.Pauses[kind] = math.MaxInt32
	}
	assert.NotRegexp(t, ".{101}", text(t, s))
}

func TestColumnsAreTheJSONsFigures(t *testing.T) {
	s := measure(t, Options{})
	var out strings.Builder
	require.NoError(t, s.WriteJSON(&out))
	var keys map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(out.String()), &keys))
	assert.JSONEq(t, "1", string(keys["version"]))
	assert.NotContains(t, keys, "floating_garbage_mean_bytes", "the census is off")

	for key := range keys {
		if !slices.Contains([]string{"version", "collector", "seed", "outcome", "pauses"}, key) {
			assert.NotEmpty(t, Describe(key).Help, "the table of figures lacks %s", key)
		}
	}
	blank := Figures()
	require.Len(t, s.Columns(), len(blank))
	for i, column := range s.Columns() {
		assert.Equal(t, blank[i].Name, column.Name)
		if !strings.HasPrefix(column.Name, "pauses_") {
			assert.Equal(t, string(keys[column.Name]), column.Text, column.Name)
		}
	}
}

func TestCellKeepsFormulasAsText(t *testing.T) {
	for _, formula := range []string{"=1+1", "+cmd", "-Xmn16m", "@SUM(A1)", "\t1", " =1", "-1+1", "-Inf"} {
		assert.Equal(t, "'"+formula, Cell(formula))
	}
	for _, plain := range []string{"", "64m", "rate-of-return", "-1", "-0.5", "+1e9", "a=b"} {
		assert.Equal(t, plain, Cell(plain))
	}
}
