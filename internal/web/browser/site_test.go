package browser

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

func testLoading(t *testing.T, in browser) {
	files, release := siteOf(t, "generations", "aging"), make(chan struct{})
	page := openTab(in, t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, ".wasm") {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(w, r)
	}))+sitePath+"#source=aging&a.heap.size=12m")
	page.shows("#title", builtin(t, "aging").Lesson.Question)
	page.shows(".facts", "8 MiB heap")
	page.shows("#problem", "without the link's settings")
	page.shows("#loading", "Loading the simulator")

	page.choose("#source", "generations")
	page.shows(heading, ": young")
	page.press("#forward", kb.Home+kb.ArrowRight)
	page.shows(".caption", "Chosen:")
	page.tryChange()
	page.press(heapSlider, kb.ArrowRight)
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
