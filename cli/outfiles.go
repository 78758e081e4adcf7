package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/regionsim/regionsim/internal/base/outfile"
)

// outputAnnotation marks a flag that names a file to write. Its values are the flags that ask for
// that file.
const outputAnnotation = "regionsim-output"

// guardOutput makes a command refuse, before it does any work, a file that the named flag must not
// replace or that another flag names too. The flags of impliedBy ask for the file under its default name.
func guardOutput(cmd *cobra.Command, name string, kind outfile.Kind, impliedBy ...string) {
	_ = cmd.Flags().SetAnnotation(name, outputAnnotation, append(impliedBy, name)) // the caller declared the flag
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return checkOutput(cmd.Flags(), name, kind, args)
	}
}

func checkOutput(flags *pflag.FlagSet, name string, kind outfile.Kind, args []string) error {
	outputs := outputFlags(flags)
	flag := flags.Lookup(name)
	if !slices.Contains(outputs, flag) {
		return nil
	}
	path := flag.Value.String()
	for _, other := range outputs {
		if other != flag && outfile.SamePlace(path, other.Value.String()) {
			return usageErrorf("--%s and --%s both name %s; give each output its own file", name, other.Name, path)
		}
	}
	logs, _ := flags.GetStringArray("calibrate") // not every command has it
	return outfile.Check(path, kind, slices.Concat(args, logs)...)
}

// outputFlags returns the flags whose files the command is asked to write.
func outputFlags(flags *pflag.FlagSet) (outputs []*pflag.Flag) {
	flags.VisitAll(func(flag *pflag.Flag) {
		path := flag.Value.String()
		if slices.ContainsFunc(flag.Annotations[outputAnnotation], flags.Changed) && path != "" && path != "-" {
			outputs = append(outputs, flag)
		}
	})
	return outputs
}
