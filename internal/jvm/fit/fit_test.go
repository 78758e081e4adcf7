package fit

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func parse(t require.TestingT, text io.Reader) *gclog.Log {
	file, err := textio.NewReader("gc.log", text)
	require.NoError(t, err)
	log, err := logfile.Read(file)
	require.NoError(t, err)
	return log
}

// simulatedLog runs a scenario whose truth is known, and returns its log.
func simulatedLog(t *testing.T, yaml string) (*gclog.Log, sim.Summary) {
	s, err := scenario.Read("known.yaml", strings.NewReader(yaml))
	require.NoError(t, err)
	run, err := s.NewRun()
	require.NoError(t, err)
	var text bytes.Buffer
	xlog := report.NewXlog(&text, run.ReportOptions(), run.Simulator.Config())
	run.Simulator.Observe(xlog.Observe, 0)
	summary, err := run.Execute(t.Context())
	require.NoError(t, err)
	require.NoError(t, xlog.Close())
	return parse(t, &text), summary
}

func fitOf(t *testing.T, log *gclog.Log) (*Fit, scenario.Scenario) {
	fit, err := Scenario(t.Context(), log, func(float64) {})
	require.NoError(t, err)
	s, err := scenario.Read("app.yaml", bytes.NewReader(fit.YAML))
	require.NoError(t, err)
	return fit, s
}

func runWith(t *testing.T, s scenario.Scenario, flags string) sim.Summary {
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	summary, err := run.Execute(t.Context())
	require.NoError(t, err)
	return summary
}

// known holds 20m in old regions: 5% of the bytes, for 400m each.
const known = `
version: 1
jvm_flags: -XX:+UseG1GC -Xmx%s -Xmn16m -XX:ParallelGCThreads=4 -XX:SurvivorRatio=4 -XX:MaxTenuringThreshold=3
jdk: %d
final_gc: true
cost: {allocation_rate: 100m, mark_rate: 200m, copy_rate: 300m, pause_ms: 2, region_ms: 0, object_ns: 0}
workload:
  phases:
    - allocate: 2g
      populations:
        - {share: 92, size: 1k, lifetime: 0}
        - {share: 3, size: 1k, lifetime: {exponential: {mean: 16m}}}
        - {share: 5, size: 1k, lifetime: {exponential: {mean: 400m}}}
`

func TestASimulatedLogReadsBackToItsSummary(t *testing.T) {
	failures := 0
	for _, yaml := range []string{fmt.Sprintf(known, "64m", 17), fmt.Sprintf(known, "32m", 17), fmt.Sprintf(known, "32m", 25)} {
		log, want := simulatedLog(t, yaml)
		got := log.Summary()
		assert.Empty(t, log.Warnings)
		assert.Equal(t, want.Pauses, got.Pauses)
		assert.Equal(t, []int{want.ConcurrentCycles, want.EvacuationFailures}, []int{got.ConcurrentCycles, *got.EvacuationFailures})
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
	assert.InEpsilon(t, float64(fit.Real.Copied()), float64(fit.Simulated.Copied()), 0.05)
	assert.InEpsilon(t, float64(fit.Real.Paused), float64(fit.Simulated.Paused), 0.1)

	s.FinalGC = true
	summary := runWith(t, s, "-Xmx256m")
	assert.InEpsilon(t, float64(20*units.MiB), float64(summary.FinalBytes), 0.5, "the live set")
}

func TestAnImpossibleSizeIsRefusedBeforeSimulating(t *testing.T) {
	const pause = "GC(%d) Pause Young (Normal) %dM->2M(64M) 1.0ms\n"
	text := fmt.Sprintf(strings.Repeat(pause, 3), 0, 20, 1, 9999999, 2, 20)
	_, err := Scenario(t.Context(), parse(t, strings.NewReader(text)), func(float64) {})
	assert.ErrorContains(t, err, "gc.log: pause 2 of the run shows more bytes than its heap")
}

func TestNoCalibratedCostIsNegative(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		text.WriteString("Heap region size: 1M\n")
		for id := range rapid.IntRange(minPauses, 2*ample).Draw(t, "pauses") {
			eden, survivors := rapid.IntRange(1, 99).Draw(t, "eden"), rapid.IntRange(0, 9).Draw(t, "survivors")
			fmt.Fprintf(&text, "GC(%d) Eden regions: %d->0(9)\nGC(%[1]d) Survivor regions: 0->%[3]d(9)\n", id, eden, survivors)
			fmt.Fprintf(&text, "[%d.0s] GC(%d) Pause Young (Normal) %dM->%dM(256M) %d.0ms\n",
				id, id, eden+9, survivors, rapid.IntRange(0, 2000).Draw(t, "length"))
		}
		calibration, err := Calibrate(parse(t, strings.NewReader(text.String())))
		require.NoError(t, err)
		cost := calibration.Cost
		require.Positive(t, min(cost.AllocationRate, cost.MarkRate, cost.CopyRate))
		require.True(t, cost.Pause >= 0 && cost.Region >= 0, "%+v", cost)
	})
}

