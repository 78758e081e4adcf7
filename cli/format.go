package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/suggest"
)

// format is a value of --format.
type format string

const (
	formatText      format = "text"
	formatJSON      format = "json"
	formatJSONL     format = "jsonl"
	formatCSV       format = "csv"
	formatXlog      format = "xlog"
	formatVerboseGC format = "verbosegc"
)

// formatFlag is --format, with the formats that one command has.
type formatFlag struct {
	chosen  format
	choices []string
}

// addFormats declares --format. The first format is the default.
func addFormats(cmd *cobra.Command, usage string, formats ...format) *formatFlag {
	f := &formatFlag{chosen: formats[0]}
	for _, choice := range formats {
		f.choices = append(f.choices, string(choice))
	}
	cmd.Flags().Var(f, "format", usage)
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *formatFlag) String() string { return string(f.chosen) }
func (f *formatFlag) Type() string   { return "NAME" }

func (f *formatFlag) Set(text string) error {
	name, ok := suggest.Choice(text, f.choices)
	if !ok {
		return errors.New(suggest.Fix(text, f.choices))
	}
	f.chosen = format(name)
	return nil
}
