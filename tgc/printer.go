package tgc

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim"
)

// Options says what a [Printer] prints. However few tables that is, their averages see every collection.
type Options struct {
	Tables []Table
	// Every, when above 1, prints the tables of only every Nth collection.
	Every int
	// Last prints those of the last collection: alone when Every is 0, and otherwise as well.
	Last bool
	// Color marks the ages that were collected and how good their return is, for a terminal.
	Color bool
	// Glossary explains the rows of [DynamicCollectionSet] before its first table.
	Glossary bool
}

// Printer observes a run under Balanced and writes its tables. When it leaves some out, it gives
// each of the others a caption and says so at the end.
type Printer struct {
	out     io.Writer
	config  sim.Config
	options Options
	history History

	collections, printed int
	// skipped is the latest collection, if it was not printed.
	skipped *sim.Pause
}

// NewPrinter returns a printer for a run whose simulator reports the given settings.
func NewPrinter(w io.Writer, config sim.Config, options Options) (*Printer, error) {
	if w == nil {
		return nil, errors.New("there is no writer for the tables")
	}
	if options.Every < 0 {
		return nil, fmt.Errorf("cannot print one table in every %d; give 1 or more", options.Every)
	}
	for _, table := range options.Tables {
		if !slices.Contains(allTables, table) {
			return nil, unknownTable(string(table))
		}
	}
	options.Tables = slices.Clone(options.Tables)
	return &Printer{out: w, config: config, options: options}, nil
}

// Detail returns what [Printer.Observe] needs of the simulator.
func (p *Printer) Detail() sim.Detail {
	var detail sim.Detail
	if p.wants(RememberedSetCardList) {
		detail |= sim.RememberedSets
	}
	if p.wants(AllocationContext) || p.wants(NUMA) {
		detail |= sim.Snapshots
	}
	return detail
}

// Observe is a [sim.Observer].
func (p *Printer) Observe(pause *sim.Pause) error {
	if pause == nil || pause.Balanced == nil || len(p.options.Tables) == 0 {
		return nil
	}
	if !hasTable(pause) {
		if p.thins() {
			return nil
		}
		return p.print(pause)
	}
	p.collections++
	p.history.update(pause.Balanced.RegionsByAge)
	if every := p.options.Every; p.thins() && (every == 0 || p.collections%every != 0) {
		p.skipped = pause
		return nil
	}
	return p.print(pause)
}

// Close prints the last collection if that was asked for, and says how many were left out. It
// leaves the writer open.
func (p *Printer) Close() error {
	if p.options.Last && p.skipped != nil {
		if err := p.print(p.skipped); err != nil {
			return err
		}
	}
	if p.printed == p.collections {
		return nil
	}
	_, err := fmt.Fprintf(p.out, "\nTables are shown for %s of %s; --tgc-every 1 prints them all.\n",
		prose.Number(p.printed), prose.Count(p.collections, "collection"))
	return err
}

func (p *Printer) wants(table Table) bool { return slices.Contains(p.options.Tables, table) }

func (p *Printer) thins() bool { return p.options.Every > 1 || p.options.Every == 0 && p.options.Last }

// print writes the reports of one pause in the order in which OpenJ9 comes to them.
func (p *Printer) print(pause *sim.Pause) error {
	var out strings.Builder
	dynamic := p.wants(DynamicCollectionSet) || p.wants(PercentReclaimed) || p.wants(ReturnAtChoice)
	if p.options.Glossary && dynamic && p.printed == 0 && hasTable(pause) {
		out.WriteString(glossaryText(p.wants(PercentReclaimed), p.wants(ReturnAtChoice)))
	}
	if p.thins() {
		fmt.Fprintf(&out, "\nCollection %d (pause %d, %s), after %s of allocation:\n",
			p.collections, pause.ID, pause.Kind, pause.Clock.Rounded())
	}
	if p.wants(NUMA) {
		numaNodes(&out, pause, p.config.Workers)
	}
	if p.wants(AllocationContext) {
		allocationContexts(&out, "GCSTART", pause, pause.Before)
	}
	if hasTable(pause) {
		p.printed, p.skipped = p.printed+1, nil
		if p.wants(RememberedSetCardList) {
			rememberedSetCardList(&out, pause)
		}
		if dynamic {
			out.WriteString(p.dynamicCollectionSet(pause.Balanced))
		}
		if p.wants(ProjectedStats) {
			projectedStats(&out, pause.Balanced, p.config.Heap.RegionSize)
		}
	}
	if p.wants(AllocationContext) {
		allocationContexts(&out, "GCEND", pause, pause.After)
	}
	_, err := io.WriteString(p.out, out.String())
	return err
}

func (p *Printer) dynamicCollectionSet(b *sim.BalancedPause) string {
	rows := p.history.rows(b)
	if p.wants(PercentReclaimed) {
		rows = append(rows, reclaimedRow(b.Groups))
	}
	if p.wants(ReturnAtChoice) {
		rows = append(rows, chosenAtRow(b.Groups))
	}
	if p.options.Color {
		return layout(rows, b.Groups)
	}
	return format(rows)
}
