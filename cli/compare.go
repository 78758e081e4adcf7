package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/chart"
)

const (
	// compareSeeds gives an interval of about 0.7 standard deviations each way.
	compareSeeds = 10
	// briefSeeds are enough where every heap size and program adds pairs of its own.
	briefSeeds = 3
)

type compareFlags struct {
	*experimentFlags
	chart   *chartFlags
	format  *formatFlag
	heldOut []string
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare SOURCE... --vary KEY=BASELINE,V2",
		Short: "Compare settings over seeds, heap sizes and programs",
		Long: `Run each value of a key on the same seeds, and print its figures as ratios to those
of the first value, with 95% intervals. Each further --vary repeats the comparison.

With a range such as --heap 2x..4x, in multiples of each program's minimum heap, the
ratios and their intervals cover the whole range, and it says what heap each value
needs. With several programs, it gives each one's ratio and their geometric mean.`,
		Example: `  regionsim compare demo --vary balanced.selector=nursery-only,rate-of-return,oracle
  regionsim compare app.csv.gz --vary collector=g1,zgc --heap 1x..6x --plot answer.svg
  regionsim compare suite/*.csv.gz --vary balanced.selector=nursery-only,payback \
      --heap 2x..4x --figure gc_cpu_ms --plot paper.pdf
  regionsim compare mine.yaml --vary workers=2,8 --seeds 30 --figure plab_waste_bytes`,
	}
	f := &compareFlags{experimentFlags: a.addExperimentFlags(cmd,
		"seeds for each value, counting up from --seed (default 10, or 3 with a range of heaps or several programs)",
		"also keep every run in `FILE` as sweep does, or resume it")}
	cmd.Flags().StringSliceVar(&f.heldOut, "held-out", nil, "report the programs in this `LIST` apart from the others")
	f.format = addFormats(cmd, "text, json or csv", formatText, formatJSON, formatCSV)
	f.chart = a.addChartFlags(cmd, "the columns of a sweep to compare and to plot; mmu and bmu plot utilisation curves")
	f.scenario = a.addScenarioFlags(cmd)
	cmd.Flags().Lookup("heap").Usage += rangeUsage
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) }
	return cmd
}

// brief reports whether the comparison is about all its heap sizes and programs together.
func (f *compareFlags) brief(args []string) bool { return f.ranged || len(args) > 1 }

func (f *compareFlags) run(ctx context.Context, args []string) error {
	e, err := f.experiment(ctx, args)
	if err != nil {
		return err
	}
	q := experiment.Question{HeldOut: f.heldOut, Brief: f.brief(args)}
	q.Figures = slices.DeleteFunc(slices.Clone(f.chart.figures), experiment.IsCurve)
	usual := len(q.Figures) == 0
	if usual {
		q.Figures, err = e.UsualFigures(q.Brief)
	}
	if err = cmp.Or(err, e.CheckHeldOut(f.heldOut)); err != nil {
		return err
	}
	picture, err := f.startPicture(e, q, len(args) > 1)
	if err != nil {
		return err
	}
	defer picture.discard()
	table, err := f.sweep(ctx, e, experiment.Whole, io.Discard)
	if err != nil {
		return err
	}
	if usual {
		q.Figures = table.WithoutIdle(q.Figures)
	}
	comparison, err := e.Compare(table, q)
	if err != nil {
		return err
	}
	if err := f.write(f.app.resultsWith(picture), comparison); err != nil || picture == nil {
		return err
	}
	if len(args) > 1 {
		return picture.draw(chart.Suite(comparison, picture.figures))
	}
	if usual {
		picture.figures = table.WithoutIdle(picture.figures)
	}
	figure, err := chart.Experiment(ctx, e, table, picture.figures, f.parallelism())
	if err != nil {
		return err
	}
	return picture.draw(chart.WithNeeds(figure, comparison))
}

func (f *compareFlags) write(w io.Writer, comparison experiment.Comparison) error {
	switch f.format.chosen {
	case formatJSON:
		return comparison.WriteJSON(w)
	case formatCSV:
		return comparison.WriteCSV(w)
	}
	return comparison.WriteText(w)
}

// startPicture is [chartFlags.start] with the figures that suit the comparison, where none are asked for:
// over a range of heaps or with a concurrent collector those of the text, and for several programs the first of them.
func (f *compareFlags) startPicture(e *experiment.Experiment, q experiment.Question, suite bool) (*picture, error) {
	asked := len(f.chart.figures) > 0
	if !suite {
		if !asked && (q.Brief || e.Concurrent()) {
			curve, _ := e.Given(experiment.BMU) // a fitted scenario may have none
			f.chart.figures = slices.Concat(q.Figures, curve)
		}
		return f.chart.start(e, f.inputs)
	}
	if slices.ContainsFunc(f.chart.figures, experiment.IsCurve) {
		return nil, usageErrorf("--figure: a curve is one program's; for several, take a point of it, such as bmu_100ms")
	}
	if err := e.CheckFigures(f.chart.figures); err != nil || f.chart.path == "" {
		return nil, err
	}
	if err := chart.CheckSuite(e.Axes()); err != nil {
		return nil, err
	}
	if !asked {
		f.chart.figures = q.Figures[:1]
	}
	return f.chart.create(f.inputs)
}

func (f *compareFlags) experiment(ctx context.Context, args []string) (*experiment.Experiment, error) {
	design, err := f.design(args)
	switch {
	case err != nil:
		return nil, err
	case len(f.vary) == 0 || len(design.Axes[0].Values) < 2 || isSeedAxis(design.Axes[0]):
		return nil, usageErrorf("the first --vary needs a setting, its baseline and another value, " +
			"as in --vary balanced.selector=rate-of-return,oracle")
	case f.output == "-":
		return nil, usageErrorf("standard output has the comparison; give -o a file for the runs")
	case design.Seeds == 0 && !slices.ContainsFunc(design.Axes, isSeedAxis):
		design.Seeds = compareSeeds
		if f.brief(args) {
			design.Seeds = briefSeeds
		}
	}
	design.Perturb = f.brief(args) && design.Seeds != 1
	e, err := f.plan(ctx, design)
	if err == nil && !e.Seeded() {
		e.KeepFirstSeed()
	}
	return e, err
}

func isSeedAxis(axis experiment.Axis) bool { return axis.Key == experiment.SeedKey }
