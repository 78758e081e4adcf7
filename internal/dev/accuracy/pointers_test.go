package accuracy_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const pointers = "../../../testdata/pointers/"

const (
	// leastPromoted is the promotion below which, if both are, a run's is not judged: a few hundred samples decide it.
	leastPromoted = 8 * units.MiB
	// leastCards is the cards from which their count bears on a pause's length.
	leastCards = 10_000
)

// recordingOf finds a program's recording in whichever folder has it.
func recordingOf(t *testing.T, program string) scenario.Scenario {
	switch program {
	case "cache", "xml", "session", "script", "batch":
		return load(t, services+program+"/lifetimes.csv.gz")
	case "stream", "lisp", "broker", "sheet":
		return load(t, pointers+program+"/lifetimes.csv.gz")
	}
	return recording(t, program)
}

// suiteRuns returns the runs with fixed sizes of the suite's held-out programs, or of its others. Only Serial's
// generations keep their sizes in the tight heap.
func suiteRuns(t *testing.T, heldOut string) (runs []tsv.Row) {
	for _, program := range tsv.Read(t, suite+"programs.tsv") {
		if program["held_out"] != heldOut {
			continue
		}
		for _, config := range []string{"g1-fixed", "serial-fixed", "parallel-fixed", "serial-tight"} {
			collector, sizing, _ := strings.Cut(config, "-")
			run := realRun(t, program["name"], collector, sizing)
			run["config"], run["full_min"], run["full_max"] = "suite-"+config, run["full"], run["full"]
			runs = append(runs, run)
		}
	}
	return runs
}

func compareWithPointers(t *testing.T, name string, runs []tsv.Row) {
	c := comparison{name: name}
	promoted := c.percent("Bytes promoted", 20).medianWithin(5)
	full, cards := c.count("Full collections", 1), c.factor("Cards scanned under G1", 2)
	single := newTable("Program", "Run", "Promoted MiB", "Real", "Error", "Full", "Real", "Cards", "Real")
	for _, measured := range runs {
		s := recordingOf(t, measured["program"])
		if measured["jdk"] != "" {
			s.JDK = int(measured.Int(t, "jdk"))
		}
		summary, _ := replay(t, s, measured)
		run, realPromoted := runName(measured), measured.Float(t, "promoted_bytes")
		promotedOff, simulatedCards, realCards := "", "", ""
		if realPromoted >= float64(leastPromoted) || summary.PromotedBytes >= leastPromoted {
			promotedOff = fmt.Sprintf("%+.1f%%", promoted.add(run, off(t, summary.PromotedBytes, measured, "promoted_bytes")))
		}
		full.add(run, outside(t, summary.Pauses[sim.Full], measured, "full"))
		if realCards = measured["cards"]; realCards != "" {
			simulatedCards = fmt.Sprint(summary.CardsScanned)
			if ratio := float64(summary.CardsScanned) / measured.Float(t, "cards"); measured.Int(t, "cards") > leastCards {
				cards.add(run, math.Max(ratio, 1/ratio))
			}
		}
		single.row("`%s` | `%s` | %d | %.0f | %s | %d | %s | %s | %s", measured["program"], measured["config"],
			summary.PromotedBytes/units.MiB, realPromoted/float64(units.MiB), promotedOff,
			summary.Pauses[sim.Full], realRange(measured, "full"), simulatedCards, realCards)
	}
	publish(t, name, single)
	c.finish(t)
}

func TestPointersOnTheProgramsThatShapedThem(t *testing.T) {
	long.Only(t)
	t.Parallel()
	runs := slices.Concat(tsv.Read(t, pointers+"truth.tsv"), tsv.Read(t, data+"generations.tsv"), suiteRuns(t, "no"))
	for _, program := range programs {
		for _, config := range fixedYoung {
			runs = append(runs, truth(t, program, config))
		}
	}
	compareWithPointers(t, "pointers", runs)
}

func TestPointersOnHeldOutPrograms(t *testing.T) {
	t.Parallel()
	compareWithPointers(t, "pointers held out", suiteRuns(t, "yes"))
}
