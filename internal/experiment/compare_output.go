package experiment

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
)

const textWidth = 100

// WriteText writes a table for each combination of the other varied keys, then the overall results and
// the notes.
func (c Comparison) WriteText(w io.Writer) error {
	var text strings.Builder
	text.WriteString(prose.Wrap("", c.Title(), textWidth))
	if !c.question.Brief {
		c.writeResults(&text)
	}
	if len(c.Overall) > 0 {
		c.writeOverall(&text)
	}
	return writeTrimmed(w, text.String(), c.Notes)
}

// Title says in one line what is compared, and on what.
func (c Comparison) Title() string {
	m := c.matrix
	title := c.Key + " against " + c.BaselineName()
	if len(m.programs) > 1 {
		title += ", on " + prose.Count(len(m.programs), "program")
	}
	if len(m.sizes) > 1 {
		order := m.ascending(m.blocks[0].sides[0].runs[0])
		title += fmt.Sprintf(", in %d heap sizes from %s to %s", len(order), m.sizes[order[0]], m.sizes[order[len(order)-1]])
	}
	if c.hasIntervals {
		title += fmt.Sprintf(", paired on %d seeds", c.Seeds)
	}
	return title
}

// BaselineName returns the baseline, marked if it is clairvoyant.
func (c Comparison) BaselineName() string {
	return Marked(c.Baseline, c.matrix.blocks[0].sides[0].clairvoyant())
}

func newColumns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func (c Comparison) writeResults(w io.Writer) {
	table := newColumns(w)
	for i, r := range c.Results {
		if r.Where != "" && (i == 0 || r.Where != c.Results[i-1].Where) {
			fmt.Fprintf(table, "\nWith %s:\n", r.Where)
		}
		if r.Value == c.Baseline {
			fmt.Fprintln(table, c.join("", "", "", "", "", ""))
			fmt.Fprintln(table, c.join(r.Figure, "mean", "ratio", "95% interval", "verdict", "oracle's gain"))
		}
		fmt.Fprintln(table,
			c.join("  "+r.Name(), r.meanText(), r.ratioText(), r.intervalText(), r.verdictText(c.Seeds), r.shareText()))
	}
	table.Flush()
}

// Name returns the value, marked if it is clairvoyant.
func (r Result) Name() string { return Marked(r.Value, r.Clairvoyant) }

func writeTrimmed(w io.Writer, table string, notes []string) error {
	var text strings.Builder
	for line := range strings.Lines(table) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	for _, note := range notes {
		text.WriteString("\n" + prose.Wrap("", note, textWidth))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// join makes a line of the table, without the columns that would stay empty.
func (c Comparison) join(name, mean, ratio, interval, verdict, share string) string {
	cells := []string{name, mean, ratio}
	if c.hasIntervals {
		cells = append(cells, interval)
	}
	cells = append(cells, verdict)
	if c.hasOracle {
		cells = append(cells, share)
	}
	return strings.Join(cells, "\t")
}

func (r Result) meanText() string {
	if r.Mean == nil {
		return ""
	}
	return report.Describe(r.Figure).Spell(*r.Mean)
}

func (r Result) ratioText() string {
	if r.Ratio == nil {
		return ""
	}
	return spellRatio(r.Ratio.Value)
}

// spellRatio gives three decimals, or as many more as it takes to tell a ratio from 1.
func spellRatio(ratio float64) string {
	text := strconv.FormatFloat(ratio, 'f', 3, 64)
	for decimals := 4; decimals <= 6 && ratio != 1 && strings.TrimRight(text, "0") == "1."; decimals++ {
		text = strconv.FormatFloat(ratio, 'f', decimals, 64)
	}
	return text
}

func (r Result) intervalText() string {
	switch {
	case r.Ratio == nil:
		return ""
	case r.Pairs == 1:
		return "one pair"
	case r.Ratio.Interval == nil:
		return "all seeds agree"
	}
	return spellRatio(r.Ratio.Interval.Low) + " to " + spellRatio(r.Ratio.Interval.High)
}

func (r Result) verdictText(seeds int) string {
	switch {
	case r.Verdict == Fails && r.OutOfMemory == 0:
		return "no pair"
	case r.Pairs == 0 || r.OutOfMemory == 0:
		return string(r.Verdict)
	}
	return fmt.Sprintf("%s; %d/%d out of memory", r.Verdict, r.OutOfMemory, seeds)
}

func (r Result) shareText() string {
	share := r.OracleShare
	switch {
	case share == nil:
		return ""
	case share.Interval == nil:
		return fmt.Sprintf("%.0f%%", 100*share.Value)
	}
	return fmt.Sprintf("%.0f%% (%.0f to %.0f)", 100*share.Value, 100*share.Interval.Low, 100*share.Interval.High)
}

// WriteJSON writes the comparison as one indented object.
func (c Comparison) WriteJSON(w io.Writer) error { return writeJSON(w, c) }

func writeJSON[T Comparison | MinHeap](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// WriteCSV writes a row for each result. A brief comparison goes on with a row for each overall one, which
// has a group.
func (c Comparison) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"where", "figure", "value", "pairs", "out_of_memory", "mean", "ratio", "ratio_low", "ratio_high", "verdict",
		"oracle_share", "oracle_share_low", "oracle_share_high", "clairvoyant",
	}}
	for _, r := range c.Results {
		rows = append(rows, r.cells())
	}
	if c.question.Brief {
		rows[0] = append(rows[0], "group", "program", "baseline_out_of_memory")
		for i := range c.Results {
			rows[1+i] = append(rows[1+i], "", "", "")
		}
		for _, o := range c.Overall {
			rows = append(rows, append(o.cells(), string(o.Group), report.Cell(o.Program), strconv.Itoa(o.BaselineOutOfMemory)))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (r Result) cells() []string {
	mean := ""
	if r.Mean != nil {
		mean = exact(*r.Mean)
	}
	return slices.Concat(
		[]string{report.Cell(r.Where), r.Figure, report.Cell(r.Value)},
		[]string{strconv.Itoa(r.Pairs), strconv.Itoa(r.OutOfMemory), mean},
		r.Ratio.cells(), []string{string(r.Verdict)}, r.OracleShare.cells(), []string{yesOrNo(r.Clairvoyant)})
}

// yesOrNo spells a switch in words that a spreadsheet leaves alone.
func yesOrNo(on bool) string {
	if on {
		return "yes"
	}
	return "no"
}

func (e *Estimate) cells() []string {
	switch {
	case e == nil:
		return []string{"", "", ""}
	case e.Interval == nil:
		return []string{exact(e.Value), "", ""}
	}
	return []string{exact(e.Value), exact(e.Interval.Low), exact(e.Interval.High)}
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
