package experiment

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/sim"
)

// format is the version of the sweep files that this package writes, and the newest that it reads.
const format = 2

const (
	seedColumn    = "seed"
	outcomeColumn = "outcome"
	heapColumn    = "heap_bytes"
	versionColumn = "version"

	cpuColumn         = "gc_cpu_ms"
	stallColumn       = "stall_ms"
	longestStopColumn = "longest_stop_ms"

	modelColumn    = "model"
	minHeapColumn  = "min_heap_bytes"
	sourceColumn   = "source"
	settingsColumn = "settings"
	// clairvoyantColumn is "yes" for a run with a policy that knows more than a real one could.
	clairvoyantColumn = "clairvoyant"
	// flagsColumn is the part of a fingerprint that some files of format 1 keep apart.
	flagsColumn = "flags_checksum"

	// partialMark starts the last line of a sweep that has not finished.
	partialMark = "# partial"
)

// A file describes itself in columns, not in comments, so that any CSV reader opens it, and a row has
// the same bytes in a shard as in the whole sweep.
var (
	// statementColumns follow the figures, and say what was run. Format 1 has at most the first.
	statementColumns = []string{modelColumn, minHeapColumn, clairvoyantColumn, sourceColumn, settingsColumn}
	// trailer ends the header in every format.
	trailer = []string{"run", "runs", versionColumn, "experiment"}
)

// Table is the finished runs of one experiment: the content of a sweep file.
type Table struct {
	name string // of the file that it was read from
	// header is the varied keys, seed, outcome, the figures, the statement and the trailer.
	header []string
	lines  map[int]string // by run, from 1; a line of CSV is a third the size of its cells
	// partial is set when the file says that its sweep did not finish.
	partial bool

	// A file with no rows tells none of the rest.
	format        int
	runs          int // in the whole sweep
	fingerprint   string
	flagsChecksum string
	models        []int // that made the rows, in rising order
}

// Len returns the number of finished runs.
func (t *Table) Len() int { return len(t.lines) }

// keys returns the varied keys.
func (t *Table) keys() []string { return t.header[:slices.Index(t.header, seedColumn)] }

// results returns the columns between the outcome and the trailer: the figures and the statement.
func (t *Table) results() []string { return t.header[len(t.keys())+2 : len(t.header)-len(trailer)] }

// figures returns the columns of what was measured.
func (t *Table) figures() []string {
	results := t.results()
	if end := slices.Index(results, modelColumn); end >= 0 {
		return results[:end]
	}
	return results
}

func (t *Table) has(run int) bool { return t.lines[run] != "" }

func (t *Table) finished() []int { return slices.Sorted(maps.Keys(t.lines)) }

// missing returns those of the runs that the table lacks.
func (t *Table) missing(runs []int) []int { return slices.DeleteFunc(slices.Clone(runs), t.has) }

// Write writes the header and the rows in order.
func (t *Table) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(encodeLine(t.header)) // Flush reports any error
	for _, run := range t.finished() {
		_, _ = out.WriteString(t.lines[run])
	}
	return out.Flush()
}

func partialLine(finished, wanted int) string {
	return fmt.Sprintf("%s: %d of %d runs are finished\n", partialMark, finished, wanted)
}

func encodeLine(cells []string) string {
	var line strings.Builder
	out := csv.NewWriter(&line)
	_ = out.Write(cells) // a Builder cannot fail
	out.Flush()
	return line.String()
}

func decodeLine(line string) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(line))
	reader.TrimLeadingSpace = true
	cells, err := reader.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

// row is one finished run.
type row struct {
	values  []string  // of the varied keys
	ok      bool      // it did not run out of memory
	figures []float64 // in the order of [Table.figures]; NaN where the cell is empty
	model   int
	// clairvoyant is set if one of its policies knew more than a real one could.
	clairvoyant bool
}

func (t *Table) row(run int) row {
	cells, _ := decodeLine(t.lines[run]) // every line was made by encodeLine
	keys := len(t.keys())
	r := row{values: cells[:keys], ok: cells[keys+1] == string(sim.OK), model: t.modelOf(cells)}
	for i, value := range r.values {
		r.values[i] = strings.TrimPrefix(value, "'") // the guard against spreadsheet formulas
	}
	for _, cell := range cells[keys+2:][:len(t.figures())] {
		value, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			value = math.NaN()
		}
		r.figures = append(r.figures, value)
	}
	if at := slices.Index(t.header, clairvoyantColumn); at >= 0 {
		r.clairvoyant = strings.EqualFold(cells[at], yesOrNo(true))
	} else if at := slices.Index(t.keys(), SelectorKey); at >= 0 {
		r.clairvoyant = isOracle(r.values[at]) // the only such policy in a file of format 1
	}
	return r
}

// figure returns NaN for a column that the table lacks, which is -1.
func (r row) figure(column int) float64 {
	if column < 0 {
		return math.NaN()
	}
	return r.figures[column]
}

// configuration is the runs that differ only in their seed, in the order of the seeds.
type configuration []row

func (c configuration) values() []string { return c[0].values }

func (c configuration) clairvoyant() bool {
	return slices.ContainsFunc(c, func(r row) bool { return r.clairvoyant })
}

func (c configuration) outOfMemory() int {
	failed := 0
	for _, r := range c {
		if !r.ok {
			failed++
		}
	}
	return failed
}

func (c configuration) figure(index int) []float64 {
	sample := make([]float64, len(c))
	for i, r := range c {
		sample[i] = r.figure(index)
	}
	return sample
}

// most returns a figure's greatest value among the seeds, or NaN if one lacks it.
func (c configuration) most(column int) float64 { return slices.Max(c.figure(column)) }

// gives reports whether every seed completed, and has a figure.
func (c configuration) gives(column int) bool {
	return c.outOfMemory() == 0 && !math.IsNaN(c.most(column))
}

// mean returns that of a figure over the seeds, or nil unless all of them give it.
func (c configuration) mean(column int) *Estimate {
	if !c.gives(column) {
		return nil
	}
	return new(mean(c.figure(column)))
}

// deterministic reports whether every seed gave the same run.
func (c configuration) deterministic() bool {
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return !slices.ContainsFunc(c, func(r row) bool {
		return r.ok != c[0].ok || !slices.EqualFunc(r.figures, c[0].figures, same)
	})
}

// configurations groups the rows. The seed varies fastest, so each group is a stretch of them. Where
// the table has rows of several models, the model is a first value, so that no group has two.
func (t *Table) configurations() []configuration {
	var rows []row
	for _, run := range t.finished() {
		r := t.row(run)
		if len(t.models) > 1 {
			r.values = slices.Concat([]string{modelName(r.model)}, r.values)
		}
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.model - b.model })

	var groups []configuration
	for _, r := range rows {
		if last := len(groups) - 1; last >= 0 && slices.Equal(groups[last].values(), r.values) {
			groups[last] = append(groups[last], r)
		} else {
			groups = append(groups, configuration{r})
		}
	}
	return groups
}
