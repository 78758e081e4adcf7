package accuracy_test

import (
	"fmt"
	"math"
	"slices"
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
	switch {
	case slices.Contains(programs, program):
		return recording(t, program)
	case slices.Contains([]string{"cache", "xml", "session", "script", "batch"}, program):
		return load(t, services+program+"/lifetimes.csv.gz")
	}
	return load(t, pointers+program+"/lifetimes.csv.gz")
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
	runs := slices.Concat(tsv.Read(t, pointers+"truth.tsv"), tsv.Read(t, data+"generations.tsv"))
	for _, program := range programs {
		for _, config := range fixedYoung {
			runs = append(runs, truth(t, program, config))
		}
	}
	compareWithPointers(t, "pointers", runs)
}

func TestPointersOnNewPrograms(t *testing.T) {
	compareWithPointers(t, "pointers held out", tsv.Read(t, pointers+"held-out.tsv"))
}
