package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/chart"
)

type sweepFlags struct {
	*experimentFlags
	chart *chartFlags
	shard string
}

func (a *app) sweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep SOURCE... --vary KEY=V1,V2 ...",
		Short: "Run every combination of some settings, to CSV",
		Long: `Run every combination of the varied values and the seeds, on all cores, and write
a row of CSV for each run. A run that ends out of memory is a row like any other.

With -o, an interrupted sweep keeps its rows, and the same command resumes it.
A file of an older release is set aside, whole, and the sweep runs again.
A heap size such as 1.5x is a multiple of the minimum heap, which is found once for
each program, with the settings that are not varied.`,
		Example: `  regionsim sweep h2 --vary heap.size=64m..256m:64m
  regionsim sweep demo --vary balanced.selector=rate-of-return,oracle \
      --vary heap.size=1.5x..3x:0.5x --seeds 10 -o runs.csv --plot cost.pdf
  regionsim sweep h2 --collector g1 --vary jvm_flags=-Xmn16m,-Xmn32m,-Xmn64m
  regionsim sweep mine.yaml --vary workers=1..16 --seeds 30 --shard 2/8 -o part2.csv`,
	}
	f := &sweepFlags{experimentFlags: a.addExperimentFlags(cmd,
		"seeds for each combination, counting up from --seed (default 1)",
		"write the CSV to `FILE`, or resume it (default: standard output)")}
	cmd.Flags().StringVar(&f.shard, "shard", "1/1", "do only part `I/N` of the runs, for merge to join")
	addFormats(cmd, "csv, the only one", formatCSV)
	f.chart = a.addChartFlags(cmd,
		"a panel of --plot for each of these columns; mmu and bmu draw utilisation curves (default bmu, "+plottedUsage)
	f.scenario = a.addScenarioFlags(cmd)
	cmd.Flags().Lookup("heap").Usage += rangeUsage
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) }
	return cmd
}

func (f *sweepFlags) run(ctx context.Context, args []string) error {
	shard, err := experiment.ParseShard(f.shard)
	switch {
	case err != nil:
		return err
	case shard != experiment.Whole && f.chart.path != "":
		return usageErrorf("one shard cannot be plotted; give --plot to merge")
	}
	if err := f.chart.requirePlot(); err != nil {
		return err
	}
	design, err := f.design(args)
	if err != nil {
		return err
	}
	design.Shard = shard
	e, err := f.plan(ctx, design)
	if err != nil {
		return err
	}
	picture, err := f.chart.start(e, f.inputs)
	if err != nil {
		return err
	}
	defer picture.discard()
	if e.Seeds() > 1 && !e.Seeded() {
		f.app.warn("%s, so all %d seeds will give the same figures.%s", e.NoSeed(), e.Seeds(), e.PerturbationHint())
	}
	table, err := f.sweep(ctx, e, shard, f.app.resultsWith(picture))
	if err != nil || picture == nil {
		return err
	}
	figure, err := chart.Experiment(ctx, e, table, picture.figures, f.parallelism())
	if err != nil {
		return err
	}
	return picture.draw(figure)
}
