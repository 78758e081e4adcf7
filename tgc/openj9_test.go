package tgc_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

// measuredShape has the shape of the measured JVM: 96 regions of 1m, two nodes, and ages up to 6.
func measuredShape() *sim.Pause {
	b := &sim.BalancedPause{
		RegionsByAge: make([]int, 7), Threads: []int{1, 1, 1},
		RememberedSetSize: 10485, RememberedSetLimit: 83880, RememberedSets: make([]sim.RememberedSet, 96),
	}
	for context := range region.Context(3) {
		for age := range region.Age(7) {
			b.Groups = append(b.Groups, sim.Group{Context: context, Age: age, ProjectedSurvivalRate: 1})
		}
	}
	regions := make([]sim.RegionState, 96)
	return &sim.Pause{
		Kind: sim.Partial, Balanced: b, Before: regions, After: regions,
		NUMA: &sim.NUMAStats{Threads: []int{0, 0}, Workers: []int{0, 0}},
	}
}

func fromOpenJ9(t *testing.T, table tgc.Table) string {
	text, err := os.ReadFile("testdata/" + string(table) + ".openj9.txt")
	require.NoError(t, err)
	return string(text)
}

func TestTablesOfFiguresAreOpenJ9sToTheByte(t *testing.T) {
	p := measuredShape()
	for context, g := range []struct{ live, missed units.Bytes }{
		{4_625_000, 5 * 519_045}, {33_100, 33_554}, {584, 1049},
	} {
		group := &p.Balanced.Groups[7*context]
		group.ProjectedLive, group.ProjectionError, group.RegionsAfter = g.live, g.missed, []int{5, 1, 1}[context]
	}
	for id := range 8 {
		p.Balanced.RememberedSets[id].Cards = 3
	}
	for _, table := range []tgc.Table{tgc.ProjectedStats, tgc.RememberedSetCardList} {
		assert.Equal(t, fromOpenJ9(t, table), printed(t, tgc.Options{Tables: []tgc.Table{table}}, p))
	}
}

// The JVM counts its own threads and idle regions, so these two are held to its words and its columns.
func TestTablesOfPlacementHaveOpenJ9sLayout(t *testing.T) {
	padded, plain := regexp.MustCompile(`(AC|Count|AO|IDLE|MARKED) +\d+`), regexp.MustCompile(`\d+`)
	layout := func(text string) string {
		text = padded.ReplaceAllStringFunc(text, func(field string) string {
			label := strings.TrimRight(field, " 0123456789")
			return label + strings.Repeat("_", len(field)-len(label))
		})
		return plain.ReplaceAllString(text, "N")
	}
	for _, table := range []tgc.Table{tgc.AllocationContext, tgc.NUMA} {
		assert.Equal(t, layout(fromOpenJ9(t, table)),
			layout(printed(t, tgc.Options{Tables: []tgc.Table{table}}, measuredShape())))
	}
}

func TestUncommittedRegionsAreNeitherCommittedNorFree(t *testing.T) {
	p := measuredShape()
	p.Before[95].Uncommitted = true
	assert.Contains(t, printed(t, tgc.Options{Tables: []tgc.Table{tgc.NUMA}}, p),
		"has 96 regions (95 committed, 95 free)")
}

func TestReturnAtChoiceAddsOneRow(t *testing.T) {
	p := twoContexts()
	for i, rate := range []float64{1, 0.5, 0.875, 1} {
		p.Balanced.Groups[i].SurvivalRateAtChoice = rate
	}
	got := printed(t, tgc.Options{Tables: []tgc.Table{tgc.ReturnAtChoice}}, p)
	assert.Equal(t, printed(t, tgc.Options{Tables: dynamic}, p)+" RORSel      0   500   125     0\n", got)
}
