package verbosegc_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/verbosegc"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const program = `
version: 1
collector: balanced
seed: %d
workers: %d
final_gc: %t
heap: {size: %dk, initial_size: %dk, region_size: 16k, survivor_alignment: %d}
workload:
  phases:
    - allocate: 12m
      populations:
        - {share: 70, size: 200, lifetime: 0}
        - {count: 1, size: 200, lifetime: 0%s}
        - {share: %d, size: 40k, lifetime: {exponential: {mean: 1m}}}
        - {share: %d, size: 200, lifetime: {exponential: {mean: %dk}}}
`

// written is one run and its log.
type written struct {
	log     []byte
	summary sim.Summary
	// collectedAt is the allocation clock at the last collection, and grew says that the heap did.
	collectedAt units.Bytes
	// peak leaves out growth after the last pause, which no log shows.
	peak units.Bytes
	grew bool
}

func write(t *testing.T, yaml string) written {
	s, err := scenario.Read("case.yaml", strings.NewReader(yaml))
	require.NoError(t, err, yaml)
	run, err := s.NewRun()
	require.NoError(t, err, yaml)
	var w written
	var text bytes.Buffer
	writer := verbosegc.New(&text, run.Simulator, run.ReportOptions())
	run.Simulator.Observe(writer.Observe, verbosegc.Detail)
	run.Simulator.Observe(func(p *sim.Pause) error {
		if p.Kind != sim.MarkIncrement {
			w.collectedAt = p.Clock
		}
		w.peak = max(w.peak, p.CommittedBefore, p.CommittedAfter)
		w.grew = w.grew || p.CommittedAfter > p.CommittedBefore
		return nil
	}, 0)
	w.summary, err = run.Execute(t.Context())
	require.NoError(t, err, yaml)
	require.NoError(t, writer.Close())
	w.log = text.Bytes()
	return w
}

var cases = rapid.Custom(func(t *rapid.T) string {
	between := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "") }
	return fmt.Sprintf(program, between(1, 99), between(1, 4), between(0, 1) == 1, 512*between(2, 6), 256*between(0, 2),
		64*between(0, 1), []string{"", ", list: {length: 5}"}[between(0, 1)], between(1, 9), 10*between(1, 9),
		1500*between(1, 8))
})

func TestALogReadsBackToItsRun(t *testing.T) {
	reached := map[string]bool{}
	for seed := range 40 { // fixed, so that what the cases reach can be asserted
		yaml := cases.Example(seed)
		w := write(t, yaml)
		if seed%8 == 0 {
			require.Equal(t, w.log, write(t, yaml).log, yaml)
		}
		var document node
		require.NoError(t, xml.Unmarshal(w.log, &document), yaml)
		require.NoError(t, document.check(), yaml)

		file, err := textio.NewReader("gc.xml", bytes.NewReader(w.log))
		require.NoError(t, err)
		log, err := logfile.Read(file)
		require.NoError(t, err, yaml)
		got, want := log.Summary(), w.summary
		require.Empty(t, log.Warnings, yaml)
		require.Equal(t, want.Pauses, got.Pauses, yaml)
		require.Equal(t, []int{want.ConcurrentCycles, want.EvacuationFailures},
			[]int{got.ConcurrentCycles, *got.EvacuationFailures}, yaml)
		require.Equal(t, []units.Bytes{want.SurvivorBytes, w.collectedAt}, []units.Bytes{*got.Survived, *got.Allocated},
			yaml)
		require.InDelta(t, float64(want.TotalPause), float64(got.Total), 0.001, yaml)
		require.Equal(t, want.Outcome == sim.OutOfMemory, got.Unsatisfied == 1, yaml)
		require.Equal(t, w.peak, got.PeakCommitted, yaml)
		if want.Outcome == sim.OK {
			require.InEpsilon(t, float64(sim.DefaultConfig().Cost.AllocationRate), float64(got.AllocationRate), 0.01,
				yaml)
		}

		for name, did := range map[string]bool{
			"an abort": want.EvacuationFailures > 0, "a global mark phase": want.ConcurrentCycles > 0,
			"a failed allocation that was satisfied": bytes.Contains(w.log, []byte(`success="true"`)),
			"a phase that a global collection ended": bytes.Contains(w.log, []byte("<cycle-continue")),
			"out-of-memory":                          want.Outcome == sim.OutOfMemory,
		} {
			reached[name] = reached[name] || did
		}
	}
	for name, did := range reached {
		assert.True(t, did, "no case had %s", name)
	}
}
