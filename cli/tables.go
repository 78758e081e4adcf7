package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/tgc"
)

func addTableFlags(f *scenarioFlags) {
	names := []string{"none"}
	all, _ := tgc.ParseTables("all")
	for _, table := range all {
		names = append(names, string(table))
	}
	whose, _ := collectorsThat(f.app.catalog, hasTables)
	usage := whose + "'s tables by their -Xtgc names, all or none (default dynamicCollectionSet in text format)"
	f.option("tgc", "tgc.tables", "LIST", usage, names...)
	f.option("tgc-every", "tgc.every", "N", "print the tables of only every Nth collection; 1 prints all")
	f.toggle("tgc-last", "tgc.last", "print the tables of the last collection only, or also, with --tgc-every")
}

// tablesAddOn prints OpenJ9's TGC tables.
func tablesAddOn(a *app, cmd *cobra.Command) hooks {
	flags := cmd.Flags()
	glossary := flags.Bool("tgc-glossary", false, "explain the rows before the first table")
	var printer *tgc.Printer
	return hooks{
		// Either of the two flags replaces a scenario's whole choice of collections.
		adjust: func(s *scenario.Scenario) error {
			switch every, last := flags.Changed("tgc-every"), flags.Changed("tgc-last"); {
			case every && s.TGC.Every < 1:
				return usageErrorf("--tgc-every must be 1 or more; --tgc none prints no tables")
			case every && !last:
				s.TGC.Last = false
			case last && !every && s.TGC.Last:
				s.TGC.Every = 0
			}
			return nil
		},
		attach: func(s *session) error {
			tables, err := s.tables(flags.Changed("tgc"))
			if err != nil || len(tables) == 0 {
				return err
			}
			if i := slices.Index(tables, tgc.RememberedSetCardList); i >= 0 && s.run.ReportOptions().NoPointers {
				a.warn("the table %s is left out: the workload has no pointers, so its cards are not known", tables[i])
				tables = slices.Concat(tables[:i], tables[i+1:])
			}
			printer, err = tgc.NewPrinter(s.out, s.run.Simulator.Config(), tgc.Options{
				Tables: tables, Every: s.scenario.TGC.Every, Last: s.scenario.TGC.Last, Color: s.out.colour, Glossary: *glossary,
			})
			if err == nil {
				s.run.Simulator.Observe(printer.Observe, printer.Detail())
			}
			return err
		},
		finish: func(s *session) error {
			if printer == nil || s.err != nil {
				return nil
			}
			return printer.Close()
		},
	}
}

// tables returns the tables to print. That a collector has none is an error only if the
// command line itself insists.
func (s *session) tables(insist bool) ([]tgc.Table, error) {
	byDefault := "none"
	if s.format == formatText {
		byDefault = string(tgc.DynamicCollectionSet)
	}
	tables, err := tgc.ParseTables(cmp.Or(s.scenario.TGC.Tables, byDefault))
	switch {
	case err != nil || s.scenario.Definition().Tables:
		return tables, err
	case insist && len(tables) > 0:
		return nil, usageErrorf("--tgc prints OpenJ9's tables, which %s does not have; %s",
			s.scenario.Definition().Title, s.insteadOfTables())
	}
	return nil, nil
}

func (s *session) insteadOfTables() string {
	if s.scenario.Definition().JVM.HotSpot() {
		return "--format xlog has its age table and the NUMA statistics"
	}
	return "--format jsonl has all that its pauses record"
}
