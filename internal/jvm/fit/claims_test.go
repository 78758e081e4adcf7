package fit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func fitTo(t *testing.T, name string) (*Fit, scenario.Scenario) {
	return fitOf(t, open(t, "testdata/"+name+".log.gz"))
}

// Two of the log's 60 pauses take about 70 ms, and copy no more than the others, which take 3.
func TestATailOfLongPausesIsReproduced(t *testing.T) {
	_, s := fitTo(t, "tail")
	for _, flags := range []string{"", "-Xmn32m", "-Xmn90m"} {
		got, _ := runWith(t, s, flags)
		p99, given := got.Figure("pause_p99_ms")
		require.True(t, given)
		assert.InEpsilon(t, 71.5, p99.Value, 0.1, flags)
		assert.Less(t, float64(got.Report.PauseP50), 5.0, flags)
	}
}

func TestAFigureThatIsNotReproducedIsLeftOut(t *testing.T) {
	var text strings.Builder
	for id := range 12 { // full collections of the same live set, which the model prices alike
		fmt.Fprintf(&text, "[%d.000s][info][gc] GC(%[1]d) Pause Full (System.gc()) 20M->9M(64M) %d.000ms\n",
			id, 20+id*id*id/10)
	}
	fit, s := fitOf(t, parse(t, strings.NewReader("[0.001s][info][gc] Using G1\n"+text.String())))
	require.False(t, rowOf(t, fit, "median pause").passed())
	got, _ := runWith(t, s, "")
	_, hasMedian := got.Figure("pause_p50_ms")
	_, hasTotal := got.Figure("total_pause_ms")
	assert.Equal(t, []bool{false, true}, []bool{hasMedian, hasTotal})
	assert.ErrorContains(t, s.Fitted.Require("pause_p50_ms"), "median pause")
	assert.ErrorContains(t, s.Fitted.Require("plab_waste_bytes"), "a GC log does not show it")
}

func TestALogThatEndsOutOfMemoryHasNoKnownHeap(t *testing.T) {
	fit, s := fitTo(t, "ran-out")
	assert.NotContains(t, fit.answered, heapQuestion)
	assert.ErrorContains(t, s.Fitted.RequireLeastHeap(), "ran out of memory")
	assert.ErrorContains(t, s.Fitted.RequireHeap(units.GiB), "ran out of memory")
	_, warnings := runWith(t, s, "-Xms1g -Xmx1g")
	assert.Contains(t, warnings, "its JVM ran out of memory in 64m")
}

func TestACycleThatMetaspaceStartedIsReproducedAndSaysNothingOfTheHeap(t *testing.T) {
	fit, s := fitTo(t, "metaspace-marking")
	got, _ := runWith(t, s, "")
	assert.Equal(t, []int{1, 1}, []int{got.ConcurrentCycles, got.Pauses[sim.Remark]})
	assert.NoError(t, s.Fitted.Require("concurrent_cycles"))
	assert.NotContains(t, fit.answered, "how often old objects are collected")
	assert.NotContains(t, fit.answered, heapQuestion)
}

// The program keeps arrays of 10 MiB, each of which starts a cycle. The last log is the second without its details.
func TestPausesThatHumongousObjectsStartAreReproduced(t *testing.T) {
	for name, slack := range map[string]float64{"humongous-fit": 0, "empty-eden": 0, "humongous-promoted": 1} {
		fit, s := fitTo(t, name)
		got, _ := runWith(t, s, "")
		assert.InDelta(t, 12, got.Pauses[sim.Young], slack, name)
		assert.InDelta(t, 11, got.Pauses[sim.Remark], 1, name)
		assertRow(t, fit, "humongous bytes", 0.1)
	}
}

func TestALogOfNothingButRequestedCollections(t *testing.T) {
	_, s := fitTo(t, "only-full")
	got, _ := runWith(t, s, "")
	assert.Equal(t, []int{0, 12}, []int{got.Pauses[sim.Young], got.Pauses[sim.Full]})
	assert.InEpsilon(t, 450, float64(got.TotalPause), 0.1)
}

