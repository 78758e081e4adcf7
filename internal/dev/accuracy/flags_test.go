package accuracy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// The real figures are those of H2 on OpenJDK 17, and on 25 for compact headers.
func TestH2FollowsTheObjectLayout(t *testing.T) {
	t.Parallel()
	const fixed = "-XX:+UseG1GC -Xms256m -Xmx256m -Xmn32m "
	usual, _ := replay(t, load(t, "h2"), tsv.Row{"flags": fixed})
	for flags, measured := range map[string]struct {
		pauses    int
		allocated float64
	}{
		fixed + "-XX:-UseCompressedOops":       {65, 1.268},
		fixed + "-XX:+UseCompactObjectHeaders": {49, 0.954},
		"-XX:+UseG1GC -Xms40g -Xmx40g":         {0, 1.268},
	} {
		summary, warnings := replay(t, load(t, "h2"), tsv.Row{"flags": flags})
		assert.Empty(t, warnings)
		assert.InDelta(t, measured.pauses, summary.Pauses[sim.Young], 1, flags)
		assert.InDelta(t, measured.allocated, float64(summary.BytesAllocated)/float64(usual.BytesAllocated), 0.01, flags)
	}
}

func read(t *testing.T, text string) scenario.Scenario {
	s, err := scenario.Read("case", strings.NewReader(text))
	require.NoError(t, err)
	return s
}

// OpenJDK 17 ran out after 1,995 arrays, and completed without class sharing.
func TestClassSharingTakesTwoRegions(t *testing.T) {
	const program = "{workload: {script: [allocate: {name: held, size: 100016, count: 2200}]}, " +
		"jvm_flags: -XX:+UseG1GC -Xms256m -Xmx256m -XX:G1HeapRegionSize=32m"
	shared := measure(t, read(t, program+"}"))
	assert.Equal(t, sim.OutOfMemory, shared.Outcome)
	assert.InEpsilon(t, 1995, shared.Allocations, 0.01)
	assert.Equal(t, sim.OK, measure(t, read(t, program+" -Xshare:off}")).Outcome)
}

// OpenJDK 17 made 12 young pauses and no full one.
func TestDisableExplicitGC(t *testing.T) {
	s := read(t, `workload: {phases: [{populations: [{count: 51200, size: 1k, lifetime: immortal}]},
  {allocate: 100m, repeat: 10, collect: global, populations: [{size: 1k, lifetime: 0}]}]}`)
	summary, _ := replay(t, s, tsv.Row{"flags": "-XX:+UseG1GC -Xms256m -Xmx256m -XX:+DisableExplicitGC"})
	assert.InDelta(t, 12, summary.Pauses[sim.Young], 1)
	assert.Zero(t, summary.Pauses[sim.Full])
}

// OpenJDK 17 logs "Using 3 workers of 23" in every pause.
func TestASmallHeapUsesFewOfManyWorkers(t *testing.T) {
	s := load(t, "h2")
	require.NoError(t, s.ApplyJVMFlags("-XX:+UseG1GC -Xms128m -Xmx128m -Xmn32m -XX:ActiveProcessorCount=32"))
	run, err := s.NewRun()
	require.NoError(t, err)
	used := map[int]bool{}
	run.Simulator.Observe(func(p *sim.Pause) error { used[p.Workers] = true; return nil }, 0)
	_, err = run.Execute(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 23, run.Simulator.Config().Workers)
	assert.Equal(t, map[int]bool{3: true}, used)
}
