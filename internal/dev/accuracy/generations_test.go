package accuracy_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// outside returns how far a figure is from the nearer end of the real runs' range.
func outside(t *testing.T, simulated int, measured tsv.Row, column string) float64 {
	return max(0, measured.Float(t, column+"_min")-float64(simulated), float64(simulated)-measured.Float(t, column+"_max"))
}

// compareGenerations adds a run under Serial or Parallel to a table, and holds it to the limits.
func compareGenerations(t *testing.T, figures *table, s scenario.Scenario, want tsv.Row) {
	s.JDK = int(want.Int(t, "jdk"))
	got, _ := replay(t, s, want)
	name := want["program"] + " " + want["config"]
	copied := off(t, got.SurvivorBytes+got.PromotedBytes, want, "survivor_bytes", "promoted_bytes")
	assert.LessOrEqual(t, outside(t, got.Pauses[sim.Young], want, "young")/want.Float(t, "young"), 0.06, "young pauses of %s", name)
	assert.LessOrEqual(t, outside(t, got.Pauses[sim.Full], want, "full"), 1.0, "full collections of %s", name)
	assert.LessOrEqual(t, math.Abs(copied), 15.0, "bytes copied of %s", name)
	figures.row("`%s` | `%s` | %d | %s | %d | %s | %+.1f%% | %+.1f%% | %+.1f%%", want["program"], want["config"],
		got.Pauses[sim.Young], realRange(want, "young"), got.Pauses[sim.Full], realRange(want, "full"),
		off(t, got.SurvivorBytes, want, "survivor_bytes"), off(t, got.PromotedBytes, want, "promoted_bytes"), copied)
}

func newGenerationsTable() *table {
	return newTable("Program", "Run", "Young pauses", "Real", "Full", "Real", "Survivor bytes", "Promoted bytes", "Both")
}

func TestSerialAndParallelAgainstHotSpot(t *testing.T) {
	figures := newGenerationsTable()
	for _, want := range tsv.Read(t, data+"generations.tsv") {
		compareGenerations(t, figures, recording(t, want["program"]), want)
	}
	publish(t, "generations", figures)
}

func TestSerialAndParallelOnAThreadedService(t *testing.T) {
	s, err := scenario.Load(corpus.Path(t, "services", "cache", "lifetimes.csv.gz"))
	require.NoError(t, err)
	figures := newGenerationsTable()
	for _, want := range tsv.Read(t, corpus.Path(t, "services", "truth.tsv")) {
		if !strings.Contains(want["flags"], "UseG1GC") {
			compareGenerations(t, figures, s, want)
		}
	}
	publish(t, "generations service", figures)
}
