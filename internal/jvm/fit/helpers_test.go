package fit

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/internal/observe/verbosegc"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

func parse(t *testing.T, text io.Reader) *gclog.Log {
	file, err := textio.NewReader("gc.log", text)
	require.NoError(t, err)
	log, err := logfile.Read(file)
	require.NoError(t, err)
	return log
}

func open(t *testing.T, path string) *gclog.Log {
	log, err := logfile.Open(path)
	require.NoError(t, err)
	return log
}

// simulatedLog runs a scenario whose truth is known, and returns its log as read back.
func simulatedLog(t *testing.T, yaml string) (*gclog.Log, scenario.Measurement) {
	s, err := scenario.Read("known.yaml", strings.NewReader(yaml))
	require.NoError(t, err)
	run, err := s.NewRun()
	require.NoError(t, err)
	var text bytes.Buffer
	var writer report.PauseWriter
	if s.Definition().JVM.HotSpot() {
		writer = report.NewXlog(&text, run.Simulator, run.ReportOptions(), run.Simulator.Config())
	} else {
		writer = verbosegc.New(&text, run.Simulator, run.ReportOptions())
	}
	run.Simulator.Observe(writer.Observe, 0)
	measured, err := run.Measure(t.Context())
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return parse(t, &text), measured
}

func fitOf(t *testing.T, log *gclog.Log) (*Fit, scenario.Scenario) {
	fit, err := Scenario(t.Context(), log, func(float64) {})
	require.NoError(t, err)
	s, err := read(fit.YAML)
	require.NoError(t, err)
	return fit, s
}

// runWith returns what the command run would give with the flags, and its warnings.
func runWith(t *testing.T, s scenario.Scenario, flags string) (scenario.Measurement, string) {
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	measured, err := run.Measure(t.Context())
	require.NoError(t, err)
	return measured, strings.Join(run.Warnings(), "\n")
}

func outcomeWith(t *testing.T, s scenario.Scenario, flags string) sim.Outcome {
	measured, _ := runWith(t, s, flags)
	return measured.Outcome
}

func warningsWith(t *testing.T, s scenario.Scenario, flags string) string {
	_, warnings := runWith(t, s, flags)
	return warnings
}

// rowOf returns the first row of the check whose title starts so.
func rowOf(t *testing.T, fit *Fit, title string) row {
	t.Helper()
	i := slices.IndexFunc(fit.rows, func(r row) bool { return strings.HasPrefix(strings.TrimSpace(r.title), title) })
	require.GreaterOrEqual(t, i, 0, "no row for %s", title)
	return fit.rows[i]
}

func assertRow(t *testing.T, fit *Fit, title string, tolerance float64) {
	t.Helper()
	r := rowOf(t, fit, title)
	assert.InDelta(t, r.logged, r.simulated, tolerance*r.logged, title)
}

func assertKeys(t *testing.T, s scenario.Scenario, want map[string]string) {
	t.Helper()
	for key, value := range want {
		got, err := s.Get(key)
		require.NoError(t, err)
		assert.Equal(t, value, got, key)
	}
}
