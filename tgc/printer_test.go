package tgc_test

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/tgc"
	"github.com/regionsim/regionsim/units"
)

var (
	dynamic       = []tgc.Table{tgc.DynamicCollectionSet}
	markIncrement = &sim.Pause{Kind: sim.MarkIncrement, Balanced: &sim.BalancedPause{}}
)

func printed(t *testing.T, options tgc.Options, pauses ...*sim.Pause) string {
	t.Helper()
	config := sim.DefaultConfig()
	config.Heap.RegionSize = units.MiB
	var out strings.Builder
	printer, err := tgc.NewPrinter(&out, config, options)
	require.NoError(t, err)
	for _, pause := range pauses {
		require.NoError(t, printer.Observe(pause))
	}
	require.NoError(t, printer.Close())
	return out.String()
}

func TestThinnedTablesKeepTheirAverages(t *testing.T) {
	pauses, all := sequence(t, "seq1-age4")
	tablePattern := regexp.MustCompile(`(?s)\n {13}0.*? RcBcA [^\n]*\n`)
	tables := tablePattern.FindAllString(all, -1)
	require.Len(t, tables, 12)
	for _, c := range []struct {
		options tgc.Options
		want    []string
		says    string
	}{
		{tgc.Options{Every: 5}, []string{tables[4], tables[9]}, "Collection 10 (pause 9, partial)"},
		{
			tgc.Options{Every: 5, Last: true}, []string{tables[4], tables[9], tables[11]},
			"shown for 3 of 12 collections",
		},
		{tgc.Options{Every: 6, Last: true}, []string{tables[5], tables[11]}, "shown for 2 of 12 collections"},
		{tgc.Options{Last: true}, tables[11:], "shown for 1 of 12 collections"},
		{tgc.Options{Every: 13}, nil, "shown for 0 of 12 collections; --tgc-every 1 prints them all"},
	} {
		c.options.Tables = dynamic
		got := printed(t, c.options, append(pauses, markIncrement)...)
		assert.Equal(t, c.want, tablePattern.FindAllString(got, -1))
		assert.Contains(t, got, c.says)
	}
	assert.Equal(t, all, printed(t, tgc.Options{Tables: dynamic, Every: 1, Last: true}, pauses...))
}

// twoContexts is a collection on two nodes, small enough to check by eye.
func twoContexts() *sim.Pause {
	return &sim.Pause{
		Kind: sim.Partial,
		NUMA: &sim.NUMAStats{Threads: []int{3, 0}, Workers: []int{1, 1}},
		Before: []sim.RegionState{
			{Kind: region.Eden, Context: 1}, {Kind: region.Eden, Context: 1, Node: 1},
			{Kind: region.Aged}, {Kind: region.Free, Node: 1}, {Kind: region.Leaf, Context: 1},
		},
		After: []sim.RegionState{{}, {Node: 1}, {Kind: region.Aged}, {Kind: region.Aged, Context: 1, Node: 1}, {}},
		Balanced: &sim.BalancedPause{
			RegionsByAge: []int{1, 1}, Threads: []int{0, 3},
			Groups: []sim.Group{
				{SurvivalRate: 1, ProjectedSurvivalRate: 1},
				{Age: 1, SurvivalRate: 0.75, ProjectedSurvivalRate: 0.999, RegionsAfter: 1, ProjectedLive: units.MiB},
				{
					Context: 1, SurvivalRate: 0.25, ProjectedSurvivalRate: 0.25, ProjectedLive: 512 * units.KiB,
					RegionsAfter: 2, LeafRegionsAfter: 1, ProjectionError: 256 * units.KiB,
					ReclaimableRegionsBefore: 2, ReclaimableBytesBefore: 2 * units.MiB,
					ReclaimableBytesAfter: 512 * units.KiB,
				},
				{Context: 1, Age: 1, SurvivalRate: 1, ProjectedSurvivalRate: 1},
			},
			RememberedSetSize: 20000, RememberedSetLimit: 160000,
			RememberedSets: []sim.RememberedSet{
				{}, {Cards: 10000}, {Age: 1, Tracking: heap.Stable}, {Cards: 10001}, {},
			},
		},
	}
}

