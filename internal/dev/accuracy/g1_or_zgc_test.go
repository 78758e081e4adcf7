package accuracy_test

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/internal/dev/tsv"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const (
	// fopHeaps are those of the real runs, and a few more, so that too large an answer shows as well.
	fopHeaps = "heap.size=44m,50m,56m,60m,66m,74m,80m,98m,118m,130m,142m,156m,172m,190m,210m"
	// bothFit is a heap in which neither real collector was short of room, in MiB.
	bothFit = 156
	// needLimit is how far the heap needed may be off, as a share. It is the limit on the director's cycles.
	needLimit = 0.35
)

// g1AgainstZGC is what compare answers for FOP, with the default costs.
func g1AgainstZGC(t *testing.T, figures []string) experiment.Comparison {
	const seeds = 3
	axes, err := experiment.ParseAxes([]string{"collector=g1,zgc", fopHeaps}, seeds)
	require.NoError(t, err)
	e, err := experiment.New(t.Context(), experiment.Design{
		Programs: []scenario.Scenario{load(t, suite+"fop.csv.gz")}, Axes: axes, Seeds: seeds, Perturb: true,
	})
	require.NoError(t, err)
	sweep := experiment.Sweep{Shard: experiment.Whole, Jobs: runtime.GOMAXPROCS(0), Output: experiment.Stream(io.Discard)}
	table, err := sweep.Run(t.Context(), e)
	require.NoError(t, err)
	c, err := e.Compare(table, experiment.Question{Figures: figures})
	require.NoError(t, err)
	return c
}

// realNeed returns the smallest heap, in MiB, from which no run stalled or had a full collection. The runs are in
// the order of their heaps.
func realNeed(t *testing.T, runs []tsv.Row) float64 {
	tooSmall := 0.0
	for _, run := range runs {
		if run.Int(t, "full")+run.Int(t, "allocation_stalls") > 0 {
			tooSmall = run.Float(t, "heap_mib")
		}
	}
	enough := slices.IndexFunc(runs, func(run tsv.Row) bool { return run.Float(t, "heap_mib") > tooSmall })
	return runs[enough].Float(t, "heap_mib")
}

// meanWhereBothFit returns the mean of a column over the runs in that heap.
func meanWhereBothFit(t *testing.T, runs []tsv.Row, column string) float64 {
	var values []float64
	for _, run := range runs {
		if run.Int(t, "heap_mib") == bothFit {
			values = append(values, run.Float(t, column))
		}
	}
	return stat.Mean(values, nil)
}

func TestG1OrZGC(t *testing.T) {
	long.Only(t)
	t.Parallel()
	c := g1AgainstZGC(t, []string{"gc_cpu_ms", "total_pause_ms", "mean_footprint_bytes"})
	answers := newTable("Collector", "Answer", "Heap needed, MiB", "GC CPU, ms", "Pauses, ms", "Mean footprint, MiB")
	for _, need := range c.Needs {
		simulated := map[string]float64{}
		for _, r := range c.Results {
			if r.Value == need.Value && r.Where == fmt.Sprintf("heap.size=%dm", bothFit) {
				simulated[r.Figure] = *r.Mean
			}
		}
		runs := slices.DeleteFunc(tsv.Read(t, zgcData+"fop-heaps.tsv"),
			func(run tsv.Row) bool { return run["collector"] != need.Value })
		mib := float64(units.MiB)
		answers.row("`%s` | simulated | %.0f | %.0f | %.0f | %.0f", need.Value, float64(need.Heap)/mib,
			simulated["gc_cpu_ms"], simulated["total_pause_ms"], simulated["mean_footprint_bytes"]/mib)
		answers.row("`%s` | real | %.0f | %.0f | %.0f | %.0f", need.Value, realNeed(t, runs),
			meanWhereBothFit(t, runs, "gc_cpu_ms"), meanWhereBothFit(t, runs, "pause_ms"),
			meanWhereBothFit(t, runs, "mean_used_mib"))
		assert.InEpsilon(t, realNeed(t, runs), float64(need.Heap)/mib, needLimit, need.Value)
	}
	publish(t, "g1 or zgc", answers)
}
