package accuracy_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/observe/profile"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

var (
	// liveMultiples are the heap sizes in which selectors are judged, as multiples of a program's peak live size.
	liveMultiples = []float64{2, 2.5, 3, 3.5, 4}
	realSelectors = []string{"rate-of-return", "projected-survival", "payback"}
)

// gcWork returns a recording's gc_cpu_ms under Balanced, with the default region size.
func gcWork(t *testing.T, s scenario.Scenario, selector string, heap units.Bytes) float64 {
	require.NoError(t, s.Set("balanced.selector", selector))
	require.NoError(t, s.Set("heap.size", fmt.Sprintf("%dm", heap/units.MiB)))
	m := measure(t, s)
	require.Equal(t, sim.OK, m.Outcome, "%s in %v", selector, heap)
	return float64(m.GCCPU)
}

// ratios has, for each selector, the GC work of some runs over that of nursery-only.
type ratios map[string][]float64

func (r ratios) mean(selector string) float64 {
	var logs float64
	for _, ratio := range r[selector] {
		logs += math.Log(ratio)
	}
	return math.Exp(logs / float64(len(r[selector])))
}

func (r ratios) add(more ratios) {
	for selector, list := range more {
		r[selector] = append(r[selector], list...)
	}
}

func (r ratios) addRow(figures *table, name string, heldOut string) {
	figures.row("%s | %s | %.3f | %.3f | %.3f | %.2f", name, heldOut,
		r.mean("rate-of-return"), r.mean("projected-survival"), r.mean("payback"), slices.Max(r["payback"]))
}

// compareSelectors runs the real selectors in every heap. The oracle takes as long as ten runs, so it gets
// only the middle one, and is returned apart with the others' ratios there.
func compareSelectors(t *testing.T, program string) (all, middle ratios) {
	s := recording(t, program)
	run, err := profile.NewRun(s)
	require.NoError(t, err)
	p, err := run.Execute(t.Context())
	require.NoError(t, err)
	all, middle = ratios{}, ratios{}
	for i, multiple := range liveMultiples {
		heap := units.Bytes(multiple * float64(p.PeakLive))
		baseline, here := gcWork(t, s, "nursery-only", heap), ratios{}
		for _, selector := range realSelectors {
			here[selector] = []float64{gcWork(t, s, selector, heap) / baseline}
		}
		all.add(here)
		if i == len(liveMultiples)/2 {
			middle = here
			middle["oracle"] = []float64{gcWork(t, s, "oracle", heap) / baseline}
		}
	}
	return all, middle
}

func TestSelectorsOnTheSuite(t *testing.T) {
	long.Only(t)
	t.Parallel()
	figures := newTable("Program", "Held out", "`rate-of-return`", "`projected-survival`", "`payback`", "Its worst heap")
	byHeldOut, withOracle := map[string]ratios{"no": {}, "yes": {}}, ratios{}
	for _, program := range tsv.Read(t, suite+"programs.tsv") {
		all, middle := compareSelectors(t, program["name"])
		assert.LessOrEqual(t, middle.mean("oracle"), min(1, middle.mean("payback")), program["name"])
		withOracle.add(middle)
		byHeldOut[program["held_out"]].add(all)
		if program["held_out"] == "yes" {
			all.addRow(figures, "`"+program["name"]+"`", "yes")
		}
	}
	heldOut := byHeldOut["yes"]
	heldOut.addRow(figures, "**Those four**", "yes")
	byHeldOut["no"].addRow(figures, "The other eight", "no")
	publish(t, "selectors", figures)

	for _, selector := range realSelectors {
		assert.Less(t, withOracle.mean("oracle"), withOracle.mean(selector), selector)
	}
	t.Logf("in the middle heap the oracle costs %.3f, and payback %.3f",
		withOracle.mean("oracle"), withOracle.mean("payback"))
	assert.LessOrEqual(t, heldOut.mean("payback"), 0.98)
	openJ9 := min(heldOut.mean("rate-of-return"), heldOut.mean("projected-survival"))
	assert.LessOrEqual(t, heldOut.mean("payback")/openJ9, 0.95)
}