func TestOtherTables(t *testing.T) {
	for table, want := range map[tgc.Table]string{
		tgc.ProjectedStats: `
                 0     1
            ------------
PrLvB            0 1.00m
PrLvB   AC 1  512k     0
PrISR         100%   99%
PrISR   AC 1   25%  100%

Cmpt Grp         0     1   all
            ------------
AvAbDv       NoRgn 0.000
AvAbDv  AC 1 0.250 NoRgn 0.125
`,
		tgc.NUMA: `NUMA node 0 has 0 regions (0 committed, 0 free) 0 threads (0 GC threads)
NUMA node 1 has 3 regions (3 committed, 0 free) 4 threads (1 GC threads)
NUMA node 2 has 2 regions (2 committed, 1 free) 1 threads (1 GC threads)
`,
		tgc.AllocationContext: "" +
			"AC   0 GCSTART MPAOL regionCount     1 (AO     0 AO_IDLE     0 AO_MARKED     1) mutatorCount   0 " +
			"numaNode 0 (0 local, 1 foreign)\n" +
			"AC   1 GCSTART MPAOL regionCount     2 (AO     2 AO_IDLE     0 AO_MARKED     0) mutatorCount   3 " +
			"numaNode 1 (1 local, 1 foreign)\n" +
			"AC sum GCSTART MPAOL regionCount     3 (total 5) \n" +
			"AC   0 GCEND   MPAOL regionCount     1 (AO     0 AO_IDLE     0 AO_MARKED     1) mutatorCount   0 " +
			"numaNode 0 (0 local, 1 foreign)\n" +
			"AC   1 GCEND   MPAOL regionCount     1 (AO     0 AO_IDLE     0 AO_MARKED     1) mutatorCount   3 " +
			"numaNode 1 (0 local, 1 foreign)\n" +
			"AC sum GCEND   MPAOL regionCount     2 (total 5) \n",
		tgc.RememberedSetCardList: `{RSCL: 20001 (20.00%) total reference cards to regions; max 160000 per region}
{RSCL: Histogram of reference cards TO regions after CopyForward. Duplicates percentage in brackets left to the region count. }
{RSCL: Refs       =    0 <=10000 <=20000 <=30000 <=40000 <=50000 <=60000 <=70000 <=80000 <=90000  <= 97K  <=107K  <=117K  <=126K  <=136K  <=146K  <=156K      OF }
{RSCL: age  0          2       1       1       0       0       0       0       0       0       0       0       0       0       0       0       0       0       0 }
{RSCL: age  1          0       0       0       0       0       0       0       0       0       0       0       0       0       0       0       0       0       1 }
{RSCL: Total duplicates: 0% }
`,
	} {
		assert.Equal(t, want, printed(t, tgc.Options{Tables: []tgc.Table{table}}, twoContexts()), table)
	}
}

func TestPercentReclaimedAddsOneRow(t *testing.T) {
	plain := printed(t, tgc.Options{Tables: dynamic}, twoContexts())
	got := printed(t, tgc.Options{Tables: []tgc.Table{tgc.PercentReclaimed}}, twoContexts())
	assert.Equal(t, plain+" RcPct       0     0    75     0\n", got)
}

func TestColorAddsOnlyEscapes(t *testing.T) {
	got := printed(t, tgc.Options{Tables: dynamic, Color: true}, twoContexts())
	assert.Regexp(t, `\x1b\[7m    0\x1b\[\d+m     1\n`, got, "only age 0 was collected")
	assert.Contains(t, got, "\x1b[33m  250")
	assert.Contains(t, got, "\x1b[36;1m  750")
	assert.Equal(t, printed(t, tgc.Options{Tables: dynamic}, twoContexts()),
		regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(got, ""))
}

func TestGlossaryCoversEveryRowOnce(t *testing.T) {
	var history tgc.History
	got := printed(t, tgc.Options{Tables: dynamic, Glossary: true}, twoContexts(), twoContexts())
	for i, row := range history.Add(twoContexts()) {
		term := tgc.Glossary()[i]
		assert.Equal(t, row.Label, term.Label)
		assert.Equal(t, 1, strings.Count(got, term.Meaning))
	}
	assert.NotRegexp(t, `.{101}`, got)
}

func TestParseTables(t *testing.T) {
	tables, err := tgc.ParseTables("-Xtgc:NUMA, dynamiccollectionset,")
	require.NoError(t, err)
	assert.Equal(t, []tgc.Table{tgc.NUMA, tgc.DynamicCollectionSet}, tables)
	tables, err = tgc.ParseTables("None")
	require.NoError(t, err)
	assert.Empty(t, tables)
	_, err = tgc.ParseTables("numa,copyForward")
	assert.ErrorContains(t, err, `no table named "copyForward"; choose from dynamicCollectionSet`)
}

func TestNewPrinterRefusesBadOptions(t *testing.T) {
	_, err := tgc.NewPrinter(io.Discard, sim.Config{}, tgc.Options{Every: -1})
	require.ErrorContains(t, err, "give 1 or more")
	_, err = tgc.NewPrinter(io.Discard, sim.Config{}, tgc.Options{Tables: []tgc.Table{"heap"}})
	require.ErrorContains(t, err, `no table named "heap"`)
}

func FuzzParseTables(f *testing.F) {
	f.Add("all,none")
	f.Add("-Xtgc:projectedStats, numa")
	f.Fuzz(func(t *testing.T, list string) {
		if tables, err := tgc.ParseTables(list); err == nil {
			_, err = tgc.NewPrinter(io.Discard, sim.Config{}, tgc.Options{Tables: tables})
			require.NoError(t, err)
		}
	})
}
