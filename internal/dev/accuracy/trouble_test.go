package accuracy_test

import (
	"testing"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const trouble = "../../../testdata/trouble/"

func TestG1WithHumongousObjectsAndInCollapse(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := comparison{name: "trouble"}
	pauses, full := c.percent("Young and mixed pauses", 20), c.count("Full collections", 2)
	single := newTable("Program", "JDK", "Young + mixed", "Real", "Cycles", "Real", "Evacuation failures", "Real",
		"Full", "Real")
	for _, measured := range tsv.Read(t, trouble+"truth.tsv") {
		r := replayG1(t, load(t, trouble+measured["program"]+".yaml"), measured)
		pauses.add(r.name(), beyond(t, r.evacuations(), measured, "young", "mixed"))
		full.add(r.name(), outside(t, r.Pauses[sim.Full], measured, "full"))
		single.row("`%s` | %s | %d | %s | %d | %s | %d | %s | %d | %s", measured["program"], measured["jdk"],
			r.evacuations(), r.realEvacuations(t),
			r.ConcurrentCycles, realRange(measured, "concurrent_cycles"),
			r.EvacuationFailures, realRange(measured, "evacuation_failures"),
			r.Pauses[sim.Full], realRange(measured, "full"))
	}
	c.finish(t)
	publish(t, "trouble", single)
}

// gap returns the distance between the span of two simulated counts and the real runs' range.
func gap(t *testing.T, a, b int, measured tsv.Row, column string) float64 {
	low, high := measured.Float(t, column+"_min"), measured.Float(t, column+"_max")
	return max(0, low-float64(max(a, b)), float64(min(a, b))-high)
}

// A JVM has about 1 MiB of its own in the heap, so its figures should lie between those of the same
// heap and of the next smaller one.
func TestG1InAStarvedHeap(t *testing.T) {
	t.Parallel()
	c := comparison{name: "starved"}
	failures, full := c.count("Evacuation failures", 0), c.count("Full collections", 0)
	single := newTable("Program", "JDK", "Young + mixed", "Real", "Evacuation failures", "Real", "Full", "Real")
	for _, measured := range tsv.Read(t, trouble+"starved.tsv") {
		s := timedAs(t, asReplayed(t, measured["program"]), trouble+measured["program"]+".log.gz")
		same := replayG1(t, s, measured)
		smaller := (same.PeakCommitted - 2*units.MiB).String()
		measured["flags"] += " -Xms" + smaller + " -Xmx" + smaller
		less := replayG1(t, s, measured)

		failures.add(same.name(),
			gap(t, same.EvacuationFailures, less.EvacuationFailures, measured, "evacuation_failures"))
		full.add(same.name(), gap(t, same.Pauses[sim.Full], less.Pauses[sim.Full], measured, "full"))
		single.row("`%s` | %s | %d, %d | %s | %d, %d | %s | %d, %d | %s", measured["program"], measured["jdk"],
			same.evacuations(), less.evacuations(), same.realEvacuations(t),
			same.EvacuationFailures, less.EvacuationFailures, realRange(measured, "evacuation_failures"),
			same.Pauses[sim.Full], less.Pauses[sim.Full], realRange(measured, "full"))
	}
	c.finish(t)
	publish(t, "starved", single)
}
