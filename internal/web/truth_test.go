package web

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// eachCollector returns a scenario under every collector.
func eachCollector(t *testing.T, name string, settings ...string) (scenarios []scenario.Scenario) {
	for _, collector := range scenario.Default().Choices("collector") {
		s := builtin(t, name)
		for pair := range slices.Chunk(append(settings, "collector", collector), 2) {
			require.NoError(t, s.Set(pair[0], pair[1]))
		}
		scenarios = append(scenarios, s)
	}
	return scenarios
}

func TestGarbageStaysGarbageUntilItsSpaceIsWonBack(t *testing.T) {
	lesson := builtin(t, "generations").Lesson
	found := map[scenario.Collector]units.Bytes{}
	for _, s := range eachCollector(t, "generations", lesson.Change.Key, "3m", "workload.phases.serve.allocate", "32m") {
		ready, err := s.NewRun()
		require.NoError(t, err)
		var f filler
		var last []sim.RegionState
		ready.Simulator.Observe(func(p *sim.Pause) error {
			shown, left := f.recount(p)
			found[s.Collector] += left
			for _, now := range [][]sim.RegionState{shown.Before, shown.After} {
				for id, earlier := range last {
					if later := now[id]; later.Serial == earlier.Serial && later.Used == earlier.Used {
						assert.LessOrEqual(t, wasteIn(later), wasteIn(earlier), "%s, pause %d", s.Collector, p.ID)
					}
				}
				last = now
			}
			var dead units.Bytes
			for _, r := range shown.After {
				dead += deadIn(r)
			}
			assert.Equal(t, dead, shown.FloatingGarbage, "the explanation and the map disagree under %s", s.Collector)
			return nil
		}, sim.Snapshots|sim.Census)
		_, err = ready.Execute(t.Context())
		require.NoError(t, err)
	}
	assert.Greater(t, found[scenario.G1], units.MiB)
	assert.Zero(t, found["semispace"])
}

func TestTheChartOfCopyingAddsUpToTheTotal(t *testing.T) {
	for _, s := range eachCollector(t, "no-room") {
		result := runOf(t, s)
		var charted units.Bytes
		for _, p := range result.Points {
			charted += p.Survived + p.Promoted + p.Compacted
		}
		copied := result.Totals[slices.IndexFunc(result.Totals, func(each total) bool { return each.Name == "copied_bytes" })]
		assert.InDelta(t, copied.Value, float64(charted), 0, s.Collector)
	}
}

func TestTheCopiedLineAddsUpToTheTotal(t *testing.T) {
	sizes := regexp.MustCompile(`([\d.]+) (B|KiB|MiB)( of that)?`)
	scale := map[string]float64{"B": 1, "KiB": 1 << 10, "MiB": 1 << 20}
	for _, s := range append(eachCollector(t, "no-room"), builtin(t, "alignment")) {
		ready, err := s.NewRun()
		require.NoError(t, err)
		measured, err := ready.Measure(t.Context())
		require.NoError(t, err)
		var text strings.Builder
		require.NoError(t, measured.Report.WriteText(&text))
		folded := regexp.MustCompile(`Copied .*(\n {4}.*)*`).FindString(text.String())
		line := strings.Join(strings.Fields(folded), " ")

		var sum float64
		for _, size := range sizes.FindAllStringSubmatch(line, -1) {
			number, err := strconv.ParseFloat(size[1], 64)
			require.NoError(t, err)
			if size[3] != "" {
				number = -number
			}
			sum += number * scale[size[2]]
		}
		copied := float64(measured.Report.CopiedBytes)
		assert.InDelta(t, copied, sum, copied/50, "%s: %s", s.Collector, line)
	}
}

func TestAChangeThatNoLongerFitsCostsOnlyItsButton(t *testing.T) {
	file, err := scenario.BuiltinFile("generations")
	require.NoError(t, err)
	renamed := strings.Replace(string(file), "name: request", "name: query", 1)
	s, err := scenario.Read("mine.yaml", strings.NewReader(renamed))
	require.NoError(t, err)
	lab, err := NewLab([]scenario.Scenario{s})
	require.NoError(t, err)
	result := ask(t, lab, "mine.yaml", nil).Run
	assert.Empty(t, result.Lesson.Key)
	assert.Contains(t, strings.Join(result.Notices, ""), "lesson.change")
}

func TestWarningsAreWordedForThePage(t *testing.T) {
	for warning, notice := range map[string]string{
		"it thrashes, or end it with overhead_limit.gc_percent=50": "It thrashes.",
		"this run is under g1; --collector picks another":          "This run is under g1.",
		"app.trace:3: a zombie; did you mean `O1`?":                "app.trace:3: a zombie; did you mean O1?",
		"these flags have no effect: -XX:Foo=1":                    "These flags have no effect: -XX:Foo=1.",
	} {
		assert.Equal(t, []string{notice}, NoticesOf([]string{warning}))
	}
}

func TestASliderOfWordsShowsBytes(t *testing.T) {
	checked := 0
	for _, c := range newTestLab(t, "generations").sources[0].controls {
		if strings.Contains(c.Help, "in words of") {
			assert.Regexp(t, `iB$`, c.Options[len(c.Options)-1].Label, c.Key)
			checked++
		}
	}
	assert.GreaterOrEqual(t, checked, 2)
}
