package server

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startChromium starts a headless browser for the test, or skips the test.
func startChromium(t *testing.T) context.Context {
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
	t   *testing.T
	ctx context.Context
}

func openTab(browser context.Context, t *testing.T, url string) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			assert.Fail(t, "the page wrote to the console", "%.300s", message)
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
	}, 20*time.Second, 20*time.Millisecond, expression)
}

func evaluate[T any](p tab, expression string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	require.NoError(p.t, err)
	return result
}
