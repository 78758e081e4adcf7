package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/units"
)

const (
	heapSlider = `[id="set-heap.size"]`
	edenSlider = `[id="set-balanced.eden_size"]`
	focused    = `["id", "className", "innerText"].map(name => document.activeElement[name]).join(" ")`
)

func testSlider(t *testing.T, open opener) {
	page := open("generations")
	page.shows(".facts", "16 MiB heap")
	page.press(heapSlider, kb.ArrowRight)
	page.shows(".facts", "20 MiB heap")
	page.eventually("location.hash", "a.heap.size=20m")
	assert.Equal(t, 20*units.MiB, page.download("generations_heap.size-20m.yaml").Heap.Size)

	page.press(heapSlider, kb.Home)
	page.shows(".facts", "out of memory")
	page.press("#forward", kb.End)
	page.shows(".story", "Memory ran out")
	page.click("#reset")
	page.shows(".facts", "16 MiB heap")
}

func testOldFigures(t *testing.T, open opener) {
	page := open("aging")
	page.press(heapSlider, kb.Home)
	page.eventually("location.hash", "a.heap.size=2m")
	page.press(edenSlider, kb.End)
	page.shows("#problem", "These settings cannot run. Eden")
	page.shows("#outdated", "Old figures")
	page.eventually(`getComputedStyle(document.querySelector("#stage")).opacity`, "0.4")
	eden, err := page.download("aging_heap.size-2m_balanced.eden_size-4m.yaml").Get("balanced.eden_size")
	require.NoError(t, err)
	assert.Equal(t, "4m", eden)

	page.click("#reset")
	page.shows(".facts", "8 MiB heap")
	assert.True(t, evaluate[bool](page, `document.querySelector("#outdated").hidden`))
}

func testLongRun(t *testing.T, open opener) {
	page := open(fileOf(t, "endless.yaml", endless))
	page.press(heapSlider, kb.End)
	assert.Equal(t, 16*units.MiB, page.download("endless_heap.size-16m.yaml").Heap.Size)
	assert.Equal(t, "true", evaluate[string](page, "document.body.ariaBusy"), "the download waited for the run")
	page.press("#forward", kb.ArrowRight)
	page.shows(".caption", "Chosen:")

	page.press(heapSlider, kb.Home)
	page.shows(".facts", "128 KiB heap")
}

func testChangeOfSource(t *testing.T, open opener) {
	slow := fileOf(t, "slow.yaml", strings.Replace(endless, "size: 4m", "size: 16m", 1))
	page := open("generations", "promotion", slow, fileOf(t, "broken.trace", contentOf(t, shopTrace)+"what is this\n"))
	page.choose("#source", "slow.yaml")
	assert.True(t,
		evaluate[bool](page, fmt.Sprintf(`document.querySelector(%q).closest("[inert]") !== null`, heapSlider)))

	page.choose("#source", "broken.trace")
	page.shows("#problem", "broken.trace did not open")
	assert.Equal(t, "generations", evaluate[string](page, `document.querySelector("#source").value`))
	page.press(heapSlider, kb.ArrowRight)
	page.shows(".facts", "20 MiB heap")
	page.shows("#title", "so cheap")

	page.choose("#source", "promotion")
	page.shows("#title", "short-lived")
	page.shows(".facts", "16 MiB heap")
	assert.Empty(t, page.text("#problem"))
}

func testCompare(t *testing.T, open opener) {
	pauses, _ := pausesOf(t, builtin(t, "humongous"))
	last := fmt.Sprintf("Pause %d:", len(pauses)-1)
	page := open("humongous")
	page.press("", kb.End)
	page.shows(heading, last)
	page.tryChange()
	page.shows(".pane:first-child .facts", "out of memory")
	page.shows(".pane:nth-child(2) .facts", "Collector: Balanced")
	assert.Contains(t, page.text(heading), last)
	page.press("", kb.End)
	page.shows(".pane:first-child h2", "of allocation ago")
	page.eventually(`new Set([...document.querySelectorAll(".chart:first-child .cursor")].map(c => c.style.left)).size`,
		"1")

	page.eventually("location.hash", "pause-b=")
	shown := evaluate[string](page, `document.querySelector(".pane:nth-child(2) h2").firstChild.data`)
	page.reload()
	page.shows(".pane:nth-child(2) h2", shown)
	page.click("#compare")
	page.eventually(`document.querySelectorAll(".pane").length`, "1")
}

func testTotals(t *testing.T, open opener) {
	path := fileOf(t, "mixed.yaml", contentOf(t, "../../../scenario/builtin/lessons/03-promotion.yaml")+"warmup: 8m\n")
	_, measured := pausesOf(t, load(t, path)[0])
	assert.Positive(t, measured.OldMovedBytes, "the test needs mixed pauses")
	page := open("generations", path)
	page.visit("source=mixed.yaml")
	for _, name := range []string{"copied_bytes", "promoted_bytes", "total_pause_ms", "pause_max_ms"} {
		figure, _ := measured.Figure(name)
		assert.Equal(t, figure.String(), page.text(fmt.Sprintf(`[data-figure=%q] dd`, name)), name)
	}
}

