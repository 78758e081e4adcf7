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

// rarePaths is what a collector's cases must reach, besides what its definition promises.
var rarePaths = map[string][]string{
	"balanced": {
		"evacuation-failure", "no-evacuation", "overflow", "stable", "rebuild",
		"arraylet-release", "revival-in-marking",
		"rate-of-return", "projected-survival", "core-sample", "defragmentation", "oldest-first", "random", "oracle",
		"payback",
	},
	"g1": {
		"evacuation-failure", "eager-reclaim", "survivor-overflow", "undone-cycle",
		"revival-in-marking", "garbage-first", "retained", "cancelled-phase",
	},
	"zgc":      {"stall", "in-place", "promotion-in-place", "revival", "warmup", "allocation-rate", "high-usage", "timer"},
	"serial":   {"evacuation-failure", "survivor-overflow", "revival"},
	"parallel": {"evacuation-failure", "survivor-overflow", "revival"},
}

func TestEveryCollectorKeepsEveryInvariant(t *testing.T) {
	t.Parallel()
	for _, d := range scenario.Default().Collectors() {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			wanted := append([]string{"out-of-memory"}, rarePaths[d.Name]...)
			for _, kind := range d.Kinds {
				wanted = append(wanted, string(kind.Name))
			}
			if d.Resizes {
				wanted = append(wanted, "heap-growth", "heap-shrinkage")
			}
			// A collector with more settings has more corners.
			options := simtest.Options{
				Settings: simtest.Settings(scenario.Collector(d.Name)), Cases: 20 + 2*len(d.Settings),
			}
			requireReached(t, simtest.Check(t, options), wanted...)
		})
	}
}

// Programs must scale to a heap of real proportions, too.
func TestDefaultSettingsKeepEveryInvariant(t *testing.T) {
	t.Parallel()
	forG1 := scenario.Default()
	forG1.Collector = scenario.G1
	coverage := simtest.Check(t, simtest.Options{
		Settings: rapid.SampledFrom([]scenario.Scenario{scenario.Default(), forG1}), Cases: 8,
	})
	requireReached(t, coverage, "partial", "rate-of-return", "young", "eager-reclaim")
}
