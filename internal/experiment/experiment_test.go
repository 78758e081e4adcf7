package experiment

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// smallScenario keeps about 400k alive, some of it dying in middle age, and runs in a few milliseconds.
const smallScenario = `
heap: {size: 2m, region_size: 4k}
workload:
  phases:
    - name: main
      allocate: 6m
      populations:
        - {share: 80, size: 256, lifetime: {exponential: {mean: 8k}}}
        - {share: 20, size: 256, lifetime: {exponential: {mean: 2m}}}
`

func small(t testing.TB) scenario.Scenario {
	t.Helper()
	s, err := scenario.Read("small.yaml", strings.NewReader(smallScenario))
	require.NoError(t, err)
	return s
}

func design(t testing.TB, base scenario.Scenario, seeds int, vary ...string) Design {
	t.Helper()
	axes, err := ParseAxes(vary, 0)
	require.NoError(t, err)
	return Design{Programs: []scenario.Scenario{base}, Axes: axes, Seeds: seeds}
}

func prepared(t testing.TB, d Design) *Experiment {
	t.Helper()
	e, err := New(t.Context(), d)
	require.NoError(t, err)
	require.NoError(t, e.Prepare(t.Context(), Search{Jobs: 2}, func(Yardstick) {}))
	return e
}

func TestRunsAreInAFixedOrder(t *testing.T) {
	e := prepared(t, design(t, small(t), 0, "workers=1,2", "seed=7,3", "collector=g1,balanced"))
	var got []string
	for run := 1; run <= e.runs(); run++ {
		s, err := e.scenario(run)
		require.NoError(t, err)
		got = append(got, fmt.Sprint(s.Workers, s.Collector[:1], s.Seed))
	}
	assert.Equal(t, []string{"1g7", "1g3", "1b7", "1b3", "2g7", "2g3", "2b7", "2b3"}, got)
}

func TestABadDesignIsRefusedBeforeAnyRun(t *testing.T) {
	for want, d := range map[string]Design{
		"heap.size":                           design(t, small(t), 0, "heap.sise=1m"),
		"--vary workers=many":                 design(t, small(t), 0, "workers=1,many"),
		"listed twice":                        design(t, small(t), 0, "workers=1..3,2"),
		"names workers twice":                 design(t, small(t), 0, "workers=1", "workers=2"),
		"both choose the seeds":               design(t, small(t), 2, "seed=1,2"),
		"heap.size=1m, balanced.eden_size=2m": design(t, small(t), 0, "heap.size=8m,1m", "balanced.eden_size=2m"),
		"no selector":                         design(t, small(t), 0, "heap.size=2x", "balanced.selector=oracle,orcale"),
		"must be above 0":                     design(t, small(t), 0, "heap.size=0x"),
		"limit of 1000000":                    design(t, small(t), 1001, "workers=1..1000"),
	} {
		_, err := New(t.Context(), d)
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryValueIsTriedBeforeEveryCombination(t *testing.T) {
	e := prepared(t, design(t, small(t), 0, "heap.size=2m,3m,4m", "workers=1,2"))
	assert.Equal(t, []int{0, 1, 2, 4, 3, 5}, e.checkingOrder())
}

func TestMultiplesShareOneBaselineForEachWorkload(t *testing.T) {
	const length = "workload.phases.main.allocate"
	e := prepared(t, design(t, small(t), 0, length+"=1m,3m", "collector=balanced,g1", "heap.size=1x,1.5x"))
	for i, allocate := range []string{"1m", "3m"} {
		base := small(t)
		require.NoError(t, base.Set(length, allocate))
		least, err := Search{}.MinHeap(t.Context(), base)
		require.NoError(t, err)
		for j, want := range []units.Bytes{least.Size, least.Size * 3 / 2, least.Size, least.Size * 3 / 2} {
			s, err := e.scenario(4*i + j + 1)
			require.NoError(t, err)
			assert.Equal(t, want, s.Heap.Size)
		}
	}
}

func TestAKeyThatNoRunUsesIsWarnedOf(t *testing.T) {
	named := small(t)
	require.NoError(t, named.Set("collector", "balanced"))
	idle := prepared(t, design(t, named, 0, "g1.ihop_percent=30,60", "workers=1,2", "jvm_flags=-Xgcthreads2"))
	assert.Equal(t, []string{
		"--vary g1.ihop_percent has no effect: it is a setting of g1, and the runs use balanced; add --collector g1",
	}, idle.Warnings())
	assert.Empty(t, prepared(t, design(t, small(t), 0, "g1.ihop_percent=30,60", "collector=balanced,g1")).Warnings())
}

func TestAVariedKeyChoosesItsCollectorIfNobodyHas(t *testing.T) {
	for want, vary := range map[scenario.Collector][]string{
		"g1":       {"g1.ihop_percent=30,60", "workers=1,2"},
		"balanced": {"g1.ihop_percent=30,60", "balanced.max_age=3,4"},
		"serial":   {"g1.ihop_percent=30,60", "jvm_flags=-XX:+UseSerialGC,-XX:+UseG1GC"},
	} {
		e := prepared(t, design(t, small(t), 0, vary...))
		s, err := e.scenario(1)
		require.NoError(t, err)
		assert.Equal(t, want, s.Collector)
		assert.Equal(t, want == "g1", e.ImpliedCollector() != "")
	}
}

func addSelector(t *testing.T, s *scenario.Scenario, name string, selector collectionset.Selector) {
	t.Helper()
	policy := collector.NamePolicy(name, func() collectionset.Selector { return selector })
	require.NoError(t, s.AddPolicy("balanced.selector", policy))
}

func measure(t *testing.T, s scenario.Scenario) report.Summary {
	t.Helper()
	run, err := s.NewRun()
	require.NoError(t, err)
	measured, err := run.Measure(t.Context())
	require.NoError(t, err)
	return measured.Report
}
