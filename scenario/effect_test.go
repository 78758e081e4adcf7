package scenario_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// situations are sources, with changes, that between them reach every rule of a collector.
var situations = map[scenario.Collector][]string{
	"balanced": {
		"h2 heap.size=64m heap.region_size=128k",
		"h2 heap.size=256m heap.initial_size=8m balanced.adaptive_eden=true",
		"h2 heap.size=256m heap.initial_size=8m balanced.adaptive_eden=true cost.allocation_rate=32m",
		"popular balanced.remembered_set.limit=0", "humongous",
		"h2 heap.size=34m",
		"h2 heap.size=31m cost.mark_rate=1m",
	},
	"g1": {
		"h2 heap.size=64m",
		"h2 heap.size=1g heap.initial_size=8m g1.pause_target_ms=10",
		"h2 heap.size=1g heap.initial_size=512m g1.min_heap_size=8m final_gc=true",
		"h2 heap.size=256m heap.initial_size=64m g1.gc_time_ratio=1",
		"humongous", "nepotism", "no-room",
		"../testdata/services/cache/lifetimes.csv.gz g1.pretenuring_policy=sites g1.sites.match=ObjectNode " +
			"heap.size=1g",
		"h2 heap.size=40m jdk=25",
		"h2 heap.size=34m jdk=25 cost.mark_rate=1m g1.gc_time_limit_percent=10 g1.heap_free_limit_percent=20",
	},
}

// trialValues are tried on every key. Those that a key refuses are passed over.
var trialValues = strings.Fields("true false 1 100 0 2 10 65 1000 64k 4m 64m")

// outcomeOf returns all that a run did, or false if its settings are refused.
func outcomeOf(t *testing.T, s scenario.Scenario) (string, bool) {
	run, err := s.NewRun()
	if err != nil {
		return "", false
	}
	var story strings.Builder
	run.Simulator.Observe(func(p *sim.Pause) error {
		fmt.Fprintln(&story, p.Kind, p.Clock, p.Work, p.CommittedAfter)
		return nil
	}, 0)
	summary, _ := run.Execute(t.Context()) // running out of memory is an outcome too
	return fmt.Sprint(story.String(), summary, run.Warnings()), true
}

func situation(t *testing.T, collector scenario.Collector, words string) scenario.Scenario {
	fields := strings.Fields(words)
	s, err := scenario.Load(fields[0])
	require.NoError(t, err)
	s.Collector = collector
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		require.NoError(t, s.Set(key, value))
	}
	return s
}

// isTried leaves out policies of which only one is built in, and a limit that only a
// contrived heap reaches. Package g1 tests those.
func isTried(key string) bool {
	return len(scenario.Default().Choices(key)) != 1 && key != "g1.eager_reclaim_limit"
}

// A key that the code no longer reads would still be accepted, documented and swept.
func TestEverySettingChangesSomeRun(t *testing.T) {
	long.Only(t)
	for collector, list := range situations {
		t.Run(string(collector), func(t *testing.T) {
			t.Parallel()
			idle := map[string]bool{}
			for _, setting := range scenario.Default().Settings() {
				if scenario.Default().CollectorOf(setting.Key) == collector && isTried(setting.Key) {
					idle[setting.Key] = true
				}
			}
			require.NotEmpty(t, idle)
			for _, words := range list {
				s := situation(t, collector, words)
				before, ok := outcomeOf(t, s)
				require.True(t, ok, words)
				for key := range idle {
					if changes(t, s, key, before) {
						delete(idle, key)
					}
				}
			}
			assert.Empty(t, idle, "no value of these keys changed a run")
		})
	}
}

func changes(t *testing.T, s scenario.Scenario, key, before string) bool {
	for _, value := range append(s.Choices(key), trialValues...) {
		changed := s
		if changed.Set(key, value) != nil {
			continue
		}
		if after, ok := outcomeOf(t, changed); ok && after != before {
			return true
		}
	}
	return false
}
