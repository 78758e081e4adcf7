package browser

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

const (
	heading = ".heap h2"
	picture = `document.querySelector(".map").toDataURL()`
)

// reportURL runs a scenario and returns the address of its report on disk.
func reportURL(t *testing.T, s scenario.Scenario) string {
	path := filepath.Join(t.TempDir(), "report.html")
	ready, err := s.NewRun()
	require.NoError(t, err)
	recorder, err := web.Record(s, ready)
	require.NoError(t, err)
	_, err = ready.Execute(t.Context())
	require.NoError(t, err)
	var html bytes.Buffer
	require.NoError(t, recorder.WriteReport(&html, nil))
	require.NoError(t, os.WriteFile(path, html.Bytes(), 0o600))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func testPlayer(t *testing.T, in browser) {
	s := builtin(t, "generations")
	pauses, _ := pausesOf(t, s)
	last := fmt.Sprintf("Pause %d:", len(pauses)-1)
	page := openTab(in, t, reportURL(t, s))
	page.shows(heading, ": young")
	page.press("", kb.Home)
	page.shows(heading, "Pause 0:")
	before := evaluate[string](page, picture)

	page.press("", kb.ArrowRight)
	page.shows(".caption", "Chosen: 32 regions to collect")
	assert.NotEqual(t, before, evaluate[string](page, picture), "the map did not change")
	page.click("#forward")
	page.shows(".caption", "32 regions freed")
	page.shows(".flows", "eden → survivor")
	page.press("", kb.ArrowRight)
	page.shows(heading, "Pause 1:")
	page.eventually("location.hash", "pause=1&phase=before")

	page.drag(page.at("#timeline", 0.05, 0.5), page.at("#timeline", 0.999, 0.5))
	page.shows(heading, last)

	page.press("", kb.Home)
	page.shows(heading, "Pause 0:")
	page.click("#fast")
	page.press("", " ")
	page.eventually(`document.querySelector("#timeline").valueAsNumber > 2`, "true")
	assert.Empty(t, evaluate[[]string](page,
		`performance.getEntriesByType("resource").map(r => r.name).filter(n => !n.startsWith("data:"))`))
}

func testExplanations(t *testing.T, in browser) {
	page := openTab(in, t, reportURL(t, builtin(t, "aging"))+"#pause=20&phase=chosen")
	page.shows(heading, "Pause 20:")
	page.shows(".story", "has returned")
	page.shows(".legend", "picked by rate of return")
	page.shows(".plabs", "in buffers")

	page.press(".map", "")
	page.shows("#tip", "Chosen: It is young")
	page.press("", kb.Escape)
	page.hover(page.at(".map", 0.52, 0.1))
	page.eventually(`document.querySelector("#tip").hidden`, "false")
	page.shows("#tip", "Region ")

	assert.Equal(t, 16, evaluate[int](page, `document.querySelectorAll(".tgc tr.explained").length`))
	page.press(".tgc tr:nth-child(5)", "")
	terms := tgc.Glossary()
	ror := slices.IndexFunc(terms, func(term tgc.Term) bool { return strings.TrimSpace(term.Label) == "ROR" })
	page.shows(".meanings .shown", "ROR: "+terms[ror].Meaning)
}

func testTextStaysText(t *testing.T, in browser) {
	const markupText = `</script><!-- <img src=x onerror="console.error(1)"> & 'é'`
	s := builtin(t, "humongous")
	s.Name, s.Description, s.Lesson = markupText, markupText, &scenario.Lesson{Question: markupText, Story: markupText}
	page := openTab(in, t, reportURL(t, s))
	page.shows("#title", markupText)
	page.shows("#lesson", markupText)
	assert.Zero(t, evaluate[int](page, `document.querySelectorAll("img").length`))
}

func testNoPause(t *testing.T, in browser) {
	s, err := scenario.Read("tiny.yaml",
		strings.NewReader("workload: {script: [{allocate: {name: a, count: 1, size: 16}}]}"))
	require.NoError(t, err)
	page := openTab(in, t, reportURL(t, s))
	page.press("", kb.ArrowRight+kb.End+" t")
	page.shows(".caption", "At the end: 16 B live")
	page.shows(".story", "The run ended before its first collection")
}

// clickLongest points at the bar of a run's longest pause, clicks it, and expects that pause.
func clickLongest(page tab, pauses []*sim.Pause, allocated units.Bytes) *sim.Pause {
	longest := slices.MaxFunc(pauses, func(a, b *sim.Pause) int { return cmp.Compare(a.Duration, b.Duration) })
	name := fmt.Sprintf("Pause %d", longest.ID)
	const chart = ".pause-times canvas"
	page.shows(heading, "Pause ")
	page.reach(chart)
	page.settle()
	axis := evaluate[float64](page, `4.6 * 0.78 * parseFloat(getComputedStyle(document.documentElement).fontSize)`)
	bar, right := page.at(chart, 0, 0.7), page.at(chart, 1, 0.7).X-6
	bar.X += axis + (right-bar.X-axis)*float64(longest.Clock)/float64(allocated)
	page.hover(bar)
	page.shows("#tip", name+", at ")
	page.shows("#tip", " ms")
	page.drag(bar, bar)
	page.shows(heading, name+":")

	page.press("", kb.Home)
	page.shows(heading, "Pause 0:")
	page.click(`[data-figure="pause_max_ms"] button`)
	page.shows(heading, name+":")
	return longest
}

func testBar(t *testing.T, in browser) {
	s := builtin(t, "no-room")
	pauses, summary := pausesOf(t, s)
	longest := clickLongest(openTab(in, t, reportURL(t, s)), pauses, summary.BytesAllocated)
	assert.Equal(t, pauses[longest.ID-1].Clock, longest.Clock, "the test needs an earlier pause with the same clock")
}

func testSpike(t *testing.T, in browser) {
	// Some 18,000 pauses, of which one copies a whole eden.
	s := load(t, fileOf(t, "long.yaml", `{collector: g1, workers: 1, heap: {size: 128k, region_size: 4k}, g1: {young_size: 32k}, workload: {phases: [
		{allocate: 301m, populations: [{size: 1k, lifetime: 1k}]},
		{allocate: 28k, populations: [{size: 16, lifetime: phase}]},
		{allocate: 200m, populations: [{size: 1k, lifetime: 1k}]}]}}`))[0]
	pauses, summary := pausesOf(t, s)
	page := openTab(in, t, reportURL(t, s))
	page.shows(".overview .notice", "Thinned")
	clickLongest(page, pauses, summary.BytesAllocated)
}
