package browser

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/internal/dev/long"
)

func TestServedPage(t *testing.T) {
	long.Only(t)
	chromium := startChromium(t)

	t.Run("it outlives its server", func(t *testing.T) {
		const small = "{heap: {size: 8m}, workload: {script: [{collect: global}]}}"
		var current atomic.Pointer[http.Handler]
		start := func(text string) { current.Store(new(serverOf(t, labOf(t, fileOf(t, "app.yaml", text))))) }
		start(small)
		page := openTab(chromium, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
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
		page.shows(".pane:nth-child(2) .facts", "64 MiB heap")
		page.shows(".pane:first-child .facts", "64 MiB heap")
	})

	t.Run("a run that is stopped is labelled as a part", func(t *testing.T) {
		lab := labOf(t, "generations")
		lab.MaxPauses = 6
		page := openTab(chromium, t, listen(t, serverOf(t, lab)))
		page.shows(".extent", "Part of the run")
		assert.NotContains(t, page.text(".overview"), "Whole")
	})
}
