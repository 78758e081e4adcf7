package cli

import (
	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/outfile"
	"github.com/regionsim/regionsim/internal/experiment"
)

func (a *app) mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge FILE... -o FILE",
		Short: "Join the shards of a sweep",
		Long: `Join the files of sweep --shard into the file that the unsharded sweep would have
written, byte for byte. If a shard is missing, repeated, partial or from another
experiment or model, merge says which and writes nothing.`,
		Example: `  regionsim merge part*.csv -o runs.csv
  regionsim merge runs.csv --plot cost.pdf --figure mark_cons > /dev/null   # plot a finished sweep`,
		Args: cobra.MinimumNArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the CSV to `FILE` (default: standard output)")
	guardOutput(cmd, "output", outfile.Sweep)
	chart := a.addChartFlags(cmd, "a panel of --plot for each of these columns (default "+plottedUsage)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if err := chart.requirePlot(); err != nil {
			return err
		}
		picture, err := chart.create(paths)
		if err != nil {
			return err
		}
		defer picture.discard()
		return a.merge(paths, *output, picture)
	}
	return cmd
}

func (a *app) merge(paths []string, output string, picture *picture) error {
	parts := make([]*experiment.Table, len(paths))
	for i, path := range paths {
		var err error
		if parts[i], err = experiment.ReadFile(path); err != nil {
			return err
		}
	}
	whole, err := experiment.Merge(parts)
	if err != nil {
		return err
	}
	if warning := whole.ModelWarning(); warning != "" {
		a.warn("%s", warning)
	}
	if err := picture.drawTable(whole); err != nil {
		return err
	}
	if output == "" || output == "-" {
		return whole.Write(a.stdout)
	}
	return whole.WriteFile(output, a.say)
}
