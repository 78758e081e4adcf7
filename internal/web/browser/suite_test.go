package browser

import (
	"testing"

	"github.com/regionsim/regionsim/internal/dev/long"
)

// check is one test, which is given a browser or a way to open a page in one.
type check[Means any] struct {
	name string
	run  func(*testing.T, Means)
}

// opener opens a page with controls that offers the sources, and waits for the first one.
type opener func(sources ...string) tab

func openerOf(in browser, t testing.TB, start host) opener {
	return func(sources ...string) tab {
		page := openTab(in, t, start(t, sources...))
		page.eventually(`document.querySelector(".caption")?.innerText.length > 0`, "true")
		page.settle()
		return page
	}
}

var reportChecks = []check[browser]{
	{"it steps, scrubs and plays", testPlayer},
	{"a link opens on its pause, which explains itself", testExplanations},
	{"a scenario's text stays text", testTextStaysText},
	{"a run with no pause says so", testNoPause},
	{"a click on a bar goes to that pause", testBar},
	{"it advises only what its reader can do", testReportAdvice},
}

// pageChecks hold for the served page and for the site.
var pageChecks = []check[opener]{
	{"a slider reruns the lesson until memory runs out", testSlider},
	{"old figures are marked, and a download has the controls' settings", testOldFigures},
	{"a long run holds up neither the player, a download nor the next setting", testLongRun},
	{"menu, controls and figures agree when a source is slow or fails", testChangeOfSource},
	{"two configurations share one clock", testCompare},
	{"totals are the command's", testTotals},
	{"text, caption and map agree", testAgreement},
	{"Back returns to the earlier lesson and pause", testBack},
	{"the keyboard keeps its place", testKeyboard},
	{"rows of the TGC table light their regions", testRows},
	{"two files of one name are told apart, and warnings are shown", testNamesakes},
	{"every lesson opens on its moment, with its panel in view", testEveryLesson},
	{"a collector without generations is shown with none", testNoGenerations},
	{"garbage stays garbage at a remark", testGarbageAtRemark},
	{"a cut run, a model and a size say what they are", testLabels},
	{"Compare keeps side B, and Reset gives the lesson back", testCompareAndReset},
	{"hasty steps leave the history as it was", testHastyHistory},
	{"a tap selects the row under the finger, with a map in view", testTappedRows},
	{"the projector's view is driven by keys, and eden fills", testProjector},
	{"the trade-off has the command's figures, and a point opens its run", testTradeoff},
	{"ZGC is shown with its phases, stalls and pages", testZGC},
	{"a collection is stepped through object by object, under any collector", testObjects},
	{"a dead job is seen to keep the queue alive", testDeadHolder},
	{"a lesson asks before it answers, and sums up a comparison", testPrediction},
	{"the first class can be taken by touch on a phone", testClassOnAPhone},
}

var siteChecks = []check[browser]{
	{"any link shows its lesson before the simulator has loaded", testLoading},
	{"dropped files run and go nowhere", testDrop},
	{"a lesson can be edited, with errors at their line", testEditor},
	{"nothing typed is lost", testNothingTypedIsLost},
}

// onceChecks are slow, and of things that do not differ between browsers.
var onceChecks = []check[browser]{
	{"a spike of a thinned run can be clicked", testSpike},
	{"a new setting stops the worker's run", testWorkerIsStopped},
	{"the site gives the command's pauses", testSamePauses},
	{"a log opens beside other work, and stays marked as a model", testFittedLog},
	{"a served page outlives its server", testOutlivedServer},
	{"a run that is stopped is labelled as a part", testStoppedRun},
	{"an audit finds nothing serious in either theme", testAccessibility},
}

func TestChromium(t *testing.T) {
	in := startChromium(t)
	runChecks(t, "report", in, reportChecks)
	if long.Wanted() {
		runPageChecks(t, in, static)
		runChecks(t, "site", in, siteChecks)
		runChecks(t, "once", in, onceChecks)
	}
}

// TestFirefox has the served page where Chromium has the site, so that each check meets both.
func TestFirefox(t *testing.T) {
	long.Only(t)
	in := startFirefox(t)
	runChecks(t, "report", in, reportChecks)
	runPageChecks(t, in, served)
	runChecks(t, "site", in, siteChecks)
}

func runChecks(t *testing.T, group string, in browser, checks []check[browser]) {
	for _, each := range checks {
		t.Run(group+": "+each.name, func(t *testing.T) { each.run(t, in) })
	}
}

func runPageChecks(t *testing.T, in browser, start host) {
	for _, each := range pageChecks {
		t.Run("page: "+each.name, func(t *testing.T) { each.run(t, openerOf(in, t, start)) })
	}
}
