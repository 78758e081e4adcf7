package cli

import (
	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/internal/observe/verbosegc"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// resultsAddOn writes what --format asks for.
func resultsAddOn(*app, *cobra.Command) hooks {
	var rows report.PauseWriter
	return hooks{
		attach: func(s *session) error {
			var detail sim.Detail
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
			case formatVerboseGC:
				if s.scenario.Collector != scenario.Balanced {
					return usageErrorf("--format verbosegc is OpenJ9's log, so it needs Balanced; add --collector balanced")
				}
				rows, detail = verbosegc.New(s.results, s.run.Simulator), verbosegc.Detail
			default:
				return nil
			}
			s.run.Simulator.Observe(rows.Observe, detail)
			return nil
		},
		finish: func(s *session) error {
			switch {
			case s.partial() && rows == nil:
				return s.writeSummary()
			case s.ctx.Err() != nil:
				return nil
			case rows != nil:
				return rows.Close()
			case s.err != nil:
				return nil
			}
			return s.writeSummary()
		},
	}
}

func (s *session) writeSummary() error {
	summary := s.meter.Summary(s.run.Simulator)
	if s.format == formatJSON {
		return summary.WriteJSON(s.results)
	}
	s.results.separate()
	return summary.WriteText(s.results)
}
