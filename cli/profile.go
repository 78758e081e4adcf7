package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/observe/chart"
	"github.com/regionsim/regionsim/internal/observe/profile"
	"github.com/regionsim/regionsim/units"
)

type profileFlags struct {
	app        *app
	scenario   *scenarioFlags
	format     *formatFlag
	chart      chartFlags
	lastingAge string
}

func (a *app) profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profile SOURCE",
		Short: "Describe a program: live size, survival, sizes and pointers",
		Long: `Describe a program apart from any collector: its live size over time, survival by
age, object sizes, the code that makes its lasting objects, and the ages of the
objects that its pointers join.

A recording with pointers also names the code whose dead objects kept garbage
alive. That table comes from a run with the given collector and flags. For the
rest, only the workload and the seed matter.`,
		Example: `  regionsim profile h2
  regionsim profile server.trace.gz --plot server.pdf
  regionsim profile mine.yaml --seed 2 --format csv`,
	}
	f := &profileFlags{app: a}
	f.format = addFormats(cmd, "text, json or csv", formatText, formatJSON, formatCSV)
	f.chart.addPlotFlag(cmd)
	cmd.Flags().StringVar(&f.lastingAge, "lasting-age", profile.DefaultLastingAge.String(),
		"rank a recording's sites by the bytes that outlive this `SIZE` of allocation")
	f.scenario = a.addScenarioFlags(cmd)
	// These are taken, so that the flags of a run can be pasted, but have next to no effect.
	for _, name := range []string{"region-size", "calibrate", "verify", "final-gc", "census", "warmup"} {
		_ = cmd.Flags().MarkHidden(name)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) }
	return cmd
}

func (f *profileFlags) run(ctx context.Context, args []string) error {
	if _, err := f.scenario.takeHeapMultiple(); err != nil {
		return err
	}
	lastingAge, err := units.ParseBytes(f.lastingAge)
	if err != nil {
		return usageErrorf("--lasting-age: %w", err)
	}
	s, err := f.scenario.load(args)
	if err != nil {
		return err
	}
	picture, err := f.chart.create(f.scenario.inputs(s))
	if err != nil {
		return err
	}
	defer picture.discard()
	run, err := interruptible(ctx, func() (*profile.Run, error) { return profile.NewRun(s) })
	if err != nil {
		return err
	}
	run.SetLastingAge(lastingAge)
	stop := f.app.watch(func() (string, float64) { return "profiling", run.Progress() })
	p, err := interruptible(ctx, func() (profile.Profile, error) { return run.Execute(ctx) })
	stop()
	if err != nil {
		return err
	}
	for _, warning := range run.Warnings() {
		f.app.warn("%s", warning)
	}
	if err := f.write(p, picture); err != nil || picture == nil {
		return err
	}
	return picture.draw(chart.Profile(p))
}

func (f *profileFlags) write(p profile.Profile, picture *picture) error {
	out := f.app.resultsWith(picture)
	switch f.format.chosen {
	case formatJSON:
		return p.WriteJSON(out)
	case formatCSV:
		for _, note := range p.Notes { // a table has no room for them
			f.app.say(note)
		}
		return p.WriteCSV(out)
	}
	return p.WriteText(out)
}
