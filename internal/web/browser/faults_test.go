package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
)

func testNoGenerations(t *testing.T, open opener) {
	page := open("tight-heap")
	page.click("#after")
	page.shows(".flows", "from-space → to-space")
	assert.NotContains(t, page.text(".overview"), "overhead_limit", "the page has no such control")
	page.tryChange()
	page.shows(sideB+".legend", "in use")
	page.click("#after")
	page.shows(sideB+".caption", "swept")
	for _, part := range []string{sideA + ".screen", sideB + ".screen", "#help"} {
		assert.NotRegexp(t, `(?i)\b(eden|survivor|old)\b`, page.text(part), part)
	}
}

func testGarbageAtRemark(t *testing.T, open opener) {
	s := builtin(t, "generations")
	change := s.Lesson.Change
	require.NoError(t, s.Set(change.Key, change.Value))
	pauses, _ := pausesOf(t, s)
	remark := slices.IndexFunc(pauses, func(p *sim.Pause) bool { return p.Kind == sim.Remark })
	require.Positive(t, remark)

	page := open("generations")
	page.visit(fmt.Sprintf("source=generations&a.%s=%s&pause=%d&phase=before", change.Key, change.Value, remark))
	dead := page.number(".caption", `(\S+) MiB dead`)
	page.click("#after")
	page.shows(".caption", "dead left")
	const regionMiB = 0.125
	freed := regionMiB * page.number(".caption", `(\d+) regions? freed`)
	assert.InDelta(t, dead-freed, page.number(".caption", `(\S+) MiB dead left`), 0.1)
	assert.InDelta(t, dead-freed, page.number(".story", `still holds (\S+) MiB`), 0.1)
}

func testLabels(t *testing.T, open opener) {
	const model = "collector: serial\nheap: {size: 2m}\nworkload: {script: [{collect: global}]}\n"
	page := open("humongous", "generations", fileOf(t, "model.yaml", model+"fitted: {logs: [gc.log]}"))
	page.shows(".extent", "Until memory ran out")
	page.tryChange()
	page.shows(sideA+".extent", "Until memory ran out")
	page.shows(sideB+".extent", "Whole run")

	page.visit("source=generations&a.collector=parallel")
	page.shows(".ages", "Age table")
	assert.NotContains(t, page.text(".ages"), "desired total")
	assert.Regexp(t, `Survivor PLAB\s+32 KiB`, page.text("#controls"))

	page.visit("source=model.yaml&compare=1")
	page.shows(sideA+".fit", "model fitted to the log gc.log")
	page.inView(".fit")

	page.visit("source=generations&a.collector=balanced&a.balanced.selector=oracle")
	page.shows(".facts", "Balanced *")
	page.shows(".fit", "No real collector can")
}

func testCompareAndReset(t *testing.T, open opener) {
	page := open("tight-heap")
	opened := page.text(heading)
	page.press(heapSlider, kb.ArrowRight)
	page.shows(".facts", "10 MiB heap")
	page.tryChange()
	page.shows(sideB+".facts", "Mark-sweep, 10 MiB heap")
	page.shows(sideA+".facts", "10 MiB heap")
	page.inView("aside .actions button")

	page.press(heapSlider, kb.ArrowRight)
	page.shows(sideA+".facts", "12 MiB heap")
	page.shows(sideB+".facts", "12 MiB heap")

	page.click("#compare")
	page.eventually(`document.querySelectorAll(".pane").length`, "1")
	page.click("#compare")
	page.shows(sideB+".facts", "Mark-sweep, 12 MiB heap")

	page.press("#forward", kb.Home)
	page.click("#reset")
	page.shows(".facts", "8 MiB heap")
	page.shows(heading, opened)
	assert.Equal(t, 1, evaluate[int](page, `document.querySelectorAll(".pane").length`))
}

func testHastyHistory(t *testing.T, open opener) {
	names := []string{"generations", "aging", "promotion", "no-room"}
	page := open(names...)
	for _, name := range names[1:] {
		page.choose("#source", name)
		page.shows("#title", builtin(t, name).Lesson.Question)
	}
	// Each step is taken before the page has shown the last, with the player's own writes still waiting.
	travel := func(steps ...int) {
		for _, by := range steps {
			page.await(fmt.Sprintf(`document.querySelector("#forward").click();
				await new Promise(done => (addEventListener("popstate", done, {once: true}), history.go(%d)))`, by))
		}
	}
	travel(-1, -1, -1, 1, 1, 1)
	for i, name := range slices.Backward(names) {
		page.shows("#title", builtin(t, name).Lesson.Question)
		page.settle()
		assert.Contains(t, evaluate[string](page, "location.hash"), "source="+name)
		if i > 0 {
			travel(-1)
		}
	}
}

func testTappedRows(_ *testing.T, open opener) {
	page := open("tgc-table", "aging")
	page.resize(390, 844)
	page.settle()
	for row := 2; row <= 13; row++ {
		selector := fmt.Sprintf(".tgc tbody:first-child tr:nth-child(%d) th", row)
		label := page.text(selector)
		page.tap(selector)
		page.shows(".meanings .shown", label+":")
		page.shows(".caption", label+" lights")
		page.inView(".heap > .map")
	}

	page.visit("source=aging&picture=regions")
	page.tap(".tgc tbody:first-child tr:nth-child(12) th")
	page.shows(".meanings .shown", page.text(".tgc tbody:first-child tr:nth-child(12) th")+":")
	anyMap := fmt.Sprintf(`[...document.querySelectorAll(".map")].some(map => %s(map, 0.5, 0.5))`, uncovered)
	page.eventually(anyMap, "true")
}

func testReportAdvice(t *testing.T, in browser) {
	page := openTab(in, t, reportURL(t, builtin(t, "tight-heap")))
	page.reveal()
	page.shows("#lesson", "regionsim run tight-heap --set collector=mark-sweep")
	assert.NotContains(t, strings.ToLower(page.text("#lesson")), "move heap")
}
