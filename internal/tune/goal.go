package tune

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/internal/observe/report"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// The figures that mean something to the search.
const (
	heapFigure      = "heap_bytes"
	committedFigure = "peak_committed_bytes"
	gcTimeFigure    = "gc_percent"
	tailFigure      = "pause_p99_ms"
	longestFigure   = "pause_max_ms"
	stopFigure      = "longest_stop_ms"
	stallsFigure    = "allocation_stalls"
	cpuFigure       = "gc_cpu_ms"
)

func badInput(format string, args ...any) error { return textio.Errorf("", 0, format, args...) }

// Goal is a limit on one figure of a run.
type Goal struct {
	Figure string
	// AtLeast makes Limit the least value that will do. Otherwise it is the greatest.
	AtLeast bool
	Limit   float64
}

// ParseGoal reads "FIGURE<=VALUE" or "FIGURE>=VALUE", for a figure of any collector of a catalogue.
func ParseGoal(text string, catalog scenario.Catalog) (Goal, error) {
	at := strings.IndexAny(text, "<>=")
	if at < 0 {
		return Goal{}, badInput("--goal %.80q has no limit; a shell takes < and > for itself, "+
			"so put the goal in quotes, as in --goal 'gc_percent<=5'", text)
	}
	value, atMost := strings.CutPrefix(text[at:], "<=")
	value, atLeast := strings.CutPrefix(value, ">=")
	if atMost == atLeast {
		return Goal{}, badInput("--goal %.80q: write FIGURE<=VALUE or FIGURE>=VALUE, as in 'gc_percent<=5'", text)
	}
	figure, err := parseFigure("--goal", text[:at], catalog)
	if err != nil {
		return Goal{}, err
	}
	limit, example, ok := parseLimit(strings.TrimSpace(value), report.Describe(figure).Unit)
	if !ok {
		return Goal{}, badInput("--goal %.80q: the limit of %s must be %s", text, figure, example)
	}
	return Goal{figure, atLeast, limit}, nil
}

// parseLimit also returns what a limit in the unit looks like, for the message when it is not ok.
func parseLimit(text string, unit sim.Unit) (limit float64, example string, ok bool) {
	example = "a number from 0 up"
	switch unit {
	case sim.UnitBytes:
		size, err := units.ParseBytes(text)
		return float64(size), "a size, such as 512m", err == nil
	case sim.UnitMillis:
		text, example = strings.TrimSuffix(text, "ms"), "a number of milliseconds, such as 50"
	case sim.UnitPercent:
		text, example = strings.TrimSuffix(text, "%"), "a percentage, such as 5"
	}
	limit, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return limit, example, err == nil && limit >= 0 && !math.IsInf(limit, 0)
}

// ParseObjective reads the name of the figure to minimise.
func ParseObjective(text string, catalog scenario.Catalog) (string, error) {
	figure, err := parseFigure("--minimize", text, catalog)
	if err == nil && experiment.IsUtilization(figure) {
		return "", badInput("--minimize %s: more of it is better; make it a goal, as in --goal '%[1]s>=0.5'", figure)
	}
	return figure, err
}

func parseFigure(flag, text string, catalog scenario.Catalog) (string, error) {
	names, name := experiment.FigureNames(catalog), strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(names, name) {
		return "", badInput("%s: there is no figure %.40q; %s", flag, name, suggest.Fix(name, names))
	}
	return name, nil
}

// String spells the goal as [ParseGoal] reads it.
func (g Goal) String() string {
	relation, limit := "<=", strconv.FormatFloat(g.Limit, 'f', -1, 64)
	if g.AtLeast {
		relation = ">="
	}
	if report.Describe(g.Figure).Unit == sim.UnitBytes {
		limit = units.Bytes(g.Limit).String()
	}
	return g.Figure + relation + limit
}

// miss returns how far a value is on the wrong side of the limit, as a share of the limit. It is 0
// for one that meets the goal.
func (g Goal) miss(value float64) float64 {
	beyond := value - g.Limit
	if g.AtLeast {
		beyond = -beyond
	}
	if g.Limit > 0 {
		beyond /= g.Limit
	}
	return max(0, beyond)
}

// worse returns whichever of two values is less to the goal's liking.
func (g Goal) worse(a, b float64) float64 {
	if g.AtLeast {
		return min(a, b)
	}
	return max(a, b)
}

// isTime reports whether a figure follows from the cost model.
func isTime(figure string) bool {
	return report.Describe(figure).Unit == sim.UnitMillis || figure == gcTimeFigure || experiment.IsUtilization(figure)
}

// isHeap reports whether a figure is the heap's size. Advice fixes that, so it is also the peak.
func isHeap(figure string) bool { return figure == heapFigure || figure == committedFigure }
