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
	assert.Equal(t, []float64{7, shared.CardNanos, 1}, []float64{float64(s.Cost.Pause), s.Cost.CardNanos, s.Cost.ObjectNanos})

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
	for want, change := range map[report.CostSource]func(*scenario.Scenario) error{
		report.DefaultCosts:    func(s *scenario.Scenario) error { return s.ApplyJVMFlags("-XX:+UseSerialGC -XX:+AlwaysPreTouch") },
		report.CustomCosts:     func(s *scenario.Scenario) error { return s.Set("cost.card_ns", "1") },
		report.CalibratedCosts: func(s *scenario.Scenario) error { return s.Set("cost.calibrated", "true") },
	} {
		s := read(t, tinyWork)
		require.NoError(t, change(&s))
		run, err := s.NewRun()
		require.NoError(t, err)
		assert.Equal(t, want, run.ReportOptions().Costs)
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
