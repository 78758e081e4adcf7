package browser

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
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

func TestReport(t *testing.T) {
	chromium := startChromium(t)
	for _, test := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"a report steps, scrubs and plays", testPlayer},
		{"a link opens on its pause, which explains itself", testExplanations},
		{"a scenario's text stays text", testTextStaysText},
		{"a run with no pause says so", testNoPause},
		{"a click on a bar goes to that pause", testBar},
		{"a spike of a thinned run can be clicked", testSpike},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(chromium, t) })
	}
}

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

func testPlayer(chromium context.Context, t *testing.T) {
	s := builtin(t, "generations")
	pauses, _ := pausesOf(t, s)
	last := fmt.Sprintf("Pause %d:", len(pauses)-1)
	page := openTab(chromium, t, reportURL(t, s))
	page.shows(heading, "Pause 4:")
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

	x0, y := page.at("#timeline", 0.05, 0.5)
	x1, _ := page.at("#timeline", 0.999, 0.5)
	page.do(chromedp.DragAndDropXY(x0, y, x1, y))
	page.shows(heading, last)

	page.press("", kb.Home)
	page.shows(heading, "Pause 0:")
	page.click("#fast")
	page.press("", " ")
	page.eventually(`document.querySelector("#timeline").valueAsNumber > 2`, "true")
	assert.Empty(t, evaluate[[]string](page,
		`performance.getEntriesByType("resource").map(r => r.name).filter(n => !n.startsWith("data:"))`))
}

func testExplanations(chromium context.Context, t *testing.T) {
	page := openTab(chromium, t, reportURL(t, builtin(t, "aging"))+"#pause=20&phase=chosen")
	page.shows(heading, "Pause 20:")
	page.shows(".story", "has returned")
	page.shows(".legend", "picked by rate of return")
	page.shows(".plabs", "in buffers")

	page.press(".map", "")
	page.shows("#tip", "Chosen: It is young")
	page.press("", kb.Escape)
	x, y := page.at(".map", 0.52, 0.1)
	page.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	page.eventually(`document.querySelector("#tip").hidden`, "false")
	page.shows("#tip", "Region ")

	assert.Equal(t, 16, evaluate[int](page, `document.querySelectorAll(".tgc tr.explained").length`))
	page.press(".tgc tr:nth-child(5)", "")
	terms := tgc.Glossary()
	ror := slices.IndexFunc(terms, func(term tgc.Term) bool { return strings.TrimSpace(term.Label) == "ROR" })
	page.shows("#tip", "ROR: "+terms[ror].Meaning)
}

func testTextStaysText(chromium context.Context, t *testing.T) {
	const markupText = `</script><!-- <img src=x onerror="console.error(1)"> & 'é'`
	s := builtin(t, "humongous")
	s.Name, s.Description, s.Lesson = markupText, markupText, &scenario.Lesson{Question: markupText, Story: markupText}
	page := openTab(chromium, t, reportURL(t, s))
	page.shows("#title", markupText)
	page.shows("#lesson", markupText)
	assert.Zero(t, evaluate[int](page, `document.querySelectorAll("img").length`))
}

func testNoPause(chromium context.Context, t *testing.T) {
	s, err := scenario.Read("tiny.yaml",
		strings.NewReader("workload: {script: [{allocate: {name: a, count: 1, size: 16}}]}"))
	require.NoError(t, err)
	page := openTab(chromium, t, reportURL(t, s))
	page.press("", kb.ArrowRight+kb.End+" t")
	page.shows(".caption", "The run ended before its first collection")
}

// clickLongest points at the bar of a run's longest pause, clicks it, and expects that pause.
func clickLongest(page tab, pauses []*sim.Pause, allocated units.Bytes) *sim.Pause {
	longest := slices.MaxFunc(pauses, func(a, b *sim.Pause) int { return cmp.Compare(a.Duration, b.Duration) })
	name := fmt.Sprintf("Pause %d", longest.ID)
	const chart = ".chart:nth-child(2) canvas"
	page.shows(".caption", "Before:")
	page.await(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"}); await new Promise(requestAnimationFrame); return 0`, chart))
	left, y := page.at(chart, 0, 0.7)
	right, _ := page.at(chart, 1, 0.7)
	left, right = left+evaluate[float64](page,
		`4.6 * 0.78 * parseFloat(getComputedStyle(document.documentElement).fontSize)`), right-6
	x := left + (right-left)*float64(longest.Clock)/float64(allocated)
	page.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	page.shows("#tip", name+", at ")
	page.shows("#tip", " ms")
	page.do(chromedp.MouseClickXY(x, y))
	page.shows(heading, name+":")

	page.press("", kb.Home)
	page.shows(heading, "Pause 0:")
	page.click(`[data-figure="pause_max_ms"] button`)
	page.shows(heading, name+":")
	return longest
}

func testBar(chromium context.Context, t *testing.T) {
	s := builtin(t, "no-room")
	pauses, summary := pausesOf(t, s)
	longest := clickLongest(openTab(chromium, t, reportURL(t, s)), pauses, summary.BytesAllocated)
	assert.Equal(t, pauses[longest.ID-1].Clock, longest.Clock, "the test needs an earlier pause with the same clock")
}

func testSpike(chromium context.Context, t *testing.T) {
	// Some 18,000 pauses, of which one copies a whole eden.
	s := load(t, fileOf(t, "long.yaml", `{collector: g1, workers: 1, heap: {size: 128k, region_size: 4k}, g1: {young_size: 32k}, workload: {phases: [
		{allocate: 301m, populations: [{size: 1k, lifetime: 1k}]},
		{allocate: 28k, populations: [{size: 16, lifetime: phase}]},
		{allocate: 200m, populations: [{size: 1k, lifetime: 1k}]}]}}`))[0]
	pauses, summary := pausesOf(t, s)
	page := openTab(chromium, t, reportURL(t, s))
	page.shows(".overview .notice", "Thinned")
	clickLongest(page, pauses, summary.BytesAllocated)
}
