package accuracy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const trouble = "../../../testdata/trouble/"

func TestG1WithHumongousObjectsAndInCollapse(t *testing.T) {
	figures := newTable("Program", "JDK", "Young + mixed", "Real", "Cycles", "Real", "Evacuation failures", "Real", "Full", "Real")
	var missed []string
	for _, measured := range tsv.Read(t, trouble+"truth.tsv") {
		s, err := scenario.Load(trouble + measured["program"] + ".yaml")
		require.NoError(t, err)
		r := replayG1(t, s, measured)
		if pauses := beyond(t, r.evacuations(), measured, "young", "mixed"); pauses < -20 || pauses > 20 {
			missed = append(missed, r.name()+": pauses")
		}
		if outside(t, r.Pauses[sim.Full], measured, "full") > 2 {
			missed = append(missed, r.name()+": full collections")
		}
		figures.row("`%s` | %s | %d | %s | %d | %s | %d | %s | %d | %s", measured["program"], measured["jdk"],
			r.evacuations(), r.realEvacuations(t), r.ConcurrentCycles, realRange(measured, "concurrent_cycles"),
			r.EvacuationFailures, realRange(measured, "evacuation_failures"), r.Pauses[sim.Full], realRange(measured, "full"))
	}
	assert.Equal(t, []string{
		"humongous-references 17: pauses", "humongous-references 17: full collections", "humongous-references 21: pauses",
	}, missed, "the page says why")
	publish(t, "trouble", figures)
}

// A JVM has about 1 MiB of its own in the heap, so its figures should lie between those of the same
// heap and of the next smaller one.
func TestG1InAStarvedHeap(t *testing.T) {
	figures := newTable("Program", "JDK", "Young + mixed", "Real", "Evacuation failures", "Real", "Full", "Real")
	var missed []string
	for _, measured := range tsv.Read(t, trouble+"starved.tsv") {
		s := recording(t, measured["program"])
		s.Workload.Literal = true
		s = timedAs(t, s, trouble+measured["program"]+".log.gz")
		same := replayG1(t, s, measured)
		smaller := (same.PeakCommitted - 2*units.MiB).String()
		measured["flags"] += " -Xms" + smaller + " -Xmx" + smaller
		less := replayG1(t, s, measured)
		for column, counts := range map[string][2]int{
			"full": {same.Pauses[sim.Full], less.Pauses[sim.Full]}, "evacuation_failures": {same.EvacuationFailures, less.EvacuationFailures},
		} {
			if int64(min(counts[0], counts[1])) > measured.Int(t, column+"_max") || int64(max(counts[0], counts[1])) < measured.Int(t, column+"_min") {
				missed = append(missed, same.name()+": "+column)
			}
		}
		figures.row("`%s` | %s | %d, %d | %s | %d, %d | %s | %d, %d | %s", measured["program"], measured["jdk"],
			same.evacuations(), less.evacuations(), same.realEvacuations(t), same.EvacuationFailures, less.EvacuationFailures,
			realRange(measured, "evacuation_failures"), same.Pauses[sim.Full], less.Pauses[sim.Full], realRange(measured, "full"))
	}
	assert.ElementsMatch(t, []string{
		"h2 starved-17: full", "h2 starved-17: evacuation_failures",
		"lucene starved-17: evacuation_failures", "javac starved-17: evacuation_failures",
	}, missed, "the page says why")
	publish(t, "starved", figures)
}
