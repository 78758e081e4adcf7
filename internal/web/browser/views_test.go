package browser

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
)

// edenPixels counts those of the map that are orange.
const edenPixels = `(map => {
	const {width, height} = map;
	const pen = Object.assign(document.createElement("canvas"), {width, height}).getContext("2d");
	pen.drawImage(map, 0, 0);
	const {data} = pen.getImageData(0, 0, width, height);
	let count = 0;
	for (let red = 0; red < data.length; red += 4) count += data[red] - data[red + 2] > 60;
	return count;
})(document.querySelector(".map"))`

func testProjector(t *testing.T, open opener) {
	const mapHeight = `document.querySelector(".map").offsetHeight`
	page := open("generations")
	usual := evaluate[float64](page, mapHeight)
	page.press("", "p"+kb.Home+kb.ArrowRight+kb.ArrowRight)
	page.shows(".caption", "After:")
	page.inView(".heap > .map")
	assert.Greater(t, evaluate[float64](page, mapHeight), 1.25*usual)
	assert.NotContains(t, page.text("body"), "What happened")

	// The test sets the page's clock, so that it sees each picture however busy the machine is.
	page.await(`window.time = 0; Object.defineProperty(window.performance, "now", {value: () => window.time})`)
	page.press("", kb.PageDown)
	page.shows(heading, "Towards pause 1:")
	page.shows(".caption", "Running: the program allocates")
	inked := func(ms int) int {
		page.await(fmt.Sprintf("window.time = %d", ms))
		page.settle()
		return evaluate[int](page, edenPixels)
	}
	empty, half, full := inked(0), inked(750), inked(1500)
	assert.Zero(t, empty, "eden is empty after a pause")
	assert.InEpsilon(t, full, 2*half, 0.15)

	page.eventually("location.hash", "view=projector")
	page.resize(390, 844)
	page.reload()
	page.shows(".caption", "Running:")
	page.inView(".heap > .map")
	page.tap("#forward")
	page.shows(".caption", "Before:")
	page.tap("#leave")
	page.shows(".story", "Eden was full")
}

func testTradeoff(t *testing.T, open opener) {
	const serial = `.point[aria-label^="Serial in 12 MiB"]`
	s := builtin(t, "tight-heap")
	require.NoError(t, s.Set("collector", "serial"))
	require.NoError(t, s.Set("heap.size", "12m"))
	_, measured := pausesOf(t, s)
	work, _ := measured.Figure("gc_cpu_ms")

	page := open("tight-heap")
	priced := func() {
		page.shows(serial, "▲")
		page.eventually(`document.querySelector("#pricing").hidden`, "true")
		page.settle()
	}
	page.click("#tradeoff")
	page.click(`#collectors [value="mark-sweep"]`)
	page.click(`#collectors [value="serial"]`)
	priced()
	page.choose("#cost", "gc_cpu_ms")
	labels := evaluate[[]string](page, `[...document.querySelectorAll(".point")].map(point => point.ariaLabel)`)
	assert.Contains(t, labels, "Serial in 12 MiB: "+work.String())
	assert.Contains(t, labels, "Semispace in 6 MiB: out of memory")
	assert.NotContains(t, fmt.Sprint(labels), "Mark-sweep")
	top := func(size string) float64 { return page.at(`[aria-label^="Semispace in `+size+`"]`, 0, 0).Y }
	assert.Less(t, top("8 MiB"), top("32 MiB"), "a tighter heap costs more")

	page.click(serial)
	page.shows(".facts", "Serial, 12 MiB heap")
	page.shows(`[data-figure="gc_cpu_ms"]`, work.String())

	page.resize(390, 844)
	page.await("history.back()")
	priced()
	page.inView("#costs")
	page.tap(`.point[aria-label^="Semispace in 8 MiB"]`)
	page.shows(".facts", "Semispace, 8 MiB heap")
}

// stalling fills ZGC's heap faster than it can collect, partly with objects that take several regions.
const stalling = `{collector: zgc, heap: {size: 8m, region_size: 64k}, cost: {allocation_rate: 8g}, workload: {phases: [
	{allocate: 256k, populations: [{size: 256k, lifetime: immortal}]},
	{allocate: 24m, populations: [{share: 9, size: 256, lifetime: 64k}, {share: 1, size: 256, lifetime: 8m}]}]}}`

func testZGC(t *testing.T, open opener) {
	path := fileOf(t, "stalling.yaml", stalling)
	pauses, measured := pausesOf(t, load(t, path)[0])
	first := func(has func(*sim.Pause) bool) string {
		id := slices.IndexFunc(pauses, has)
		require.Positive(t, id)
		return fmt.Sprintf("source=stalling.yaml&pause=%d", id)
	}
	page := open(path)
	stalled, _ := measured.Figure("stall_ms")
	page.shows(`[data-figure="stall_ms"]`, stalled.String())
	for _, key := range []string{"mark", "relocate", "stall"} {
		page.shows(".chart.timeline", key)
	}

	page.visit(first(func(p *sim.Pause) bool { return len(p.Since.Stalls) > 0 }) + "&phase=running")
	page.shows(heading, "allocation stall")

	page.visit(first(func(p *sim.Pause) bool { return len(p.CollectionSet) > 0 }) + "&phase=chosen")
	page.shows(".caption", "to relocate while the program runs")
	page.press("", kb.ArrowRight)
	page.shows(".caption", "moved and freed nothing")
	page.press("", kb.ArrowRight)
	page.shows(".caption", "moves ")
	page.shows(".flows", "while the program ran")

	page.shows(".legend", "page, continued")
	page.visit("source=stalling.yaml&pause=0&phase=before")
	page.press(".heap > .map", kb.ArrowRight)
	page.shows("#tip", "part of a page of 4 regions")
}
