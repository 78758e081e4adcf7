package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

// patience is long enough for a loaded machine to compile the simulator and fit a log.
const patience = 2 * time.Minute

// These start the selectors of things in one pane.
const (
	sideA = ".pane:first-child "
	sideB = ".pane:nth-child(2) "
)

// browser opens an empty tab of 1280 by 720, until the test ends. An error in its pages fails the test.
type browser func(t testing.TB) driver

// driver is what differs between browsers. Its input is real: the page cannot tell it from a user's.
type driver interface {
	navigate(url string)
	reload()
	// run returns the value of a script as JSON, and waits for it if it is a promise.
	run(script string) (json.RawMessage, error)
	// keys takes the keys of chromedp's package kb.
	keys(keys string)
	hover(at point)
	// drag presses the mouse's button and lets it go, which in one place is a click.
	drag(from, to point)
	touch(at point)
	resize(width, height int)
	// downloads returns the folder in which they arrive.
	downloads() string
}

// point is a place in the viewport.
type point struct{ X, Y float64 }

// tab is one open page.
type tab struct {
	driver
	t testing.TB
}

func openTab(open browser, t testing.TB, url string) tab {
	t.Helper()
	page := tab{open(t), t}
	page.navigate(url)
	return page
}

func evaluate[T any](p tab, script string) (result T) {
	p.t.Helper()
	value, err := p.run(script)
	require.NoError(p.t, err, "%.200s", script)
	require.NoError(p.t, json.Unmarshal(value, &result), "%.200s", script)
	return result
}

// await returns what the body of an async function returns, as JSON.
func (p tab) await(body string) string {
	p.t.Helper()
	return evaluate[string](p, `(async () => {`+body+`})().then(value => JSON.stringify(value ?? null), String)`)
}

// eventually waits until an expression holds the text. No-break spaces count as spaces.
func (p tab) eventually(expression, text string) {
	p.t.Helper()
	var got string
	var err error
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var value json.RawMessage
		if value, err = p.run(`String(` + expression + `).replaceAll("\u00a0", " ")`); err == nil {
			err = json.Unmarshal(value, &got)
		}
		if err == nil && strings.Contains(got, text) {
			return
		}
	}
	require.NoError(p.t, err, expression)
	require.Contains(p.t, got, text, expression)
}

// shows waits until the first element that matches holds the text.
func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf("document.querySelector(%q)?.innerText", selector), text)
}

// settle waits until the page has no run to wait for, and has been drawn.
func (p tab) settle() {
	p.t.Helper()
	p.eventually(`document.body.ariaBusy !== "true"`, "true")
	p.await(`for (const _ of [1, 2]) await new Promise(requestAnimationFrame)`)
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

// at returns a point of the viewport, given as shares of an element's width and height.
func (p tab) at(selector string, across, down float64) point {
	p.t.Helper()
	return evaluate[point](p, fmt.Sprintf(`(() => {
		const box = document.querySelector(%q).getBoundingClientRect();
		return {x: box.left + box.width * %f, y: box.top + box.height * %f};
	})()`, selector, across, down))
}

// uncovered is a function of an element, and of shares of its width and height. It reports whether a user
// sees the element there.
const uncovered = `((element, across, down) => {
	const box = element.getBoundingClientRect();
	const top = document.elementFromPoint(box.left + box.width * across, box.top + box.height * down);
	return box.height > 0 && element.contains(top);
})`

// inView waits until every element that matches is seen from its top to its bottom, with no scrolling.
func (p tab) inView(selector string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`document.querySelector(%[1]q) !== null && [...document.querySelectorAll(%[1]q)]
		.every(element => {
			const edge = Math.min(0.5, Math.max(0.03, 3 / element.offsetHeight)); // rows of a table share their borders
			return %[2]s(element, 0.5, edge) && %[2]s(element, 0.5, 1 - edge);
		})`, selector, uncovered), "true")
}

// reach scrolls to an element if need be, and returns its middle once nothing lies over that.
func (p tab) reach(selector string) point {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`(element => %s(element, 0.5, 0.5) ||
		void element.scrollIntoView({block: "center"}))
		(document.querySelector(%q))`, uncovered, selector), "true")
	return p.at(selector, 0.5, 0.5)
}

func (p tab) click(selector string) {
	p.t.Helper()
	at := p.reach(selector)
	p.drag(at, at)
}

func (p tab) tap(selector string) {
	p.t.Helper()
	p.touch(p.reach(selector))
}

// press sends keys to the element, or with no selector to whatever has the focus.
func (p tab) press(selector, keys string) {
	p.t.Helper()
	if selector != "" {
		p.eventually(fmt.Sprintf(`(element => (element.focus(), element === document.activeElement))
			(document.querySelector(%q))`, selector), "true")
	}
	p.keys(keys)
}

// choose picks an option of a menu or a stop of a slider, or pastes a text, without the keyboard.
func (p tab) choose(selector, value string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`const control = document.querySelector(%q);
		control.value = %q;
		for (const type of ["input", "change"]) control.dispatchEvent(new Event(type))`, selector, value))
}

// visit follows a link within the page, and waits for its run.
func (p tab) visit(fragment string) {
	p.t.Helper()
	p.eventually(`document.querySelector(".pane") !== null`, "true")
	p.await(fmt.Sprintf(`document.querySelector(".pane").id = "earlier"; location.hash = %q`, fragment))
	p.eventually(`document.querySelector(".pane:first-child:not(#earlier) .caption")?.innerText.length > 0`, "true")
}

// reveal shows a lesson's answer, if that is held back.
func (p tab) reveal() {
	p.t.Helper()
	p.eventually(`document.querySelector(".pane") !== null`, "true")
	p.settle()
	if evaluate[bool](p, `document.body.classList.contains("asking")`) {
		p.click("#reveal")
		p.settle()
	}
}

// tryChange puts a lesson's one change beside it.
func (p tab) tryChange() {
	p.t.Helper()
	p.reveal()
	p.click("#experiment")
	p.shows(".pane:nth-child(2) .side", "B")
	p.settle()
}

// save clicks a button, and returns the text of the file that arrives under the given name.
func (p tab) save(button, name string) (text string) {
	p.t.Helper()
	path := filepath.Join(p.downloads(), name)
	p.click(button)
	require.EventuallyWithT(p.t, func(t *assert.CollectT) {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NotEmpty(t, content)
		text = string(content)
	}, patience, 20*time.Millisecond)
	require.NoError(p.t, os.Remove(path)) // a second file of that name would get a number
	return text
}

// download presses Download, and returns the scenario that arrives under the given name.
func (p tab) download(name string) scenario.Scenario {
	p.t.Helper()
	saved, err := scenario.Read(name, strings.NewReader(p.save("#download", name)))
	require.NoError(p.t, err)
	return saved
}
