package server

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

const (
	heading = ".heap h2"
	picture = `document.querySelector(".map").toDataURL()`
)

func TestInBrowser(t *testing.T) {
	chromium := startChromium(t)
	for _, test := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"a report steps, scrubs and plays", testPlayer},
		{"a link opens on its pause, which explains itself", testExplanations},
		{"a scenario's text stays text", testTextStaysText},
		{"a run with no pause says so", testNoPause},
		{"a slider reruns the lesson, whose settings download", testSlider},
		{"two configurations share one clock", testCompare},
		{"every lesson fits a phone", testEveryLesson},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(chromium, t) })
	}
}

// reportURL runs a scenario and returns the address of its report on disk.
func reportURL(t *testing.T, s scenario.Scenario) string {
	path := filepath.Join(t.TempDir(), "report.html")
	ready, err := s.NewRun()
	require.NoError(t, err)
	recorder, err := web.Record(s, ready.Simulator)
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
	ready, err := s.NewRun()
	require.NoError(t, err)
	_, err = ready.Execute(t.Context())
	require.NoError(t, err)
	last := fmt.Sprintf("Pause %d:", ready.Simulator.PauseCount()-1)
	page := openTab(chromium, t, reportURL(t, s))
	page.shows(".caption", "Before:")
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
	assert.Empty(t, evaluate[[]string](page, `performance.getEntriesByType("resource").map(r => r.name).filter(n => !n.startsWith("data:"))`))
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
	s, err := scenario.Read("tiny.yaml", strings.NewReader("workload: {script: [{allocate: {name: a, count: 1, size: 16}}]}"))
	require.NoError(t, err)
	page := openTab(chromium, t, reportURL(t, s))
	page.press("", kb.ArrowRight+kb.End+" t")
	page.shows(".caption", "The run ended before its first collection")
}

func testSlider(chromium context.Context, t *testing.T) {
	s := builtin(t, "generations")
	s.Collector, s.Balanced.EdenSize = scenario.Balanced, 12*units.MiB
	page := openTab(chromium, t, startServer(t, serverOf(t, s)).URL)
	page.shows(".facts", "16 MiB heap")
	page.press(`[id="set-heap.size"]`, kb.ArrowRight)
	page.shows(".facts", "20 MiB heap")
	page.eventually("location.hash", "a.heap.size=20m")

	folder := t.TempDir()
	_, err := chromedp.CallBrowser(page.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
	require.NoError(t, err)
	page.click("#download")
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		saved, err := scenario.Load(filepath.Join(folder, "generations.yaml"))
		assert.NoError(t, err)
		assert.Equal(t, 20*units.MiB, saved.Heap.Size)
	}, 20*time.Second, 20*time.Millisecond)

	page.press(`[id="set-heap.size"]`, kb.Home)
	page.shows("#problem", "These settings cannot run: Eden")
	page.click("#reset")
	page.shows(".facts", "16 MiB heap")
}

func testCompare(chromium context.Context, t *testing.T) {
	page := openTab(chromium, t, startServer(t, serverOf(t, builtin(t, "humongous"))).URL)
	page.click("#experiment")
	page.shows(".pane:first-child .facts", "out of memory")
	page.shows(".pane:nth-child(2) .facts", "Collector: Balanced")
	page.press("", kb.End)
	page.shows(".pane:first-child h2", "of allocation ago")
	page.eventually(`new Set([...document.querySelectorAll(".chart:first-child .cursor")].map(c => c.style.left)).size`, "1")

	page.eventually("location.hash", "pause-b=")
	shown := evaluate[string](page, `document.querySelector(".pane:nth-child(2) h2").firstChild.data`)
	page.do(chromedp.Reload())
	page.shows(".pane:nth-child(2) h2", shown)
	page.click("#compare")
	page.eventually(`document.querySelectorAll(".pane").length`, "1")
}

func testEveryLesson(chromium context.Context, t *testing.T) {
	var names []string
	var lessons []scenario.Scenario
	for _, name := range scenario.Builtins() {
		if s := builtin(t, name); s.Lesson != nil {
			names, lessons = append(names, name), append(lessons, s)
		}
	}
	page := openTab(chromium, t, startServer(t, serverOf(t, lessons...)).URL)
	page.do(chromedp.EmulateViewport(375, 740))
	page.shows(".caption", "Before:")
	for _, name := range names {
		evaluate[string](page, fmt.Sprintf(
			`document.querySelector(".pane").id = "earlier"; location.hash = "source=%s&pause=5&phase=after"`, name))
		page.shows("#title", builtin(t, name).Lesson.Question)
		page.shows(".pane:not(#earlier) .caption", "After:")
		assert.Zero(t, evaluate[int](page, "document.documentElement.scrollWidth - document.documentElement.clientWidth"), name)
		if name == "numa" {
			page.shows(".numa", "NUMA placement")
		}
	}
}
