package calibration

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
)

// knownZGC takes its threads, its processors, its workers and its allocation rate.
const knownZGC = `
jvm_flags: -XX:+UseZGC -Xms256m -Xmx256m -XX:ActiveProcessorCount=%[2]d -XX:ConcGCThreads=%[3]d
cost:
  {allocation_rate: %[4]dm, mark_rate: 150m, copy_rate: 300m, mark_roots_ms: 30, weak_roots_ms: 20, pause_ms: 0.05,
   mark_object_ns: 0, object_ns: 0, startup_ms: 0}
workload:
  threads: %[1]d
  phases:
    - {allocate: 1g, populations: [{share: 95, size: 8k, lifetime: 0}, {share: 5, size: 8k, lifetime: 100m}]}
    - {allocate: 2g, populations: [{share: 85, size: 8k, lifetime: 0}, {share: 15, size: 8k, lifetime: 200m}]}
`

func TestZGCsCostsAreFoundAgainHoweverTheProcessorsWereShared(t *testing.T) {
	for name, machine := range map[string][]any{
		"a processor to spare": {1, 2, 1, 100}, "several workers": {1, 8, 3, 400},
		"crowded, with stalls": {4, 2, 1, 900},
	} {
		s, err := scenario.Read("known.yaml", strings.NewReader(fmt.Sprintf(knownZGC, machine...)))
		require.NoError(t, err)
		run, err := s.NewRun()
		require.NoError(t, err)
		var text bytes.Buffer
		writer := report.NewXlog(&text, run.Simulator, run.ReportOptions(), run.Simulator.Config())
		run.Simulator.Observe(writer.Observe, 0)
		summary, err := run.Execute(t.Context())
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		require.Equal(t, machine[0] == 4, summary.AllocationStalls > 20, name)

		c, err := For(t.Context(), s, parse(t, &text))
		require.NoError(t, err)
		want, got := s.Cost, c.Cost
		assert.InEpsilon(t, float64(want.AllocationRate), float64(got.AllocationRate), 0.05, name)
		assert.InEpsilon(t, float64(want.MarkRate), float64(got.MarkRate), 0.1, name)
		assert.InEpsilon(t, float64(want.CopyRate), float64(got.CopyRate), 0.1, name)
		assert.InEpsilon(t, float64(want.MarkRoots), float64(got.MarkRoots), 0.2, name)
		assert.InEpsilon(t, float64(want.WeakRoots), float64(got.WeakRoots), 0.2, name)
		assert.InDelta(t, float64(want.Pause), float64(got.Pause), 0.001, name)
		assert.Less(t, got.JitterPercent, 10.0, name)
	}
}

func TestALogOfZGCWithoutTimeStampsStillPricesItsPhases(t *testing.T) {
	costs := func(name string) Calibration {
		log, err := logfile.Open("../gclog/testdata/zgc/" + name + ".log.gz")
		require.NoError(t, err)
		c, err := For(t.Context(), scenario.Default(), log)
		require.NoError(t, err)
		return c
	}
	timed, untimed := costs("default"), costs("none")
	assert.Empty(t, timed.Warnings)
	assert.Equal(t, []string{untimedWarning}, untimed.Warnings)
	assert.InEpsilon(t, float64(timed.Cost.CopyRate), float64(untimed.Cost.CopyRate), 0.5)
}

func TestALogOfZGCWithAnEdenLargerThanItsHeapIsRefused(t *testing.T) {
	file, err := textio.Open("../gclog/testdata/zgc/default.log.gz")
	require.NoError(t, err)
	text, err := file.ReadAll(1 << 24)
	require.NoError(t, errors.Join(err, file.Close()))
	damaged := regexp.MustCompile(`y: Eden +`).ReplaceAll(text, []byte("y: Eden 9999"))
	_, err = For(t.Context(), scenario.Default(), parse(t, bytes.NewReader(damaged)))
	assert.ErrorContains(t, err, "the log is damaged")
}
