package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/jfr"
	"github.com/regionsim/regionsim/units"
)

var jfrRules = []string{string(jfr.RulesCurrent), string(jfr.Rules2018)}

func (a *app) jfrSizeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "jfr-size [OPTIONS]",
		Short: "Say how a JVM would size Flight Recorder's memory, and why",
		Long: `OPTIONS is what -XX:FlightRecorderOptions takes: any of memorysize, globalbuffersize,
numglobalbuffers and threadbuffersize, separated by commas. Where the JVM would
refuse them, so does this command.`,
		Example: `  regionsim jfr-size memorysize=7m,numglobalbuffers=9
  regionsim jfr-size threadbuffersize=1m --rules 2018 --format json
  regionsim jfr-size -- -XX:FlightRecorderOptions=memorysize=20m,stackdepth=128`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	page := cmd.Flags().String("page-size", "4k", "the operating system's page `SIZE`")
	rules := cmd.Flags().String("rules", jfrRules[0], "the sizer's `NAME`: current (JDK 17 and 25) or 2018")
	output := addFormats(cmd, "text or json", formatText, formatJSON)
	_ = cmd.RegisterFlagCompletionFunc("rules", cobra.FixedCompletions(jfrRules, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		sizes, err := sizeRecorder(strings.Join(args, ","), *page, *rules)
		if err != nil {
			return withExit(exitUsage, err)
		}
		return writeRecorderSizes(a.stdout, sizes, output.chosen)
	}
	return cmd
}

func sizeRecorder(text, page, rules string) (jfr.Sizes, error) {
	pageSize, err := units.ParseBytes(page)
	if err != nil || pageSize == 0 {
		return jfr.Sizes{}, fmt.Errorf("--page-size %.40q is not a page size; write it like 4k or 16384", page)
	}
	options, err := jfr.Parse(text)
	if err != nil {
		return jfr.Sizes{}, err
	}
	return jfr.Size(options, jfr.Config{PageSize: pageSize, Rules: jfr.Rules(strings.ToLower(rules))})
}

func writeRecorderSizes(w io.Writer, sizes jfr.Sizes, as format) error {
	if as == formatJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(sizes)
	}
	var out strings.Builder
	size := func(option jfr.Option, value units.Bytes) {
		fmt.Fprintf(&out, "%-16s %8v  (%s bytes)\n", option, value, prose.Number(int64(value)))
	}
	size(jfr.MemorySize, sizes.MemorySize)
	size(jfr.GlobalBufferSize, sizes.GlobalBufferSize)
	fmt.Fprintf(&out, "%-16s %8d\n", jfr.BufferCount, sizes.BufferCount)
	size(jfr.ThreadBufferSize, sizes.ThreadBufferSize)
	if len(sizes.Adjustments) == 0 {
		out.WriteString("\nNothing was adjusted.\n")
	} else {
		out.WriteString("\nAdjusted, in order:\n")
	}
	for _, adjustment := range sizes.Adjustments {
		fmt.Fprintf(&out, "  %v\n", adjustment)
	}
	_, err := io.WriteString(w, out.String())
	return err
}
