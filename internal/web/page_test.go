package web

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/units"
)

func builtin(t testing.TB, name string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Load(name)
	require.NoError(t, err)
	return s
}

func lessonNames(t testing.TB) (names []string) {
	for _, name := range scenario.Builtins() {
		if builtin(t, name).Lesson != nil {
			names = append(names, name)
		}
	}
	return names
}

func startRecording(t *testing.T, s scenario.Scenario) (*scenario.Run, *Recorder) {
	t.Helper()
	ready, err := s.NewRun()
	require.NoError(t, err)
	recorder, err := Record(s, ready)
	require.NoError(t, err)
	return ready, recorder
}

func written(t *testing.T, recorder *Recorder) []byte {
	t.Helper()
	var html bytes.Buffer
	require.NoError(t, recorder.WriteReport(&html, nil))
	return html.Bytes()
}

func reportOf(t *testing.T, s scenario.Scenario) []byte {
	t.Helper()
	ready, recorder := startRecording(t, s)
	_, err := ready.Execute(t.Context())
	require.NoError(t, err)
	return written(t, recorder)
}

// dataOf reads a report's data as a browser does: up to the first end of a script.
func dataOf(t *testing.T, html []byte) *run {
	t.Helper()
	_, data, _ := bytes.Cut(html, []byte(`type="application/json">`))
	data, _, _ = bytes.Cut(data, []byte("</script"))
	var p page
	require.NoError(t, json.Unmarshal(data, &p))
	return p.Run
}

func runOf(t *testing.T, s scenario.Scenario) *run {
	t.Helper()
	return dataOf(t, reportOf(t, s))
}

const markupText = `</script><!-- <img src=x onerror="console.error(1)"> & 'é'`

func withMarkup(t *testing.T) scenario.Scenario {
	s := builtin(t, "humongous")
	s.Name, s.Description = markupText, markupText
	s.Lesson = &scenario.Lesson{Title: markupText, Question: markupText, Story: markupText, LookFor: markupText}
	return s
}

func TestReportKeepsTextAsText(t *testing.T) {
	html := reportOf(t, withMarkup(t))
	assert.NotContains(t, string(html), "<img")
	assert.Equal(t, markupText, dataOf(t, html).Lesson.Story)
}

func TestReportIsReproducibleAndSelfContained(t *testing.T) {
	html := reportOf(t, builtin(t, "generations"))
	assert.True(t, bytes.Equal(html, reportOf(t, builtin(t, "generations"))))
	assert.Contains(t, string(html), "default-src &#39;none&#39;")
	assert.NotContains(t, string(html), "connect-src")
	links := regexp.MustCompile(`(?:src|href)="([^"]*)`).FindAllSubmatch(html, -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		assert.True(t, bytes.HasPrefix(link[1], []byte("data:")), "%s", link[1])
	}
}

func TestFramesHoldEveryRegionExactly(t *testing.T) {
	ready, recorder := startRecording(t, builtin(t, "aging"))
	var pauses []*sim.Pause
	ready.Simulator.Observe(func(p *sim.Pause) error { pauses = append(pauses, p); return nil }, 0)
	_, err := ready.Execute(t.Context())
	require.NoError(t, err)

	result := dataOf(t, written(t, recorder))
	require.Len(t, result.Frames, len(pauses))
	assert.Empty(t, result.Notices)
	for i, p := range pauses {
		d := detailIn(t, result.Frames[i])
		live := make([]units.Bytes, result.Regions)
		for id, r := range p.Before {
			live[id] = d.Before.Used[id] - d.Before.Dead[id] - d.Before.Waste[id]
			require.Equal(t, r.Live, live[id])
		}
		for j, id := range d.Changed {
			live[id] = d.After.Used[j] - d.After.Dead[j] - d.After.Waste[j]
		}
		for id, r := range p.After {
			require.Equal(t, r.Live, live[id])
		}
		chosen := 0
		for _, c := range d.Chosen {
			chosen += len(c.Regions)
		}
		assert.Equal(t, len(p.CollectionSet), chosen)
	}
}

// noisyPause is harder to compress than a real one: every region is in use and holds random amounts.
func noisyPause(regions int, size units.Bytes) sim.Pause {
	random := rand.New(rand.NewPCG(1, 2))
	state := func() sim.RegionState {
		objects := size - units.Bytes(random.IntN(1024))
		return sim.RegionState{Kind: region.Old, Used: size, ObjectBytes: objects, Live: units.Bytes(random.Int64N(int64(objects)))}
	}
	p := sim.Pause{Kind: sim.Young, Own: &g1.Pause{Phase: g1.PhaseNormal}, Duration: 1}
	p.Tenuring = &sim.Tenuring{Threshold: 15, MaxThreshold: 15}
	for id := range region.ID(regions) {
		p.Before, p.After = append(p.Before, state()), append(p.After, state())
		p.CollectionSet = append(p.CollectionSet, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})
		p.Moves = append(p.Moves, heap.Move{From: id, To: region.ID(random.IntN(regions)), Bytes: p.Before[id].Live})
	}
	return p
}

func TestLongRunIsThinnedAndSaysSo(t *testing.T) {
	const pauses, regions, failed, failedAgain, spike, lesserSpike = 10_000, 2048, 777, 5001, 3333, 7777
	s := builtin(t, "generations")
	s.Heap.Size = regions * s.Heap.RegionSize
	_, recorder := startRecording(t, s)
	template := noisyPause(regions, s.Heap.RegionSize)
	for id := range pauses {
		p := template
		p.ID, p.Clock, p.Start, p.EvacuationFailed = id, units.Bytes(id)*units.GiB, units.Millis(2*id), id == failed || id == failedAgain
		p.Duration += map[int]units.Millis{spike: 0.5, lesserSpike: 0.25}[id]
		require.NoError(t, recorder.observe(&p))
		require.Less(t, recorder.film.size, filmBudget+1_000_000, "the recorder holds too much")
	}

	html := written(t, recorder)
	assert.Less(t, len(html), 20_000_000)
	result := dataOf(t, html)
	assert.Len(t, result.Points, pauses)
	assert.Contains(t, strings.Join(result.Notices, ""), "of 10,000 pauses")
	var ids []int
	for _, f := range result.Frames {
		ids = append(ids, f.ID)
	}
	assert.IsIncreasing(t, ids)
	assert.Subset(t, ids, []int{0, failed, failedAgain, spike, lesserSpike, 4096, pauses - 1})
	assert.Equal(t, spike, result.Longest)
	assert.Greater(t, len(ids), 100)
}

func TestThinnedChartsKeepTheLongestPause(t *testing.T) {
	s := series{stride: 1}
	const spike = 12_345
	for id := range 5 * maxPoints {
		p := sim.Pause{ID: id, Clock: units.Bytes(id), Duration: 1}
		if id == spike {
			p.Duration = 99
		}
		s.add(&p)
	}
	assert.Equal(t, 8, s.stride)
	assert.Len(t, s.points, 5*maxPoints/8)
	assert.Equal(t, point{ID: spike, Clock: spike, Duration: 99}, s.points[spike/8])
}

func TestTooManyRegionsAreRefused(t *testing.T) {
	s := builtin(t, "generations")
	s.Heap.Size = 2 * maxRegions * s.Heap.RegionSize
	ready, err := s.NewRun()
	require.NoError(t, err)
	_, err = Record(s, ready)
	assert.ErrorContains(t, err, "at most 65,536 regions")
}