func TestRequestsBeyondTheLimitOfPhasesAreSpreadEvenly(t *testing.T) {
	log, truth := simulatedLog(t, `
jvm_flags: -XX:+UseSerialGC -Xms32m -Xmx32m
workload:
  phases:
    - {allocate: 2m, populations: [{size: 16k, lifetime: immortal}]}
    - {allocate: 1m, repeat: 500, collect: global, populations: [{size: 16k, lifetime: 0}]}`)
	require.Greater(t, truth.Pauses[sim.Full], maxRequested)
	fit, _ := fitOf(t, log)
	assertRow(t, fit, "full collections", 0.01)
	assert.Less(t, len(fit.YAML), 10_000)
}

// The program asks for one collection before it loads 150 MiB.
func TestACollectionAtStartUpIsNoSampleOfTheLiveSet(t *testing.T) {
	fit, s := fitTo(t, "early-a")
	live := rowOf(t, fit, "peak live set")
	assert.True(t, live.passed())
	assert.InEpsilon(t, float64(150*units.MiB), live.simulated, 0.05)
	assert.Error(t, s.Fitted.RequireLeastHeap(), "the log gives only a bound")
	assert.NoError(t, s.Fitted.RequireHeap(200*units.MiB), "which errs on the safe side")
}

func TestParallelsFixedHeapStaysFixed(t *testing.T) {
	fit, _ := fitTo(t, "fitheap-a")
	assert.Contains(t, string(fit.YAML), " -Xmx256m -Xms256m")
	assert.True(t, rowOf(t, fit, "young pauses").passed())
}

// These are real logs of JDK 8. The third has no header, and its generations resize.
func TestSerialAndParallelOfJDK8(t *testing.T) {
	for _, name := range []string{"serial", "parallel", "serial-no-causes"} {
		fit, s := fitOf(t, open(t, "../gclog/testdata/jdk8/"+name+".log.gz"))
		assert.Equal(t, strings.Split(name, "-")[0], string(s.Collector))
		assertRow(t, fit, "young pauses", 0.1)
		assert.NoError(t, s.Fitted.Require("gc_percent", "pauses_full", "promoted_bytes"), name)
	}
	_, s := fitOf(t, open(t, "../gclog/testdata/jdk8/parallel-out-of-memory.log.gz"))
	assert.ErrorContains(t, s.Fitted.RequireLeastHeap(), "ran out of memory")
}

func TestStandInObjectsDoNotWasteParallelsBuffers(t *testing.T) {
	m, err := modelOf(open(t, "../gclog/testdata/jdk8/parallel.log.gz"))
	require.NoError(t, err)
	m.length = float64(8 * units.GiB)
	_, got := simulatedLog(t, fmt.Sprintf(`
jvm_flags: -XX:+UseParallelGC -Xms64m -Xmx64m
workload: {phases: [{allocate: 32m, populations: [{size: %s, lifetime: immortal}]}]}`, m.objectSize()))
	assert.Less(t, got.Report.PLABWastePercent, 5.0)
}

func TestATrialThatThrashesIsCutShort(t *testing.T) {
	m, err := modelOf(open(t, "../gclog/testdata/jdk8/parallel.log.gz"))
	require.NoError(t, err)
	f := m.file(m.firstTuning(), window{phases: []filePhase{{
		Name: "full", Allocate: units.KiB, Repeat: 100_000, Collect: sim.CollectGlobal,
		Populations: []population{{Name: "temporary", Share: 1, Size: 64, Lifetime: "0"}},
	}}})
	got, _, err := m.simulate(t.Context(), f, func(float64) {})
	require.NoError(t, err)
	assert.True(t, got.outOfMemory)
	assert.Less(t, got.fulls(), 200)
}

func TestScenariosOfAnEarlierFitGiveAllTheirFigures(t *testing.T) {
	for _, name := range []string{"released-tail", "released-parallel"} {
		s, err := scenario.Load("testdata/" + name + ".yaml")
		require.NoError(t, err)
		got, _ := runWith(t, s, "")
		assert.Equal(t, sim.OK, got.Outcome)
		assert.NoError(t, s.Fitted.Require("pause_p99_ms", "plab_waste_bytes"))
	}
}