func testAgreement(t *testing.T, open opener) {
	page := open("generations", "alignment", "no-room", "humongous", "nepotism", "plab-stuck", "numa")
	page.visit("source=alignment&pause=0&phase=after")
	page.reveal()
	copied := page.number(".story", `copied (\S+) KiB to survivor`) + page.number(".story", `(\S+) KiB to old`)
	assert.InDelta(t, copied, page.number(".caption", `(\S+) KiB moved`), 1)

	page.visit("source=no-room&pause=4&phase=after")
	page.reveal()
	page.shows(".story", "garbage and all")
	garbage := page.number(".story", `still holds (\S+) MiB`)
	assert.InDelta(t, garbage, page.number(".caption", `(\S+) MiB dead left`), 0.02)

	page.visit("source=humongous&pause=999&phase=chosen")
	page.press(".map", "")
	tails := 0
	for range 32 {
		page.press("", kb.ArrowRight)
		tip := page.text("#tip")
		assert.NotContains(t, tip, "Not in this pause's collection set")
		tails += strings.Count(tip, "humongous, continued")
	}
	assert.Positive(t, tails)

	for fragment, effect := range map[string]string{
		"source=nepotism&pause=9":   "already dead",
		"source=plab-stuck&pause=5": "too small to be used",
		"source=numa&pause=999":     "had to come from another NUMA node",
	} {
		page.visit(fragment)
		page.reveal()
		assert.Contains(t, page.text(".story"), effect)
	}
}

func testBack(_ *testing.T, open opener) {
	page := open("generations", "aging")
	page.press("", kb.Home+kb.ArrowRight+kb.ArrowRight+kb.ArrowRight)
	page.shows(heading, "Pause 1:")
	page.choose("#source", "aging")
	page.shows("#title", "middle age")
	page.eventually("location.hash", "source=aging")
	evaluate[bool](page, "history.back(), true")
	page.shows("#title", "so cheap")
	page.shows(heading, "Pause 1: young")
	page.eventually(`document.querySelector("#source").value`, "generations")
}

func testKeyboard(t *testing.T, open opener) {
	page := open("generations", "aging", "no-room")
	page.press("", kb.Tab+kb.Enter)
	assert.Contains(t, evaluate[string](page, focused), "map")

	page.press("#source", kb.ArrowDown)
	page.shows(".facts", "Balanced")
	page.press("#forward", kb.Home)
	page.shows(heading, "Pause 0:")
	page.settle()
	page.press(".tgc tr:nth-child(5)", kb.ArrowRight+kb.ArrowRight+kb.ArrowRight)
	page.shows(heading, "Pause 1:")
	page.eventually("location.hash", "pause=1&")
	page.eventually(focused, "ROR")

	page.press("#source", kb.ArrowUp)
	page.shows("#title", "so cheap")
	page.press("", kb.ArrowDown+kb.ArrowDown)
	page.shows("#title", "nowhere to go")
	page.shows(".facts", "12 MiB heap")
	page.press("#forward", kb.Home+"T")
	page.shows(heading, "no room to copy")

	const theme = "document.documentElement.dataset.theme"
	page.click("#theme")
	page.reload()
	page.eventually(theme, "dark")
	page.click("#theme")
	page.eventually(theme, "light")
}

func testRows(t *testing.T, open opener) {
	page := open("tgc-table")
	plain := evaluate[string](page, picture)
	page.hover(page.at(".named tr:nth-child(2)", 0.5, 0.5))
	page.shows(".meanings .shown", "RegCnt: Regions of this age")
	assert.NotEqual(t, plain, evaluate[string](page, picture))

	page.press(".named tr:nth-child(2)", "")
	checked := 0
	for range 15 {
		page.press("", kb.ArrowDown)
		switch label := page.text(":focus th"); label {
		case "RgCtB", "RgLfB", "RgCtA", "RgLfA", "RgOv", "RcRgB", "RcLfB":
			sum := evaluate[int](page,
				`[...document.querySelectorAll(":focus td")].reduce((sum, cell) => sum + Number(cell.innerText), 0)`)
			assert.Contains(t, page.text(".caption"), fmt.Sprintf("%s lights %d region", label, sum), label)
			assert.Positive(t, sum, label)
			checked++
		}
	}
	assert.Equal(t, 7, checked)
}

func testNamesakes(t *testing.T, open opener) {
	first, second := fileOf(t, "app.yaml", endless), fileOf(t, "app.yaml",
		`{jvm_flags: -XX:+UseG1GC -XX:+UseStringDeduplication, workload: {script: [{collect: global}]}}`)
	page := open(first, second)
	titles := evaluate[[]string](page, `[...document.querySelector("#source").options].map(option => option.text)`)
	assert.Len(t, titles, 2)
	assert.Contains(t, titles[0], "001")
	assert.Contains(t, titles[1], "002")
	page.choose("#source", "app.yaml (2)")
	page.shows(".overview .notice", "UseStringDeduplication")
	page.download("app-2.yaml")
}
