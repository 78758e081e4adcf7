package web

import (
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/sim"
)

// total is one figure of a run. Every run has the same totals in the same order, and the page hides
// those that are 0. A figure that the run lacks has no text.
type total struct {
	// Name is the figure's key in the command's summary.
	Name  string  `json:"name"`
	Label string  `json:"label"`
	Help  string  `json:"help"`
	Text  string  `json:"text"`
	Value float64 `json:"value"`
}

// shownFigure is a figure's name, and its label on the page.
type shownFigure struct{ name, label string }

// shownFigures are those that the page has room for, each with a label of a word or two.
var shownFigures = []shownFigure{
	{"pause_count", "pauses"},
	{"total_pause_ms", "time paused"},
	{"pause_max_ms", "longest pause"},
	{"allocation_stalls", "stalls"},
	{"stall_ms", "time stalled"},
	{"longest_stop_ms", "longest stop"},
	{"gc_cpu_ms", "GC work"},
	{"mean_footprint_bytes", "mean in use"},
	{"peak_committed_bytes", "largest heap"},
	{"copied_bytes", "copied in all"},
	{"promoted_bytes", "promoted"},
	{"promoted_early_bytes", "survivor overflow"}, // it counts mixed pauses, so it is no part of "promoted"
	{"dead_survivor_bytes", "copied dead"},
	{"direct_to_old_bytes", "direct to old"},
	{"floating_garbage_peak_bytes", "peak garbage"},
	{"plab_waste_percent", "PLAB waste"},
	{"alignment_padding_bytes", "padding"},
	{"fragmentation_percent", "fragmentation"},
	{"overflowed_sets", "overflowed sets"},
	{"evacuation_failures", "failed copies"},
	{"whole_heap_pauses", "full GCs"},
	{"numa_placement_percent", "placed locally"},
}

func totalsOf(summary report.Summary, figures []shownFigure) []total {
	columns := map[string]report.Column{}
	for _, column := range summary.Columns() {
		columns[column.Name] = column
	}
	var totals []total
	for _, shown := range figures {
		figure, value := report.Describe(shown.name), columns[shown.name].Value
		help, _, _ := strings.Cut(figure.Help, " It needs ") // a page has all that any figure needs
		if figure.Span == report.AfterWarmup && summary.Warmup > 0 {
			shown.label += " after warm-up"
			help += " It leaves out the warm-up, the first " + summary.Warmup.Rounded() + " allocated."
		}
		text := figure.Spell(value)
		if figure.Unit == sim.UnitPercent {
			text = prose.Percent(value / 100)
		}
		if !columns[shown.name].Known {
			text = ""
		}
		totals = append(totals, total{shown.name, shown.label, help, text, value})
	}
	return totals
}
