package tune

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

func TestGoalsAreReadInTheirFiguresUnits(t *testing.T) {
	for text, want := range map[string]Goal{
		"gc_percent<=5":          {"gc_percent", false, 5},
		"GC_percent <= 2.5%":     {"gc_percent", false, 2.5},
		"pause_p99_ms<=50ms":     {"pause_p99_ms", false, 50},
		"heap_bytes<=512m":       {"heap_bytes", false, 512 << 20},
		"mmu_100ms>=0.5":         {"mmu_100ms", true, 0.5},
		"evacuation_failures<=0": {"evacuation_failures", false, 0},
	} {
		goal, err := ParseGoal(text, scenario.Catalog{})
		require.NoError(t, err, text)
		assert.Equal(t, want, goal, text)
		again, err := ParseGoal(goal.String(), scenario.Catalog{})
		require.NoError(t, err, text)
		assert.Equal(t, goal, again)
	}
}

func TestBadGoalsAreRefusedWithTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"gc_percent":        "put the goal in quotes",
		"gc_percent<5":      "write FIGURE<=VALUE",
		"gc_percent=5":      "write FIGURE<=VALUE",
		"gc_percent<=>=5":   "write FIGURE<=VALUE",
		"gc_precent<=5":     "did you mean gc_percent?",
		"gc_percent<=NaN":   "a percentage",
		"gc_percent<=-1":    "a percentage",
		"pause_max_ms<=1s":  "milliseconds",
		"pause_max_ms<=inf": "milliseconds",
		"heap_bytes<=big":   "a size",
	} {
		_, err := ParseGoal(text, scenario.Catalog{})
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAMissIsAShareOfTheLimit(t *testing.T) {
	assert.InDelta(t, 0.2, Goal{Limit: 5}.miss(6), 1e-9)
	assert.Zero(t, Goal{Limit: 5}.miss(5))
	assert.InDelta(t, 0.5, Goal{AtLeast: true, Limit: 0.8}.miss(0.4), 1e-9)
	assert.Zero(t, Goal{AtLeast: true, Limit: 0.8}.miss(0.9))
	assert.InDelta(t, 3, Goal{}.miss(3), 1e-9)
}
