package scenario_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// wasteful copies every candidate in every pause, but for its way 1. It notes the ways that it takes.
type wasteful struct {
	way   int
	taken *[]int
}

func (w *wasteful) Ways() int    { return 3 }
func (w *wasteful) Take(way int) { w.way, *w.taken = way, append(*w.taken, way) }

func (w *wasteful) Select(view collectionset.View) []collectionset.Choice {
	if w.way == 1 {
		return nil
	}
	view.Budget = len(view.Candidates)
	return collectionset.OldestFirst{}.Select(view)
}

func wastefulRun(t *testing.T, s scenario.Scenario) (run *scenario.Run, taken *[]int) {
	taken = new([]int)
	policy := collector.NamePolicy("wasteful", func() collectionset.Selector { return &wasteful{taken: taken} })
	require.NoError(t, s.AddPolicy("balanced.selector", policy))
	require.NoError(t, s.Set("balanced.selector", "wasteful"))
	run, err := s.NewRun()
	require.NoError(t, err)
	return run, taken
}

func lasting(t *testing.T) scenario.Scenario {
	rows := "birth,death,size,count\n0,,64,1000\n"
	for birth := 64_000; birth < 3_200_000; birth += 64_000 {
		rows += fmt.Sprintf("%d,%d,64,1000\n", birth, birth+64_000)
	}
	s, err := scenario.Read("lasting.csv", strings.NewReader(rows))
	require.NoError(t, err)
	require.NoError(t, s.Set("heap.size", "1m"))
	require.NoError(t, s.Set("heap.region_size", "8k"))
	return s
}

func TestAPolicyWithHindsightTakesItsCheapestWayAndIsObservedOnce(t *testing.T) {
	run, taken := wastefulRun(t, lasting(t))
	observed := 0
	run.Simulator.Observe(func(*sim.Pause) error { observed++; return nil }, 0)
	require.Empty(t, *taken, "to make a run ready costs no rehearsal")
	m, err := run.Measure(t.Context())
	require.NoError(t, err)
	require.Equal(t, []int{0, 1, 2, 1}, *taken)
	require.Equal(t, m.Report.PauseCount, observed)
	require.True(t, m.Clairvoyant)
	require.Equal(t, 1.0, run.Progress())
}

func TestRehearsalsEndWithTheContext(t *testing.T) {
	run, _ := wastefulRun(t, lasting(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	summary, _ := run.Execute(ctx)
	require.Equal(t, sim.Interrupted, summary.Outcome)
}

func TestATraceFromAPipeIsPlayedWithoutRehearsal(t *testing.T) {
	run, taken := wastefulRun(t, scenario.Catalog{}.ReadTrace("pipe", strings.NewReader("a T1 O1 S32 N0\n+ T1 O1\n")))
	summary, err := run.Execute(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 1, summary.Allocations)
	require.Empty(t, *taken)
	require.Contains(t, strings.Join(run.Warnings(), "\n"), "could not rehearse the run, and so is no bound")
}