func TestNonNegativeFit(t *testing.T) {
	ones, x := []float64{1, 1, 1}, []float64{1, 2, 3}
	assert.InDeltaSlice(t, []float64{3, 2}, nonNegativeFit([][]float64{ones, x}, []float64{5, 7, 9}), 1e-9)
	assert.InDeltaSlice(t, []float64{7, 0}, nonNegativeFit([][]float64{ones, x}, []float64{9, 7, 5}), 1e-9)
}

func TestSegmentFindsStepsAndIgnoresNoise(t *testing.T) {
	noise := make([]float64, 40)
	for i := range noise {
		noise[i] = 1 + 0.2*math.Sin(float64(2*i))
	}
	assert.Equal(t, []int{40}, segment(noise))
	for i := 10; i < 25; i++ {
		noise[i] += 3
	}
	assert.Equal(t, []int{10, 25, 40}, segment(noise))
}

func TestFitCurveFollowsItsPoints(t *testing.T) {
	const eden = 32 << 20
	for _, want := range []curve{
		{tenured: 0.02, transient: 0.98, scale: 20 << 10, shape: 0.25},
		{tenured: 0.001, transient: 0.06, scale: 3 * eden, shape: 3},
	} {
		var points []point
		for age := 0.0; age < 6*eden; age += eden {
			points = append(points, point{age, age + eden, want.mean(age, age+eden), 1})
		}
		got := fitCurve(points, math.Inf(1))
		for _, p := range points {
			assert.InDelta(t, p.alive, got.mean(p.from, p.to), 0.03*points[0].alive)
		}
	}
}

// longKnown takes 2,000 pauses, and holds 80m in old regions at the end.
const longKnown = `
version: 1
jvm_flags: -XX:+UseG1GC -Xmx256m -Xmn32m -XX:MaxTenuringThreshold=3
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
	log, _ := simulatedLog(t, longKnown)
	var shares []float64
	fit, err := Scenario(t.Context(), log, func(share float64) { shares = append(shares, share) })
	require.NoError(t, err)
	assert.Positive(t, fit.Sampled)
	assert.Less(t, fit.Sampled, fit.Real.Evacuations/4)
	assert.True(t, slices.IsSorted(shares), "progress never goes back")
	assert.Greater(t, len(slices.Compact(shares)), 2*maxTrials, "progress moves within a trial")

	wholeLog, _ := simulatedLog(t, string(fit.YAML))
	whole := totalsOf(wholeLog.Longest())
	for _, other := range []Totals{fit.Real, fit.Simulated} {
		assert.InEpsilon(t, other.Evacuations, whole.Evacuations, 0.03)
		assert.InEpsilon(t, float64(other.Copied()), float64(whole.Copied()), 0.1)
		assert.InEpsilon(t, float64(other.held()), float64(whole.held()), 0.25)
	}
}

func assertKeys(t *testing.T, s scenario.Scenario, want map[string]string) {
	t.Helper()
	for key, value := range want {
		got, err := s.Get(key)
		require.NoError(t, err)
		assert.Equal(t, value, got, key)
	}
}
