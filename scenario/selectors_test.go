package scenario_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// gcWorkOfSessions returns gc_cpu_ms for a server whose sessions die in middle age.
func gcWorkOfSessions(t *testing.T, selector string, settings map[string]string) float64 {
	s, err := scenario.Load("../examples/sessions.yaml")
	require.NoError(t, err)
	require.NoError(t, s.Set("balanced.selector", selector))
	for key, value := range settings {
		require.NoError(t, s.Set(key, value))
	}
	run, err := s.NewRun()
	require.NoError(t, err)
	m, err := run.Measure(t.Context())
	require.NoError(t, err)
	return float64(m.GCCPU)
}

func TestPaybackBeatsOpenJ9sSelectorsAndTheOracleBeatsAll(t *testing.T) {
	payback, oracle := gcWorkOfSessions(t, "payback", nil), gcWorkOfSessions(t, "oracle", nil)
	assert.LessOrEqual(t, oracle, payback)
	for _, selector := range []string{"nursery-only", "rate-of-return", "projected-survival", "oldest-first", "random"} {
		assert.Less(t, payback, gcWorkOfSessions(t, selector, nil), selector)
	}
}

func TestPaybackAndTheOracleDoNotLoseWhereChoosingDoesNotPay(t *testing.T) {
	for name, settings := range map[string]map[string]string{
		"a roomy heap": {"heap.size": "12m"},
		"dear copying": {"cost.object_ns": "20000"},
	} {
		nothing := gcWorkOfSessions(t, "nursery-only", settings)
		assert.Greater(t, gcWorkOfSessions(t, "random", settings), 1.02*nothing, name)
		assert.LessOrEqual(t, gcWorkOfSessions(t, "payback", settings), 1.01*nothing, name)
		assert.LessOrEqual(t, gcWorkOfSessions(t, "oracle", settings), nothing, name)
	}
}
