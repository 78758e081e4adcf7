package scenario_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/dev/stranger"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const strangersFile = `
collector: Stranger
heap: {size: 16m, initial_size: 1m}
stranger:
  labels: [a, b]
  growth: STEP
  step: {regions: 6}
workload: {script: [cohort: {count: 20000, size: 1k, lifetime: 2m}]}
`

func withStranger(t *testing.T, file string) scenario.Scenario {
	t.Helper()
	var catalog scenario.Catalog
	require.NoError(t, catalog.AddCollector(stranger.Definition()))
	require.NoError(t, catalog.AddPolicy("stranger.growth", stranger.StepPolicy()))
	s, err := catalog.Read("s.yaml", strings.NewReader(file))
	require.NoError(t, err)
	return s
}

func TestAnAddedCollectorAndPolicyHaveKeys(t *testing.T) {
	s := withStranger(t, strangersFile)
	assert.Subset(t, s.Keys(), []string{"stranger.reserve_regions", "stranger.growth", "stranger.step.regions"})
	assert.NotContains(t, scenario.Default().Keys(), "stranger.growth", "nothing is registered globally")
	assert.Equal(t, "step", get(t, s, "stranger.growth"))
	assert.Equal(t, []string{"double", "step"}, s.Choices("stranger.growth"))
	few, _ := execute(t, s)

	roomier := s
	require.NoError(t, roomier.Set("stranger.step.regions", "24"))
	require.NoError(t, roomier.Set("stranger.labels.0", "z"))
	many, _ := execute(t, roomier)
	assert.Less(t, many.Pauses[stranger.Squeeze], few.Pauses[stranger.Squeeze]/2)
	assert.Equal(t, "6", get(t, s, "stranger.step.regions"), "a copy was changed")
	assert.Equal(t, "[a, b]", get(t, s, "stranger.labels"))

	file, err := roomier.YAML()
	require.NoError(t, err)
	again, _ := execute(t, withStranger(t, string(file)))
	assert.Equal(t, many, again)

	require.NoError(t, s.SetFrom("--set", "stranger.step.regions", "0"))
	assert.EqualError(t, s.Validate(), "--set: stranger.step.regions: 0 is out of range; use 1 to 1000")
	require.NoError(t, s.Set("stranger.growth", "stpe"))
	assert.ErrorContains(t, s.Validate(), `there is no growth "stpe"; did you mean step?`)
	assert.ErrorContains(t, s.Set("stranger.reserve_region", "1"), "did you mean stranger.reserve_regions?")
}

func TestRunsShareNoConfig(t *testing.T) {
	type config struct {
		Sizes []int `yaml:"sizes"`
		calls map[string]int
	}
	d := collector.Define("stranger", func() config { return config{calls: map[string]int{}} },
		func(shared sim.Config, c config) (*sim.Simulator, error) {
			c.calls["build"]++
			c.Sizes[0]++
			assert.Equal(t, []int{1, 2}, []int{c.calls["build"], c.Sizes[0]})
			return stranger.Definition().New(shared, stranger.Definition().NewConfig())
		})
	d.Kinds = stranger.Definition().Kinds
	s := builtin(t, "demo")
	require.NoError(t, s.AddCollector(d))
	require.NoError(t, s.Set("collector", "stranger"))
	require.NoError(t, s.Set("stranger.sizes", "[1]"))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { assert.NoError(t, s.Validate()) })
	}
	runs.Wait()
}

func TestAnAddedCollectorHasJVMFlagsAndWarnings(t *testing.T) {
	s := withStranger(t, "workload: {script: []}")
	require.NoError(t, s.ApplyJVMFlags("-XX:+UseStrangerGC -XX:G1ReservePercent=3 -XX:+StrangerTuning -XX:G1HeapWastePercent=1"))
	for key, want := range map[string]string{
		"collector": "stranger", "workers": "1", "stranger.reserve_regions": "3", "g1.reserve_percent": "3",
	} {
		assert.Equal(t, want, get(t, s, key), key)
	}
	assert.Equal(t, []string{
		"the collector is stranger, so these settings for g1 have no effect: -XX:G1HeapWastePercent=1",
		"the stranger's tuning is not modelled",
	}, s.Warnings())

	// A value that only one of the flag's collectors allows is refused under the other alone.
	require.NoError(t, s.ApplyJVMFlags("-XX:G1ReservePercent=20"))
	assert.ErrorContains(t, s.Validate(), "-XX:G1ReservePercent=20: stranger.reserve_regions: 20 is out of range")
	require.NoError(t, s.ApplyJVMFlags("-XX:+UseG1GC"))
	assert.NoError(t, s.Validate())
	assert.ErrorContains(t, s.ApplyJVMFlags("-XX:G1ReservePercent=51"), "0 to 50")
	assert.ErrorContains(t, s.ApplyJVMFlags("-XX:+UseShenandoahGC"), "Stranger (-XX:+UseStrangerGC)")
}

func TestWhatACollectorCannotDoIsWarnedOf(t *testing.T) {
	d := stranger.Definition()
	d.Resizes = false
	s := builtin(t, "demo")
	require.NoError(t, s.AddCollector(d))
	require.NoError(t, s.Set("collector", "stranger"))
	assert.Empty(t, s.Warnings())
	require.NoError(t, s.Set("heap.initial_size", "1m"))
	require.NoError(t, s.ApplyJVMFlags("-Xtgc:numa"))
	require.Len(t, s.Warnings(), 2)
	assert.Contains(t, s.Warnings()[0], "heap.initial_size (-Xms) has no effect")
	assert.Contains(t, s.Warnings()[1], "Stranger has no TGC tables")
}

func TestNoConfidenceIsTheSameAsAKeyAndAsAFlag(t *testing.T) {
	byKey, byFlag := builtin(t, "promotion"), builtin(t, "promotion")
	require.NoError(t, byKey.Set("g1.confidence_percent", "0"))
	require.NoError(t, byFlag.ApplyJVMFlags("-XX:G1ConfidencePercent=0"))
	want, _ := execute(t, byKey)
	got, _ := execute(t, byFlag)
	assert.Equal(t, want, got)
}

func TestWhoseKeyItIs(t *testing.T) {
	s := withStranger(t, strangersFile)
	assert.Equal(t, scenario.G1, s.CollectorOf("G1.youngSize"))
	assert.Empty(t, s.CollectorOf("heap.size"))
	assert.True(t, s.Uses("heap.size") && s.Uses("stranger.step.regions") && s.UsesAddedCode())
	assert.False(t, s.Uses("g1.young_size"))
	require.NoError(t, s.Set("stranger.growth", "double"))
	assert.False(t, s.Uses("stranger.step.regions"))

	require.NoError(t, s.Set("collector", "balanced"))
	assert.False(t, s.UsesAddedCode())
	addSelector(t, &s, "rate-of-return", collectionset.NurseryOnly{})
	assert.True(t, s.UsesAddedCode(), "added code has taken a built-in name")
}

func TestAdditionsThatClashAreRefused(t *testing.T) {
	s := withStranger(t, strangersFile)
	for _, name := range []string{"stranger", "G1", "heap", "jvm-flags"} {
		d := stranger.Definition()
		d.Name = name
		assert.ErrorContains(t, s.AddCollector(d), "has that name already", name)
	}
	policy := stranger.StepPolicy()
	assert.ErrorContains(t, s.AddPolicy("stranger.grwth", policy), "did you mean stranger.growth?")
	assert.ErrorContains(t, s.AddPolicy("balanced.selector", policy), "but selector takes a collectionset.Selector")
	assert.NoError(t, s.AddPolicy("stranger.growth", policy), "it replaces the one of its name")
	policy.Name = "labels"
	assert.ErrorContains(t, s.AddPolicy("stranger.growth", policy), "stranger.labels, which is taken")
}

func TestARecordingIsSeededOnlyUnderASelectorThatMayDraw(t *testing.T) {
	s := builtin(t, "h2")
	addSelector(t, &s, "added", collectionset.OldestFirst{})
	for selector, want := range map[string]bool{"rate-of-return": false, "random": true, "added": true} {
		require.NoError(t, s.Set("balanced.selector", selector))
		assert.Equal(t, want, s.Seeded(), selector)
	}
	require.NoError(t, s.Set("balanced.selector", "random"))
	require.NoError(t, s.Set("collector", "g1"))
	assert.False(t, s.Seeded())
}

func TestMeasureLeavesOutTheWarmup(t *testing.T) {
	measure := func(warmup units.Bytes) scenario.Measurement {
		s := withStranger(t, strangersFile)
		s.Warmup = warmup
		run, err := s.NewRun()
		require.NoError(t, err)
		m, err := run.Measure(t.Context())
		require.NoError(t, err)
		return m
	}
	whole, late := measure(0), measure(10*units.MiB)
	assert.InDelta(t, 0.5, float64(late.GCCPU/whole.GCCPU), 0.1, "half of a steady run is warm-up")
	for i, figure := range late.Figures {
		if !figure.AfterWarmup && figure.Name != "warmup_bytes" {
			assert.Equal(t, whole.Figures[i], figure)
		}
	}
	cost, _ := late.Figure("gc_cpu_ms")
	assert.Equal(t, float64(late.GCCPU), cost.Value)
	squeezes, _ := late.Figure("pauses_squeeze")
	assert.Equal(t, float64(late.Pauses[stranger.Squeeze]), squeezes.Value)
	_, measured := late.Figure("floating_garbage_mean_bytes")
	assert.False(t, measured, "there was no census")
}

func TestABuiltInRecordingCanBeOpened(t *testing.T) {
	recording, err := builtin(t, "h2").Trace()
	require.NoError(t, err)
	got, err := recording.Digest()
	require.NoError(t, err)
	assert.NotEmpty(t, got)
	_, err = builtin(t, "demo").Trace()
	assert.ErrorContains(t, err, "not a trace")
}

func addSelector(t *testing.T, s *scenario.Scenario, name string, selector collectionset.Selector) {
	t.Helper()
	policy := collector.NamePolicy(name, func() collectionset.Selector { return selector })
	require.NoError(t, s.AddPolicy("balanced.selector", policy))
}
