package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// boxes waits until exactly these labels are on the boxes that match, in the order in which they are drawn.
func (p tab) boxes(selector string, labels ...string) {
	p.t.Helper()
	p.eventually(
		fmt.Sprintf(`"[" + [...document.querySelectorAll(%q)].map(label => label.innerText) + "]"`, selector+" > span"),
		"["+strings.Join(labels, ",")+"]")
}

// visible waits until so many of the elements that match can be seen.
func (p tab) visible(selector string, count int) {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`"[" + [...document.querySelectorAll(%q)]
		.filter(element => element.checkVisibility({visibilityProperty: true})).length + "]"`, selector),
		fmt.Sprintf("[%d]", count))
}

func testObjects(_ *testing.T, open opener) {
	page := open("copying", "barrier")
	page.boxes(".box.root", "user")
	page.visible(".areas .arrows .pointer", 4)
	page.boxes(".box.garbage")

	page.press("", strings.Repeat(kb.ArrowRight, 6))
	page.shows(".caption", "“cart” points to where “book” used to be")
	page.boxes(".box.forwarding", "user", "cart", "pen", "book")
	page.boxes("[data-kind=to-space] .box.object", "user", "cart", "book", "pen")
	page.visible(".areas .arrows .forwarding", 1)

	page.eventually("location.hash", "step=6")
	page.reload()
	page.shows(".caption", "Step 6 of 7")
	page.press("", kb.ArrowRight)
	page.boxes(".box.garbage", "tmp 1", "tmp 2", "tmp 3")
	page.click("#objects")
	page.visible(".heap canvas.map", 1)
	page.eventually("location.hash", "picture=regions")

	page.visit("source=barrier&pause=1&phase=chosen&step=2")
	page.shows(".caption", "The write barrier")
	page.visible(".areas .arrows .remembered", 1)
	page.visible("#set-collector, .story", 0)
	page.click("#everything")
	page.visible("#set-collector, .story", 2)

	page.visit("source=barrier&a.collector=zgc&pause=0&phase=chosen")
	page.shows(".caption", "While the program runs, the collector will mark")
	page.press("", kb.ArrowRight+kb.ArrowRight)
	page.boxes(".box.marked", "shop", "inbox")
}

func testDeadHolder(t *testing.T, open opener) {
	page := open("nepotism")
	page.visible(".story p", 0)
	page.reveal()
	page.shows(".story", "nepotism")
	page.inView(".caption, .areas")
	holder := page.text("[data-kind=old] .box.garbage.holder > span")
	assert.Regexp(t, `^job \d+$`, holder)
	page.shows(".caption", "Nothing uses “"+holder+"” any more")
	page.visible(".areas .arrows .remembered.current", 1)
}

func testPrediction(_ *testing.T, open opener) {
	page := open("copying", "holes")
	page.visible("#answer, #experiment, #verdict", 0)
	page.visible(".pane", 1)
	page.visible(".control", 1)

	page.click(".guess")
	page.visible("#answer", 0)
	page.press("", "r")
	page.shows("#answer", "Not quite. The answer: No more.")
	page.press("", "b")
	page.shows("#verdict",
		"From A to B, the amount allocated rises 2.3-fold (896 B to 2 KiB), but the amount copied stays at 512 B.")
	page.click("#compare")
	page.visible("#verdict", 0)
	page.click("#compare")
	page.shows("#verdict", "stays at 512 B")

	page.press("", "n")
	page.shows("#title", "photo")
	page.visible("#answer, #verdict, .badge, #next-lesson", 0)
	page.tryChange()
	page.shows("#verdict", "A runs out of memory after allocating 2 KiB, while B runs to the end.")
	page.visit("source=holes&compare=1")
	page.shows("#verdict", "Each of A and B runs out of memory")
}

func testClassOnAPhone(t *testing.T, open opener) {
	lessons := []struct {
		name string
		// guess counts from 1. Shown is what shows the answer, and verdict a part of the sentence on the change.
		guess          int
		shown, verdict string
	}{
		{"garbage", 2, ".areas .garbage", "objects left rises from 4 to 5"},
		{"holes", 3, ".areas .hole", "A runs out of memory"},
		{"copying", 3, ".areas .garbage", "copied stays at 512 B"},
		{"barrier", 2, ".areas .holder", "marked or copied rises"},
		{"regions", 2, ".tgc .cited", "garbage left in the heap rises"},
	}
	var names []string
	for _, lesson := range lessons {
		names = append(names, lesson.name)
	}
	page := open(append(names, "generations")...)
	page.resize(390, 844)
	for _, lesson := range lessons {
		page.eventually("location.hash", "source="+lesson.name)
		page.settle()
		page.inView("#reveal, .caption, .heap .map")
		page.tap(fmt.Sprintf(".guess:nth-of-type(%d)", lesson.guess))
		page.tap("#reveal")
		page.shows("#answer", "You were right")
		page.startsInView(lesson.shown)
		page.inView("#answer, .caption")
		assert.LessOrEqual(t, evaluate[int](page, "document.documentElement.scrollWidth"), 390, lesson.name)

		page.await(`window.caption = document.querySelector(".caption").innerText`)
		page.tap("#back")
		page.eventually(`document.querySelector(".caption").innerText !== window.caption`, "true")
		page.tap("#experiment")
		page.shows("#verdict", lesson.verdict)
		page.settle()
		page.tap("#next-lesson")
	}
	page.shows("#title", "collect only the young")
}
