package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/jvm/fit"
	"github.com/regionsim/regionsim/internal/observe/chart"
)

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE... [-o FILE]",
		Short: "Make a scenario from a real GC log",
		Long: `fit turns a real log of Balanced, G1, Serial, Parallel or ZGC into a scenario: the
JVM's settings, the allocation rate, survival curves, the live set and the costs of
collecting. It prints how well the scenario reproduces the log, and a verdict. A
figure that is not reproduced is left out of the scenario's runs, and tune and minheap
refuse to promise it. --plot lays the scenario's run over the log's.

A log shows survival only at the ages at which its JVM collected. For questions
far from its young size, use record. The best logs come from
  -Xverbosegclog:gc.xml
  -Xlog:gc*,gc+age=trace,gc+plab=debug:file=gc.log`,
		Example: `  regionsim fit gc.log -o app.yaml
  regionsim fit gc.log -o app.yaml --plot fit.png
  regionsim run app.yaml --jvm-flags -Xmn64m`,
		Args: cobra.MinimumNArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "",
		"write the scenario to `FILE` (default: standard output, with the report on standard error)")
	guardOutput(cmd, "output", outfile.Fitted)
	var charts chartFlags
	charts.addPlotFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		picture, err := charts.create(paths)
		if err != nil {
			return err
		}
		defer picture.discard()
		return a.fit(cmd.Context(), paths, *output, picture)
	}
	return cmd
}

func (a *app) fit(ctx context.Context, paths []string, output string, picture *picture) error {
	var file *outfile.File
	if output != "" && output != "-" {
		var err error
		if file, err = outfile.Create(output, outfile.Fitted, paths...); err != nil {
			return err
		}
		defer file.Discard()
	}
	log, err := a.readLog(ctx, paths)
	if err != nil {
		return err
	}
	progress, stop := a.shareProgress("fitting")
	fitted, err := fit.Scenario(ctx, log, progress)
	if stop(); err != nil {
		return err
	}
	if err := a.writeFit(fitted, file); err != nil || picture == nil {
		return err
	}
	progress, stop = a.shareProgress("running the scenario")
	replay, err := fitted.Replay(ctx, progress)
	if stop(); err != nil {
		return err
	}
	return picture.draw(chart.Runs(
		chart.LabelledRun{Label: "the log", Run: log.Longest()},
		chart.LabelledRun{Label: "the scenario", Run: replay},
	))
}

// writeFit prints the scenario if there is no file for it, and the report then goes to standard error.
func (a *app) writeFit(fitted *fit.Fit, file *outfile.File) error {
	if file == nil {
		if _, err := a.stdout.Write(fitted.YAML); err != nil {
			return err
		}
		return fitted.WriteText(a.stderr)
	}
	_, _ = file.Write(fitted.YAML) // Commit reports a failure
	if err := file.Commit(); err != nil {
		return err
	}
	return fitted.WriteText(a.stdout)
}

// shareProgress shows a bar for work that reports the share of it that is done.
func (a *app) shareProgress(label string) (progress func(share float64), stop func()) {
	const steps = 1000
	bar := a.progress(label, steps)
	return func(share float64) { bar.done.Store(int64(share * steps)) }, bar.clear
}
