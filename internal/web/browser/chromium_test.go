package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// patience is long enough for a loaded machine to compile the simulator and fit a log.
const patience = time.Minute

// startChromium starts a headless browser for the test, or skips the test.
func startChromium(t testing.TB) context.Context {
	t.Helper()
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
			break
		}
	}
	if path == "" {
		t.Skip("no browser: the page's tests need chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Chromium will not start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
	})
	require.NoError(t, chromedp.Do(browser))
	return browser
}

// tab is one open page. Anything that it writes to the console fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func openTab(browser context.Context, t testing.TB, url string) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if text := fmt.Sprintf("%.300s", message); !strings.Contains(text, "Failed to load resource") { // tests stop servers
				assert.Fail(t, "the page wrote to the console", text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		cancel()
		reader.Wait()
	})
	page := tab{t, ctx}
	page.do(chromedp.Navigate(url))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// press sends keys to the element, or with no selector to whatever has the focus.
func (p tab) press(selector, keys string) {
	p.t.Helper()
	if selector != "" {
		p.do(chromedp.Focus(chromedp.CSS(selector)))
	}
	p.do(chromedp.KeyEvent(keys))
}

// at returns a point of the viewport, given as shares of an element's width and height.
func (p tab) at(selector string, across, down float64) (x, y float64) {
	p.t.Helper()
	point := evaluate[[2]float64](p, fmt.Sprintf(`(() => {
		const box = document.querySelector(%q).getBoundingClientRect();
		return [box.left + box.width * %f, box.top + box.height * %f];
	})()`, selector, across, down))
	return point[0], point[1]
}

// shows waits until the first element that matches holds the text.
func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf("document.querySelector(%q)?.innerText", selector), text)
}

// eventually waits until an expression holds the text. No-break spaces count as spaces.
func (p tab) eventually(expression, text string) {
	p.t.Helper()
	require.EventuallyWithT(p.t, func(t *assert.CollectT) {
		got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](`String(`+expression+`).replaceAll("\u00a0", " ")`))
		assert.NoError(t, err)
		assert.Contains(t, got, text)
	}, patience, 20*time.Millisecond, expression)
}

func (p tab) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, fmt.Sprintf(`document.querySelector(%q).innerText.replaceAll("\u00a0", " ")`, selector))
}

// number returns the number that a pattern's group matches in an element's text.
func (p tab) number(selector, pattern string) float64 {
	p.t.Helper()
	text := p.text(selector)
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(p.t, match, "%q is not in %q", pattern, text)
	number, err := strconv.ParseFloat(match[1], 64)
	require.NoError(p.t, err)
	return number
}

// choose picks an option of a menu, or a stop of a slider, without the keyboard.
func (p tab) choose(selector, value string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`(() => {
		const control = document.querySelector(%q);
		control.value = %q;
		return ["input", "change"].every(type => control.dispatchEvent(new Event(type)));
	})()`, selector, value))
}

// visit follows a link within the page, and waits for its run.
func (p tab) visit(fragment string) {
	p.t.Helper()
	p.eventually(`document.querySelector(".pane") !== null`, "true")
	evaluate[string](p, fmt.Sprintf(`document.querySelector(".pane").id = "earlier"; location.hash = %q`, fragment))
	p.eventually(`document.querySelector(".pane:first-child:not(#earlier) .caption")?.innerText.length > 0`, "true")
}

// await returns what the body of an async function returns, as JSON.
func (p tab) await(body string) string {
	p.t.Helper()
	evaluate[bool](p, `window.awaited = undefined; (async () => {`+body+`})().then(JSON.stringify, String).then(text => window.awaited = text), true`)
	p.eventually("window.awaited !== undefined", "true")
	return evaluate[string](p, "window.awaited")
}

// download presses Download, and returns the scenario that arrives under the given name.
func (p tab) download(name string) scenario.Scenario {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder,
		})
	require.NoError(p.t, err)
	p.click("#download")
	return awaitScenario(p.t, filepath.Join(folder, name))
}

func awaitScenario(t testing.TB, path string) (saved scenario.Scenario) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		var err error
		saved, err = scenario.Load(path)
		assert.NoError(t, err)
	}, patience, 20*time.Millisecond)
	return saved
}

func evaluate[T any](p tab, expression string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	require.NoError(p.t, err)
	return result
}
