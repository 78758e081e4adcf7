package fit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// known holds 20m in old regions: 5% of the bytes, for 400m each.
const known = `
version: 1
jvm_flags: -XX:+UseG1GC -Xms%[1]s -Xmx%[1]s -Xmn16m -XX:ParallelGCThreads=4 -XX:SurvivorRatio=4 -XX:MaxTenuringThreshold=3
jdk: %[2]d
final_gc: true
cost: {allocation_rate: 100m, mark_rate: 200m, copy_rate: 300m, pause_ms: 2, region_ms: 0, object_ns: 0}
workload:
  phases:
    - allocate: 2g
      populations:
        - {share: 92, size: 4k, lifetime: 0}
        - {share: 3, size: 4k, lifetime: {exponential: {mean: 16m}}}
        - {share: 5, size: 4k, lifetime: {exponential: {mean: 400m}}}
`

func TestASimulatedLogReadsBackToItsSummary(t *testing.T) {
	failures := 0
	for _, yaml := range []string{
		fmt.Sprintf(known, "64m", 17), fmt.Sprintf(known, "32m", 17), fmt.Sprintf(known, "32m", 25),
	} {
		log, want := simulatedLog(t, yaml)
		got := log.Summary()
		assert.Empty(t, log.Warnings)
		assert.Equal(t, want.Pauses, got.Pauses)
		assert.Equal(t, []int{want.ConcurrentCycles, want.EvacuationFailures},
			[]int{got.ConcurrentCycles, *got.EvacuationFailures})
		assert.Equal(t, []units.Bytes{want.SurvivorBytes, want.PromotedBytes, want.OldMovedBytes},
			[]units.Bytes{*got.Survived, *got.Promoted, *got.OldMoved})
		assert.InEpsilon(t, float64(want.TotalPause), float64(got.Total), 1e-4)
		failures += *got.EvacuationFailures
	}
	assert.Positive(t, failures, "the small heaps are there to fail")
}

func TestFitRecoversAKnownScenario(t *testing.T) {
	log, _ := simulatedLog(t, fmt.Sprintf(known, "64m", 17))
	fit, s := fitOf(t, log)
	assertKeys(t, s, map[string]string{"heap.size": "64m", "g1.young_size": "16m", "workers": "4"})
	assertKeys(t, s, map[string]string{"g1.survivor_ratio": "4", "g1.max_tenuring_threshold": "3"})
	assert.InEpsilon(t, float64(100*units.MiB), float64(s.Cost.AllocationRate), 0.03)
	assert.InEpsilon(t, float64(200*units.MiB), float64(s.Cost.MarkRate), 0.5, "the log only bounds what was marked")
	assertRow(t, fit, "copied", 0.05)
	assertRow(t, fit, "total pause time", 0.1)

	s.FinalGC = true
	summary, _ := runWith(t, s, "-Xmx256m")
	assert.InEpsilon(t, float64(20*units.MiB), float64(summary.FinalBytes), 0.5, "the live set")
}

func TestAnImpossibleSizeIsRefusedBeforeSimulating(t *testing.T) {
	const pause = "GC(%d) Pause Young (Normal) %dM->2M(64M) 1.0ms\n"
	text := fmt.Sprintf(strings.Repeat(pause, 3), 0, 20, 1, 9999999, 2, 20)
	_, err := Scenario(t.Context(), parse(t, strings.NewReader(text)), func(float64) {})
	assert.ErrorContains(t, err, "gc.log: pause 2 of the run shows more bytes than its heap")
}

// shapes are programs whose live set peaks at 150m, in a heap of 256m.
var shapes = map[string]string{
	"a late load": `
    - {allocate: 1g, populations: [{size: 4k, lifetime: 0}]}
    - {allocate: 150m, populations: [{size: 4k, lifetime: immortal}]}
    - {allocate: 2g, collect: global, populations: [{size: 4k, lifetime: 0}]}`,
	"a sawtooth": `
    - repeat: 5
      phases:
        - {allocate: 600m, collect: global, populations: [{share: 3, size: 4k, lifetime: 0}, {size: 4k, lifetime: 0}]}
        - {allocate: 150m, collect: global, populations: [{size: 4k, lifetime: 151m}]}`,
	"growth by humongous objects": `
    - {allocate: 3g, collect: global, populations: [{share: 19, size: 4k, lifetime: 0}, {size: 1m, lifetime: immortal}]}`,
	"a cache that turns over": `
    - {allocate: 8g, collect: global, populations: [{share: 9, size: 4k, lifetime: 0}, {size: 4k, lifetime: {exponential: {mean: 1500m}}}]}`,
}

