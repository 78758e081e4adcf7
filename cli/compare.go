package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/experiment"
)

// compareSeeds gives an interval of about 0.7 standard deviations each way.
const compareSeeds = 10

type compareFlags struct {
	*experimentFlags
	chart  *chartFlags
	format *formatFlag
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare SOURCE --vary KEY=BASELINE,V2",
		Short: "Compare settings on the same seeds, with confidence intervals",
		Long: `Run each value of a key on the same seeds, and print its figures as ratios to those
of the first value, with 95% intervals. Each further --vary repeats the comparison.

With the oracle among the selectors, it also says how much of the oracle's gain
over the first selector each of the others captures.`,
		Example: `  regionsim compare demo --vary balanced.selector=nursery-only,rate-of-return,oracle
  regionsim compare h2 --vary collector=balanced,g1 --vary heap.size=2x,4x --plot h2.svg
  regionsim compare mine.yaml --vary workers=2,8 --seeds 30 --figure plab_waste_bytes`,
	}
	f := &compareFlags{experimentFlags: a.addExperimentFlags(cmd,
		"seeds for each value, counting up from --seed (default 10)",
		"also keep every run in `FILE` as sweep does, or resume it")}
	f.format = addFormats(cmd, "text, json or csv", formatText, formatJSON, formatCSV)
	f.chart = a.addChartFlags(cmd, "the columns of a sweep to compare and to plot; mmu and bmu plot utilisation curves")
	f.scenario = a.addScenarioFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) }
	return cmd
}

func (f *compareFlags) run(ctx context.Context, args []string) error {
	e, err := f.experiment(ctx, args)
	if err != nil {
		return err
	}
	figures, err := e.Compared(f.chart.figures)
	if err != nil {
		return err
	}
	picture, err := f.chart.start(e, f.inputs)
	if err != nil {
		return err
	}
	defer picture.discard()
	table, err := f.sweep(ctx, e, experiment.Whole, io.Discard)
	if err != nil {
		return err
	}
	comparison, err := e.Compare(table, figures)
	if err != nil {
		return err
	}
	switch out := f.app.resultsWith(picture); f.format.chosen {
	case formatJSON:
		err = comparison.WriteJSON(out)
	case formatCSV:
		err = comparison.WriteCSV(out)
	default:
		err = comparison.WriteText(out)
	}
	if err != nil {
		return err
	}
	return picture.drawExperiment(ctx, e, table, f.parallelism())
}

func (f *compareFlags) experiment(ctx context.Context, args []string) (*experiment.Experiment, error) {
	design, err := f.design(args)
	switch {
	case err != nil:
		return nil, err
	case len(design.Axes) == 0 || len(design.Axes[0].Values) < 2 || isSeedAxis(design.Axes[0]):
		return nil, usageErrorf("the first --vary needs a setting, its baseline and another value, " +
			"as in --vary balanced.selector=rate-of-return,oracle")
	case f.output == "-":
		return nil, usageErrorf("standard output has the comparison; give -o a file for the runs")
	case design.Seeds == 0 && !slices.ContainsFunc(design.Axes, isSeedAxis):
		design.Seeds = compareSeeds
	}
	e, err := f.plan(ctx, design)
	if err == nil && !e.Seeded() {
		e.KeepFirstSeed()
	}
	return e, err
}

func isSeedAxis(axis experiment.Axis) bool { return axis.Key == experiment.SeedKey }
