package browser

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func testOutlivedServer(t *testing.T, in browser) {
	const small = "{heap: {size: 8m}, workload: {script: [{collect: global}]}}"
	var current atomic.Pointer[http.Handler]
	start := func(text string) { current.Store(new(serverOf(t, labOf(t, fileOf(t, "app.yaml", text))))) }
	start(small)
	page := openTab(in, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := current.Load()
		if handler == nil {
			panic(http.ErrAbortHandler)
		}
		(*handler).ServeHTTP(w, r)
	})))
	page.shows(".facts", "8 MiB heap")

	current.Store(nil)
	page.press(heapSlider, kb.End)
	page.shows("#problem", "The server does not answer")
	assert.False(t, evaluate[bool](page, `document.querySelector("#outdated").hidden`))
	page.click("#download")
	page.shows("#problem", "Nothing was downloaded")
	page.click("#reset")
	page.eventually(`document.querySelector("#outdated").hidden`, "true")

	start(strings.Replace(small, "8m", "64m", 1))
	page.click("#compare")
	page.press(heapSlider, kb.Home)
	page.shows(".pane:first-child .facts", "64 MiB heap")
}

func testStoppedRun(t *testing.T, in browser) {
	lab := labOf(t, "generations")
	lab.MaxPauses = 6
	page := openTab(in, t, listen(t, serverOf(t, lab)))
	page.shows(".extent", "Part of the run")
	assert.NotContains(t, page.text(".overview"), "Whole")
}
