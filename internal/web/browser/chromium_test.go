package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startChromium starts a headless browser for the test, or skips the test.
func startChromium(t testing.TB) browser {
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
		// Even a headless browser draws its address bar as a page of its own, for every window.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"),
		// Chromium will not start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	root, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
	})
	require.NoError(t, chromedp.Do(root))
	return func(t testing.TB) driver { return newChromiumTab(root, t) }
}

type chromiumTab struct {
	t   testing.TB
	ctx context.Context
}

func newChromiumTab(root context.Context, t testing.TB) chromiumTab {
	ctx, closeTab := chromedp.NewContext(root)
	ctx, cancel := context.WithTimeout(ctx, 5*patience)
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			// Some tests stop their servers.
			if text := fmt.Sprintf("%.300s", message); !strings.Contains(text, "Failed to load resource") {
				assert.Fail(t, "the page wrote to the console", text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		cancel()
		reader.Wait()
	})
	c := chromiumTab{t, ctx}
	c.resize(1280, 720)
	return c
}

func (c chromiumTab) do(step chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	require.NoError(c.t, chromedp.Do(c.ctx, step))
}

func (c chromiumTab) navigate(url string) { c.do(chromedp.Navigate(url)) }

func (c chromiumTab) reload() { c.do(chromedp.Reload()) }

func (c chromiumTab) keys(keys string) { c.do(chromedp.KeyEvent(keys)) }

func (c chromiumTab) touch(at point) { c.do(chromedp.TapXY(at.X, at.Y)) }

func (c chromiumTab) run(script string) (json.RawMessage, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[json.RawMessage](script, chromedp.EvalAwaitPromise))
}

func (c chromiumTab) hover(at point) {
	c.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
}

func (c chromiumTab) drag(from, to point) {
	if from == to {
		c.do(chromedp.MouseClickXY(to.X, to.Y))
	} else {
		c.do(chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y))
	}
}

func (c chromiumTab) resize(width, height int) {
	var phone []chromedp.EmulateViewportOption
	if width < height {
		phone = append(phone, chromedp.EmulateTouch, chromedp.EmulateMobile)
	}
	c.do(chromedp.EmulateViewport(int64(width), int64(height), phone...))
}

func (c chromiumTab) downloads() string {
	folder := c.t.TempDir()
	_, err := chromedp.CallBrowser(c.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder,
	})
	require.NoError(c.t, err)
	return folder
}
