package cli

import (
	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/base/prose"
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
				rows = report.NewJSONL(s.results, s.run.ReportOptions())
			case formatCSV:
				rows = report.NewCSV(s.results, s.run.ReportOptions())
			case formatXlog:
				if !hasXlog(s.scenario.Definition()) {
					return needsCollector(s.scenario, "--format xlog is HotSpot's log", hasXlog)
				}
				rows = report.NewXlog(s.results, s.run.Simulator, s.run.ReportOptions(), s.run.Simulator.Config())
			case formatVerboseGC:
				if !hasTables(s.scenario.Definition()) {
					return needsCollector(s.scenario, "--format verbosegc is OpenJ9's log", hasTables)
				}
				rows, detail = verbosegc.New(s.results, s.run.Simulator, s.run.ReportOptions()), verbosegc.Detail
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
	if s.format == formatJSON {
		return s.summary.WriteJSON(s.results)
	}
	s.results.separate()
	return s.summary.WriteText(s.results)
}

func hasXlog(d collector.Definition) bool   { return d.JVM.HotSpot() }
func hasTables(d collector.Definition) bool { return d.Tables }

// collectorsThat spells the collectors that have some ability: their titles, and their names.
func collectorsThat(catalog scenario.Catalog, able func(collector.Definition) bool) (titles, names string) {
	var titleList, nameList []string
	for _, definition := range catalog.Collectors() {
		if able(definition) {
			titleList, nameList = append(titleList, definition.Title), append(nameList, definition.Name)
		}
	}
	return prose.Alternatives(titleList), prose.Alternatives(nameList)
}

// needsCollector refuses an output that only some collectors have.
func needsCollector(s scenario.Scenario, what string, able func(collector.Definition) bool) error {
	titles, names := collectorsThat(s.Catalog, able)
	return usageErrorf("%s, so it needs %s; add --collector %s", what, titles, names)
}
