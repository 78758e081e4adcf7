package experiment

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/observe/report"
)

// failureMark follows a ratio that leaves out runs that ran out of memory.
const failureMark = "!"

func (c Comparison) writeOverall(w io.Writer) {
	blocks := c.matrix.blocks
	for i, b := range blocks {
		overall, needs := nthPart(c.Overall, i, len(blocks)), nthPart(c.Needs, i, len(blocks))
		switch {
		case !c.question.Brief:
			fmt.Fprintf(w, "\nOverall%s:\n", phrase(", with ", b.where))
		case b.where != "":
			fmt.Fprintf(w, "\nWith %s:\n", b.where)
		}
		if c.Programs() > 1 {
			c.writePrograms(w, b, overall)
			writeNeeds(w, b, needs)
			continue
		}
		if c.question.Brief {
			c.writeSizes(w, b)
		}
		writeRatios(w, overall)
		if len(needs) > 0 {
			fmt.Fprintln(w)
			for _, paragraph := range c.answer(b, needs) {
				fmt.Fprint(w, prose.Wrap("", paragraph, textWidth))
			}
		}
	}
}

// nthPart returns one of some equal parts of a list.
func nthPart[T any](list []T, n, parts int) []T {
	length := len(list) / parts
	return list[n*length:][:length]
}

func writeRow(w io.Writer, cells ...string) { fmt.Fprintln(w, strings.Join(cells, "\t")+"\t") }

// writeSizes writes the one program's figures, with a line for each side in each heap size.
func (c Comparison) writeSizes(w io.Writer, b block) {
	m, table := c.matrix, newColumns(w)
	fmt.Fprintln(w)
	writeRow(table, append([]string{"heap", c.Key}, c.question.Figures...)...)
	var shortages [][]Shortage
	for _, side := range b.sides {
		shortages = append(shortages, m.shortages(side.runs[0]))
	}
	for _, size := range m.ascending(b.sides[0].runs[0]) {
		heap := m.heap(b.sides[0].runs[0][size]).Rounded()
		if IsMultiple(m.sizes[size]) {
			heap = m.sizes[size] + ", " + heap
		}
		for i, side := range b.sides {
			cells := []string{heap, Marked(side.value, side.clairvoyant())}
			for _, figure := range c.question.Figures {
				cell := ""
				if mean := side.runs[0][size].mean(m.column(figure)); mean != nil {
					cell = report.Describe(figure).Spell(mean.Value)
				}
				cells = append(cells, cell)
			}
			writeRow(table, append(cells, string(shortages[i][size]))...)
			heap = ""
		}
	}
	table.Flush()
}

// writeRatios writes the one program's overall results, with a line for each figure and value.
func writeRatios(w io.Writer, overall []Overall) {
	table := newColumns(w)
	fmt.Fprintln(w)
	writeRow(table, "over all sizes", "", "ratio", "95% interval", "in single sizes", "verdict")
	for i, o := range overall {
		figure := "  " + o.Figure
		if i > 0 && o.Figure == overall[i-1].Figure {
			figure = ""
		}
		interval := ""
		if o.Ratio != nil && o.Ratio.Interval != nil {
			interval = o.intervalText()
		}
		writeRow(table, figure, o.Name(), o.marked(o.ratioText()), interval, o.extremes(), o.verdicts())
	}
	table.Flush()
}

func (o Overall) verdicts() string {
	if o.elsewhere == o.Verdict || o.elsewhere == Unknown {
		return string(o.Verdict)
	}
	return fmt.Sprintf("%s; else %s", o.Verdict, o.elsewhere)
}

func (o Overall) marked(text string) string {
	if o.Partial() {
		return strings.TrimSpace(text + " " + failureMark)
	}
	return text
}

// extremes spells the least and the greatest ratio among the heap sizes.
func (o Overall) extremes() string {
	var ratios []float64
	for _, ratio := range o.BySize {
		if ratio != nil {
			ratios = append(ratios, *ratio)
		}
	}
	if o.Ratio == nil || ratios == nil {
		return ""
	}
	return spellRatio(slices.Min(ratios)) + " to " + spellRatio(slices.Max(ratios))
}

// writePrograms writes a table for each figure, with a line for each program and a column for each value.
func (c Comparison) writePrograms(w io.Writer, b block, overall []Overall) {
	for i, figure := range c.question.Figures {
		table, heading := newColumns(w), []string{figure}
		for _, rival := range b.sides[1:] {
			heading = append(heading, Marked(rival.value, rival.clairvoyant()))
		}
		fmt.Fprintln(w)
		writeRow(table, heading...)
		group := AllPrograms
		for line := range slices.Chunk(nthPart(overall, i, len(c.question.Figures)), len(b.sides)-1) {
			if line[0].Group != group {
				group = line[0].Group
				writeRow(table, append([]string{string(group) + ":"}, make([]string, len(line))...)...)
			}
			writeScope(table, line)
		}
		table.Flush()
	}
}

// writeScope writes the line of one program, or the two lines of a group.
func writeScope(w io.Writer, line []Overall) {
	ratios, verdicts := []string{"  " + line[0].Program}, []string{"  verdict"}
	for _, o := range line {
		ratios, verdicts = append(ratios, o.cell()), append(verdicts, string(o.Verdict))
	}
	if line[0].Program != "" {
		writeRow(w, ratios...)
		return
	}
	ratios[0] = "  geometric mean"
	writeRow(w, ratios...)
	writeRow(w, verdicts...)
}

// cell spells the ratio with its interval, or the verdict if there is no ratio.
func (o Overall) cell() string {
	switch {
	case o.Ratio == nil:
		return o.marked(string(o.Verdict))
	case o.Ratio.Interval == nil:
		return o.marked(o.ratioText())
	}
	return o.marked(fmt.Sprintf("%.3f (%.3f-%.3f)", o.Ratio.Value, o.Ratio.Interval.Low, o.Ratio.Interval.High))
}

// writeNeeds writes the heap that each side needs, with a line for each program.
func writeNeeds(w io.Writer, b block, needs []Need) {
	if len(needs) == 0 {
		return
	}
	table, heading := newColumns(w), []string{"heap needed"}
	for _, need := range needs[:len(b.sides)] {
		heading = append(heading, need.name())
	}
	fmt.Fprintln(w)
	writeRow(table, heading...)
	for line := range slices.Chunk(needs, len(b.sides)) {
		cells := []string{"  " + line[0].Program, line[0].Amount()}
		for _, need := range line[1:] {
			cells = append(cells, need.Amount()+phrase(", ", need.times(line[0])))
		}
		writeRow(table, cells...)
	}
	table.Flush()
}
