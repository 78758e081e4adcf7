package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/jvm/fit"
)

func (a *app) fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE... [-o FILE]",
		Short: "Make a scenario from a real GC log",
		Long: `fit turns a real log of Balanced, G1, Serial or Parallel into a scenario: the JVM's
settings, the allocation rate, survival curves, the live set and the costs of a
pause. It prints how well the scenario reproduces the log, and which logging options
would improve it.

A log shows survival only at the ages at which its JVM collected. For questions
far from its young size, use record. The best logs come from
  -Xverbosegclog:gc.xml
  -Xlog:gc*,gc+age=trace,gc+plab=debug:file=gc.log`,
		Example: `  regionsim fit gc.log -o app.yaml
  regionsim run app.yaml --jvm-flags -Xmn64m`,
		Args: cobra.MinimumNArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the scenario to `FILE` (default: standard output, with the report on standard error)")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *output != "" && *output != "-" {
			return a.fitToFile(cmd.Context(), paths, *output)
		}
		fitted, err := a.fit(cmd.Context(), paths)
		if err != nil {
			return err
		}
		if _, err := a.stdout.Write(fitted.YAML); err != nil {
			return err
		}
		return fitted.WriteText(a.stderr)
	}
	return cmd
}

func (a *app) fitToFile(ctx context.Context, paths []string, output string) error {
	file, err := outfile.Create(output, paths...)
	if err != nil {
		return err
	}
	defer file.Discard()
	fitted, err := a.fit(ctx, paths)
	if err != nil {
		return err
	}
	_, _ = file.Write(fitted.YAML) // Commit reports a failure
	if err := file.Commit(); err != nil {
		return err
	}
	return fitted.WriteText(a.stdout)
}

func (a *app) fit(ctx context.Context, paths []string) (*fit.Fit, error) {
	log, err := a.readLog(ctx, paths)
	if err != nil {
		return nil, err
	}
	const steps = 1000
	bar := a.progress("fitting", steps)
	defer bar.clear()
	return fit.Scenario(ctx, log, func(share float64) { bar.done.Store(int64(share * steps)) })
}
