package browser

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

func testFirstLesson(t *testing.T, in browser) {
	files, release := siteOf(t, "generations"), make(chan struct{})
	page := openTab(in, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, ".wasm") {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(w, r)
	}))+sitePath)
	page.shows(heading, ": young")
	page.press("", kb.Home+kb.ArrowRight)
	page.shows(".caption", "Chosen:")
	page.press(heapSlider, kb.ArrowRight)
	page.resize(390, 740)
	page.shows("#loading", "Loading the simulator")
	close(release)
	page.shows(".facts", "20 MiB heap")
}

// watchWorkers makes the page count its jobs in "jobs", and keep the answers in "runs".
func (p tab) watchWorkers() {
	evaluate[bool](p, `{
		Object.assign(window, {jobs: 0, runs: []});
		const post = Worker.prototype.postMessage;
		Worker.prototype.postMessage = function (message) {
			if (message.job) jobs++;
			this.onmessage = ({data}) => runs.push(JSON.parse(data).run);
			post.call(this, message);
		};
	} true`)
}

func testWorkerIsStopped(t *testing.T, in browser) {
	page := openerOf(in, t, static)(fileOf(t, "endless.yaml", endless))
	page.watchWorkers()
	page.press(heapSlider, kb.End)
	page.eventually("jobs", "1")
	page.press(heapSlider, kb.Home)
	page.shows(".facts", "128 KiB heap")
	assert.Equal(t, 1, evaluate[int](page, "runs.length"), "the endless run went on to its time limit")
}

func testSamePauses(t *testing.T, in browser) {
	type point struct {
		Clock, Before, After units.Bytes
		MS                   float64
	}
	trace, err := filepath.Abs(shopTrace)
	require.NoError(t, err)
	own := fileOf(t, "own.yaml",
		fmt.Sprintf("{heap: {size: 1m, region_size: 8k}, final_gc: true, workload: {trace: %q}}", trace))
	sources := append(lessons(t), "h2", own)
	page := openerOf(in, t, static)(sources...)
	page.watchWorkers()
	compare := func(source, collector string) {
		s := load(t, source)[0]
		require.NoError(t, s.Set("collector", collector))
		pauses, _ := pausesOf(t, s)
		var want []point
		for _, p := range pauses {
			want = append(want, point{p.Clock, p.UsedBefore, p.UsedAfter, math.Round(float64(p.Duration)*1000) / 1000})
		}
		page.visit("source=" + filepath.Base(source) + "&a.collector=" + collector)
		require.NotEmpty(t, want, source)
		assert.Equal(t, want, evaluate[[]point](page, "runs.at(-1).points"), "%s under %s", source, collector)
	}
	for _, source := range sources {
		compare(source, string(load(t, source)[0].Collector))
	}
	for _, collector := range scenario.Default().Choices("collector") {
		compare("promotion", collector)
	}
}

// drop drops files on the page, as from a file manager.
func (p tab) drop(paths ...string) {
	p.t.Helper()
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = base64.StdEncoding.EncodeToString([]byte(contentOf(p.t, path)))
	}
	encoded, err := json.Marshal(files)
	require.NoError(p.t, err)
	evaluate[bool](p, fmt.Sprintf(`{
		const dataTransfer = new DataTransfer();
		for (const [name, content] of Object.entries(%s)) dataTransfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	} true`, encoded))
}

func testDrop(t *testing.T, in browser) {
	var requests sync.Map
	files := siteOf(t, "generations")
	page := openTab(in, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Store(r.Method+" "+strings.TrimPrefix(r.URL.Path, sitePath), true)
		files.ServeHTTP(w, r)
	}))+sitePath)
	page.shows(".caption", "Before:")

	page.drop("../../../cli/testdata/released/recording.csv")
	page.shows("#title", "recording.csv")

	withTrace := fileOf(t, "shop.yaml",
		"{heap: {size: 1m, region_size: 8k}, final_gc: true, workload: {trace: traces/shop.trace}}")
	page.drop(withTrace)
	page.shows("#mistake", "needs the file shop.trace")
	page.drop(shopTrace)
	page.click("#edit")
	page.shows(".facts", "1 MiB heap")
	page.press(heapSlider, kb.End) // a trace is read again for each run
	page.shows(".facts", "4 MiB heap")

	page.drop(shopTrace)
	page.shows("#title", "shop.trace")
	assert.Equal(t, "shop.trace", filepath.Base(page.download("shop.yaml").Workload.Trace))

	page.drop("../../jvm/gclog/testdata/generations/serial-jdk17.log.gz")
	page.shows(".facts", "Serial")
	page.shows(".fit", "fitted to the log")

	page.drop(fileOf(t, "notes.txt", "Dear diary"))
	page.shows("#problem", "notes.txt did not open")
	page.shows(".facts", "Serial")

	for request := range requests.Range {
		assert.Regexp(t, `^GET (|simulator.wasm.gz|worker.js|wasm_exec.js|runs/0a.json.gz)$`, request)
	}
}

func testEditor(t *testing.T, in browser) {
	page := openerOf(in, t, static)("generations")
	page.click("#edit")
	text := evaluate[string](page, `document.querySelector("#text").value`)
	line := 1 + slices.Index(strings.Split(text, "\n"), "heap: {size: 16m, region_size: 128k}")
	require.Positive(t, line)

	for wrong, complaint := range map[string]string{
		"sise: 16m, region_size: 128k": "sise", "size: 16m, region_size: 100k": "power of two",
	} {
		page.choose("#text", strings.Replace(text, "size: 16m, region_size: 128k", wrong, 1))
		page.click("#apply")
		page.shows("#mistake", complaint)
		assert.Contains(t, page.text("#mistake"), fmt.Sprintf("Line %d:", line))
		assert.Equal(t, fmt.Sprint(line), strings.TrimSpace(page.text("#gutter mark")))
	}
	page.choose("#text", strings.Replace(text, "size: 16m", "size: 24m", 1))
	page.press("#text", " t") // these keys are not the player's here
	page.press("", kb.Backspace+kb.Backspace)
	page.click("#apply")
	page.shows(".facts", "24 MiB heap")
	assert.Empty(t, page.text("#mistake"))
	assert.Contains(t, page.save("#save", "generations-edited.yaml"), "size: 24m")
}

// BenchmarkSlider moves each lesson's Heap slider to each of its stops on the static site, and
// reports the milliseconds from the movement to the frame that shows the new run.
func BenchmarkSlider(b *testing.B) {
	names := lessons(b)
	page := openerOf(startChromium(b), b, static)(names...)
	var waits []float64
	for b.Loop() {
		for _, name := range names {
			page.visit("source=" + name + "&a.workers=1")
			page.visit("source=" + name)
			var own []float64
			require.NoError(b, json.Unmarshal([]byte(page.await(fmt.Sprintf(`
				const slider = document.querySelector(%q), waits = [];
				for (let stop = Number(slider.max); stop >= 0; stop--) {
					const shown = new Promise(done => new MutationObserver(done).observe(document.querySelector("#stage"), {childList: true}));
					const start = performance.now();
					slider.value = stop;
					slider.dispatchEvent(new Event("input"));
					await shown;
					await new Promise(requestAnimationFrame);
					waits.push(Math.round(performance.now() - start));
				}
				return waits`, heapSlider))), &own))
			if testing.Verbose() {
				b.Log(name, own)
			}
			waits = append(waits, own...)
		}
	}
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2], "median-ms")
	b.ReportMetric(waits[len(waits)*9/10], "p90-ms")
	b.ReportMetric(waits[len(waits)-1], "worst-ms")
}