func TestAFitRunsOutOfMemoryWhereItsProgramDoes(t *testing.T) {
	for name, phases := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log, _ := simulatedLog(t, "jvm_flags: -XX:+UseG1GC -Xms256m -Xmx256m -Xmn24m\nworkload:\n  phases:"+phases)
			fit, s := fitOf(t, log)
			assert.NoError(t, s.Fitted.RequireLeastHeap())
			assertRow(t, fit, "full collections", 0)
			assert.Equal(t, sim.OutOfMemory, outcomeWith(t, s, "-Xmx126m -Xms126m"))
			assert.Equal(t, sim.OK, outcomeWith(t, s, "-Xmx190m -Xms190m"))
		})
	}
}

func TestAFitGrowsItsHeapAsTheLogDid(t *testing.T) {
	log, truth := simulatedLog(t, "jvm_flags: -XX:+UseG1GC -Xms32m -Xmx2g\nworkload:\n  phases:"+shapes["a late load"])
	_, s := fitOf(t, log)
	assert.Equal(t, 2*units.GiB, s.Heap.Size)
	assert.Less(t, s.Heap.InitialSize, truth.PeakCommitted)
	got, _ := runWith(t, s, "")
	assert.InEpsilon(t, float64(truth.PeakCommitted), float64(got.PeakCommitted), 0.5)
}

func TestARunWarnsOnlyOfWhatItAsks(t *testing.T) {
	log, _ := simulatedLog(t, strings.Replace(fmt.Sprintf(known, "512m", 17), "final_gc: true", "", 1))
	_, s := fitOf(t, log)
	assert.Empty(t, warningsWith(t, s, "-Xmn20m"))
	assert.Contains(t, warningsWith(t, s, "-Xmn32m"), "regionsim record")
	assert.Contains(t, warningsWith(t, s, "-Xms256m -Xmx256m"), "cannot answer for a smaller heap")
	assert.NotContains(t, warningsWith(t, s, "-Xmx1g"), "a smaller heap")
	assert.Contains(t, warningsWith(t, s, "-XX:+UseSerialGC"), "cannot answer for another collector")
}

// longKnown takes 2,000 pauses, and holds 80m in old regions at the end.
const longKnown = `
version: 1
jvm_flags: -XX:+UseG1GC -Xms256m -Xmx256m -Xmn32m -XX:MaxTenuringThreshold=3
workload:
  phases:
    - allocate: 30g
      populations:
        - {share: 98, size: 64k, lifetime: 0}
        - {share: 2, size: 64k, lifetime: {exponential: {mean: 2g}}}
    - allocate: 30g
      populations:
        - {share: 96, size: 64k, lifetime: 0}
        - {share: 4, size: 64k, lifetime: {exponential: {mean: 2g}}}
`

func TestExcerptsStandForTheWholeScenario(t *testing.T) {
	long.Only(t)
	log, _ := simulatedLog(t, longKnown)
	m, err := modelOf(log)
	require.NoError(t, err)
	var shares []float64
	best, err := m.search(t.Context(), func(share float64) { shares = append(shares, share) })
	require.NoError(t, err)
	assert.Positive(t, best.sampled)
	assert.Less(t, best.sampled, m.real.evacuations()/4)
	assert.True(t, slices.IsSorted(shares), "progress never goes back")
	assert.Greater(t, len(slices.Compact(shares)), 2*maxTrials, "progress moves within a trial")

	estimate, err := m.conclude(best)
	require.NoError(t, err)
	assert.NoError(t, estimate.fitted.Require("pause_count", "gc_percent"))
	assert.ErrorContains(t, estimate.fitted.Require("pause_max_ms"), "too long")

	whole := best
	require.NoError(t, m.runWhole(t.Context(), &whole, func(float64) {}))
	for _, other := range []totals{m.real, best.got} {
		assert.InEpsilon(t, other.evacuations(), whole.got.evacuations(), 0.03)
		assert.InEpsilon(t, float64(other.copied()), float64(whole.got.copied()), 0.1)
	}
	assert.InEpsilon(t, float64(m.real.held()), float64(whole.got.held()), 0.25)
}
