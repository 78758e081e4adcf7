package scenario_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/semispace"
	"github.com/regionsim/regionsim/sim/zgc"
	"github.com/regionsim/regionsim/units"
)

// withSlowCollector returns a scenario that can name a collector with default costs of its own.
func withSlowCollector(t *testing.T) scenario.Scenario {
	slow := collector.Define("slow", func() struct{} { return struct{}{} },
		func(sim.Config, struct{}) (*sim.Simulator, error) { return nil, nil })
	slow.Kinds = semispace.Definition().Kinds
	slow.Costs = func(c *sim.CostModel) { c.Pause, c.CardNanos, c.ObjectNanos = 7, 8, 9 }
	s := read(t, tinyWork)
	require.NoError(t, s.AddCollector(slow))
	return s
}

func TestACollectorsDefaultCostsGiveWayToTheUsers(t *testing.T) {
	s, shared := withSlowCollector(t), sim.DefaultConfig().Cost
	require.NoError(t, s.Set("cost.card_ns", get(t, s, "cost.card_ns")))
	s.Cost.ObjectNanos = 1
	require.NoError(t, s.Set("collector", "slow"))
	assert.Equal(t, []float64{7, shared.CardNanos, 1},
		[]float64{float64(s.Cost.Pause), s.Cost.CardNanos, s.Cost.ObjectNanos})

	text, err := s.YAML()
	require.NoError(t, err)
	assert.NotContains(t, string(text), "pause_ms", "the file would keep it under another collector")

	require.NoError(t, s.Set("collector", "balanced"))
	assert.Equal(t, shared.Pause, s.Cost.Pause)
}

func TestCalibratedCostsStayWholeUnderAnotherCollector(t *testing.T) {
	s := withSlowCollector(t)
	s.Cost.Calibrated = true
	calibrated := s.Cost
	require.NoError(t, s.Set("collector", "slow"))
	assert.Equal(t, calibrated, s.Cost)
}

func TestASummarySaysWhereItsTimesComeFrom(t *testing.T) {
	for settings, want := range map[string]report.CostSource{
		"": report.DefaultCosts,
		"jvm_flags: -XX:+UseSerialGC -XX:+AlwaysPreTouch":   report.DefaultCosts,
		"jvm_flags: -Xgcpolicy:balanced":                    report.DefaultCosts,
		"jvm_flags: -Xgcpolicy:balanced\ncost.object_ns: 1": report.CustomCosts,
		"cost.calibrated: true":                             report.CalibratedCosts,
	} {
		run, err := read(t, tinyWork+settings+"\n").NewRun()
		require.NoError(t, err)
		assert.Equal(t, want, run.ReportOptions().Costs, settings)
	}
}

// Both heaps hold 8 MiB.
func TestManyObjectsCostMoreThanFewArrays(t *testing.T) {
	pause := func(settings, objects string) units.Millis {
		script := "[allocate: {name: a, " + objects + "}, collect: global]"
		run, err := read(t, settings+"\nworkload: {script: "+script+"}").NewRun()
		require.NoError(t, err)
		summary, err := run.Execute(t.Context())
		require.NoError(t, err)
		return summary.TotalPause
	}
	for _, settings := range []string{
		"collector: balanced", "collector: mark-sweep", "collector: g1", "collector: parallel",
		"jvm_flags: -Xgcpolicy:balanced -Xms256m -Xmx256m",
	} {
		settings += "\ncost.touch_rate: 0"
		objects, arrays := pause(settings, "count: 262144, size: 32"), pause(settings, "count: 32, size: 256k")
		assert.Greater(t, objects, 3*arrays, settings)
	}
}

func TestOnlyThePaceCarriesOverToAnotherKindOfCollector(t *testing.T) {
	s := read(t, "collector: g1\ncost: {calibrated: true, allocation_rate: 5m, pause_ms: 3, mark_roots_ms: 9}\n"+tinyWork)
	require.NoError(t, s.Set("cost.object_ns", "7"))
	calibrated := s.Cost

	want := sim.DefaultConfig().Cost
	zgc.Costs(&want)
	want.Calibrated, want.CalibratedFor = true, "zgc"
	want.AllocationRate, want.MarkRoots, want.ObjectNanos = 5*units.MiB, 9, 7
	require.NoError(t, s.Set("collector", "zgc"))
	assert.Equal(t, want, s.Costs())

	text, err := s.YAML()
	require.NoError(t, err)
	assert.Equal(t, want.Pause, read(t, string(text)).Costs().Pause, "the file still says whose costs it has")

	require.NoError(t, s.Set("collector", "parallel"))
	assert.Equal(t, calibrated, s.Costs())
}

func TestCostsAreCalibratedForACollectorThatExists(t *testing.T) {
	_, err := read(t, "cost: {calibrated: true, calibrated_for: zcg}\n"+tinyWork).NewRun()
	assert.ErrorContains(t, err, `"zcg" is not known`)
}
