package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/report"
	"github.com/regionsim/regionsim/internal/suggest"
	"github.com/regionsim/regionsim/scenario"
)

// format is a value of --format.
type format string

const (
	formatText  format = "text"
	formatJSON  format = "json"
	formatJSONL format = "jsonl"
	formatCSV   format = "csv"
	formatXlog  format = "xlog"
)

var runFormats = []string{string(formatText), string(formatJSON), string(formatJSONL), string(formatCSV), string(formatXlog)}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "NAME" }

func (f *format) Set(text string) error {
	name, ok := suggest.Choice(text, runFormats)
	if !ok {
		return errors.New(suggest.Fix(text, runFormats))
	}
	*f = format(name)
	return nil
}

func addFormatFlag(cmd *cobra.Command, chosen *format) {
	cmd.Flags().Var(chosen, "format", "text; json: the summary; jsonl or csv: a row for each pause; xlog: HotSpot's log, for G1")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(runFormats, cobra.ShellCompDirectiveNoFileComp))
}

// resultsAddOn writes what --format asks for.
func resultsAddOn(*app, *cobra.Command) hooks {
	var rows report.PauseWriter
	return hooks{
		attach: func(s *session) error {
			switch s.format {
			case formatJSONL:
				rows = report.NewJSONL(s.results, s.reportOptions())
			case formatCSV:
				rows = report.NewCSV(s.results, s.reportOptions())
			case formatXlog:
				if s.scenario.Collector != scenario.G1 {
					return usageErrorf("--format xlog is HotSpot's log, so it needs G1; add --collector g1")
				}
				rows = report.NewXlog(s.results, s.run.Simulator.Config())
			default:
				return nil
			}
			s.run.Simulator.Observe(rows.Observe, 0)
			return nil
		},
		finish: func(s *session) error {
			switch {
			case s.ctx.Err() != nil:
				return nil
			case rows != nil:
				return rows.Close()
			case s.err != nil:
				return nil
			case s.format == formatJSON:
				return s.meter.Summary(s.run.Simulator).WriteJSON(s.results)
			}
			s.results.separate()
			return s.meter.Summary(s.run.Simulator).WriteText(s.results)
		},
	}
}
