package browser

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const editorText = `document.querySelector("#text").value`

// drop drops files on the page, as from a file manager.
func (p tab) drop(paths ...string) {
	p.t.Helper()
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = base64.StdEncoding.EncodeToString([]byte(contentOf(p.t, path)))
	}
	encoded, err := json.Marshal(files)
	require.NoError(p.t, err)
	p.await(fmt.Sprintf(`const dataTransfer = new DataTransfer();
		for (const [name, content] of Object.entries(%s)) {
			dataTransfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
		}
		const drop = new Event("drop", {bubbles: true, cancelable: true});
		document.body.dispatchEvent(Object.assign(drop, {dataTransfer}))`, encoded))
}

func testEditor(t *testing.T, in browser) {
	page := openerOf(in, t, static)("generations")
	page.tryChange()
	page.click("#edit")
	page.inView(".heap > .map")
	text := evaluate[string](page, editorText)
	const heap = "size: 16m, region_size: 128k"
	line := 1 + slices.Index(strings.Split(text, "\n"), "heap: {"+heap+"}")
	require.Positive(t, line)

	for wrong, complaint := range map[string]string{
		"sise: 16m, region_size: 128k": "did you mean heap.size? The figures",
		"size: 16m, region_size: 100k": "power of two",
	} {
		page.choose("#text", strings.Replace(text, heap, wrong, 1))
		page.click("#apply")
		page.shows("#mistake", complaint)
		assert.Contains(t, page.text("#mistake"), fmt.Sprintf("Line %d:", line))
		assert.Equal(t, fmt.Sprint(line), strings.TrimSpace(page.text("#gutter mark")))
	}

	text = strings.Replace(text, "size: 16m", "size: 24m", 1)
	page.choose("#text", text)
	page.press("#text", " t"+kb.Backspace+kb.Backspace) // these keys are not the player's here
	page.shows(sideB+".facts", "24 MiB heap")
	assert.Contains(t, page.text(sideB+".facts"), "3 MiB", "side B has lost its change")
	assert.Empty(t, page.text("#mistake"))

	page.choose("#text", strings.Replace(text, "name: request", "name: query", 1))
	page.shows(".overview .notice", "lesson.change")
}

func testNothingTypedIsLost(t *testing.T, in browser) {
	page := openerOf(in, t, static)("generations", "aging")
	page.click("#edit")
	page.choose("#text", evaluate[string](page, editorText)+"wrokers: 1 ")
	page.press("#text", "# my note")
	typed := evaluate[string](page, editorText)
	require.True(t, strings.HasSuffix(typed, "wrokers: 1 # my note"))

	page.reload()
	page.eventually(editorText, typed)
	page.shows("#mistake", "wrokers")
	assert.Equal(t, typed, page.save("#save", "generations-edited.yaml"))

	page.choose("#source", "aging")
	page.eventually(editorText, "balanced")
	page.await("history.back()")
	page.eventually(editorText, typed)

	page.choose("#source", "generations")
	page.click("#resume")
	page.eventually(editorText, typed)

	page.choose("#text", strings.Replace(typed, "wrokers: 1 ", "", 1))
	page.eventually(`document.querySelector("#mistake").innerText === ""`, "true")
	page.settle()
	page.click("#edit")
	page.press(heapSlider, kb.ArrowRight)
	saved := page.save("#download", "generations-edited_heap.size-20m.yaml")
	assert.Contains(t, saved, "size: 20m")
	assert.Contains(t, saved, "# my note")
}

func testDrop(t *testing.T, in browser) {
	var requests sync.Map
	files := siteOf(t, "generations")
	page := openTab(in, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Store(r.Method+" "+strings.TrimPrefix(r.URL.Path, sitePath), true)
		files.ServeHTTP(w, r)
	}))+sitePath)
	page.shows(heading, "Pause")

	page.drop("../../../cli/testdata/released/recording.csv")
	page.shows("#title", "recording.csv")
	page.drop(fileOf(t, "again.yaml", page.save("#download", "recording.yaml")))
	page.shows("#title", "again.yaml")
	page.shows(".facts", "heap in")

	page.drop(fileOf(t, "trace-gc.log", "[1:0x5]  42 ms: Scavenge 4.1 (4.5) -> 3.7 (5.5) MB, 0.6 / 0.0 ms\n"))
	page.shows("#problem", "trace-gc.log did not open. This is not a scenario, a trace or a GC log")
	page.shows("#title", "again.yaml")

	page.drop(fileOf(t, "typo.yaml", "collector: g1\nwrokers: 1\n"))
	page.eventually(editorText, "wrokers: 1")
	page.shows("#gutter mark", "2")

	page.drop(fileOf(t, "shop.yaml",
		"{heap: {size: 1m, region_size: 8k}, final_gc: true, workload: {trace: traces/shop.trace}}"))
	page.shows("#mistake", "needs the file shop.trace")
	page.drop(shopTrace)
	page.shows(".facts", "1 MiB heap")
	page.click("#edit")
	page.press(heapSlider, kb.End) // a trace is read again for each run
	page.shows(".facts", "4 MiB heap")

	for request := range requests.Range {
		assert.Regexp(t, `^GET (|simulator.wasm.gz|worker.js|wasm_exec.js|runs/0a.json.gz)$`, request)
	}
}

func testFittedLog(t *testing.T, in browser) {
	const warning = "model fitted to the log serial-jdk17.log.gz"
	page := openerOf(in, t, static)("generations")
	page.drop("../../jvm/gclog/testdata/generations/serial-jdk17.log.gz")
	page.shows("#opening", "serial-jdk17.log.gz")
	page.press(heapSlider, kb.ArrowRight)
	page.shows(".facts", "Serial")
	page.shows(".fit", warning)

	page.click("#edit")
	page.press("#text", " ")
	page.eventually(`document.querySelector("details.fit") === null`, "true")
	page.shows(".fit", warning)
}
