package simtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/simtest"
)

func requireReached(t *testing.T, coverage simtest.Coverage, keys ...string) {
	t.Helper()
	t.Log(coverage)
	for _, key := range keys {
		assert.Positive(t, coverage[key], "no case reached %s", key)
	}
}

func TestBalancedKeepsEveryInvariant(t *testing.T) {
	t.Parallel()
	coverage := simtest.Check(t, simtest.Options{Settings: simtest.Settings(scenario.Balanced)})
	requireReached(t, coverage,
		"partial", "mark-increment", "global", "evacuation-failure", "no-evacuation", "out-of-memory",
		"overflow", "stable", "rebuild", "arraylet-release", "revival", "revival-in-marking", "heap-growth", "heap-shrinkage",
		"rate-of-return", "projected-survival", "core-sample", "defragmentation", "oldest-first", "random", "oracle")
}

func TestG1KeepsEveryInvariant(t *testing.T) {
	t.Parallel()
	coverage := simtest.Check(t, simtest.Options{Settings: simtest.Settings(scenario.G1)})
	requireReached(t, coverage,
		"young", "mixed", "remark", "cleanup", "full", "evacuation-failure", "out-of-memory",
		"eager-reclaim", "survivor-overflow", "undone-cycle", "revival", "revival-in-marking", "garbage-first", "retained")
}

// Programs must scale to a heap of real proportions, too.
func TestDefaultSettingsKeepEveryInvariant(t *testing.T) {
	t.Parallel()
	forG1 := scenario.Default()
	forG1.Collector = scenario.G1
	coverage := simtest.Check(t, simtest.Options{Settings: rapid.SampledFrom([]scenario.Scenario{scenario.Default(), forG1}), Cases: 8})
	requireReached(t, coverage, "partial", "rate-of-return", "young", "eager-reclaim")
}
