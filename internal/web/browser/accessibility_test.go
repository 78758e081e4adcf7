package browser

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
)

func testAccessibility(t *testing.T, in browser) {
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil {
		t.Skip("no browser audit: run npm ci in internal/web")
	}
	page := openerOf(in, t, static)("tgc-table", "no-room", "numa")
	evaluate[bool](page, string(axe)+"; true")
	audit := func(state string) {
		for range 2 {
			// Contrast is judged once the page has finished fading in.
			found := page.await(`await Promise.allSettled(document.getAnimations().map(each => each.finished));
				const {violations, passes} = await axe.run({preload: false});
				if (!passes.some(({id}) => id === "color-contrast")) return "contrast was not judged";
				return violations.filter(({impact}) => ["serious", "critical"].includes(impact)).map(({id, nodes}) => id + ": " + nodes.map(n => n.target))`)
			assert.Equal(t, "[]", found, "%s, %s",
				state, evaluate[string](page, "document.documentElement.dataset.theme"))
			evaluate[bool](page, `document.querySelector("#theme").click(), true`)
		}
	}
	audit("a lesson")
	page.visit("source=no-room&compare=1&b.heap.size=24m&pause=4&phase=after")
	audit("side by side")
	page.visit("source=numa&pause=9&phase=chosen")
	evaluate[bool](page,
		`document.querySelector("#edit")?.click(), document.querySelector("#help").showPopover(), true`)
	audit("help and the editor")
}
