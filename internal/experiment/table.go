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

// Version is the format of the sweep files that this package writes, and the newest that it reads.
const Version = 1

const (
	seedColumn    = "seed"
	outcomeColumn = "outcome"
	heapColumn    = "heap_bytes"
	regionColumn  = "region_bytes"
	versionColumn = "version"

	// The first release lacked these two. They follow the figures, and are numbers like them, so that
	// whatever read its files reads later ones.
	modelColumn = "model"
	flagsColumn = "flags_checksum"

	// partialMark starts the last line of a sweep that has not finished.
	partialMark = "# partial"
)

// trailer ends every header. A file describes itself in columns, not in comments, so that any CSV
// reader opens it, and a row has the same bytes in a shard as in the whole sweep.
var trailer = []string{"run", "runs", versionColumn, "experiment"}

// Table is the finished runs of one experiment: the content of a sweep file.
type Table struct {
	// Name is the file that the table was read from.
	Name string
	// Header is the varied keys, seed, outcome, the figures and the trailer.
	Header []string
	// Experiment is the fingerprint, and Runs the length of the whole sweep. A file with no rows
	// tells neither.
	Experiment string
	Runs       int
	// Partial is set when the file says that its sweep did not finish.
	Partial bool

	flagsChecksum string         // empty if no row has one
	lines         map[int]string // by run, from 1; a line of CSV is a third the size of its cells
}

// Len returns the number of finished runs.
func (t *Table) Len() int { return len(t.lines) }

// Keys returns the varied keys.
func (t *Table) Keys() []string { return t.Header[:slices.Index(t.Header, seedColumn)] }

// Figures returns the names of the numeric columns.
func (t *Table) Figures() []string { return t.Header[len(t.Keys())+2 : len(t.Header)-len(trailer)] }

func (t *Table) has(run int) bool { return t.lines[run] != "" }

func (t *Table) finished() []int { return slices.Sorted(maps.Keys(t.lines)) }

// missing returns those of the runs that the table lacks.
func (t *Table) missing(runs []int) []int { return slices.DeleteFunc(slices.Clone(runs), t.has) }

// Write writes the header and the rows in order.
func (t *Table) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(encodeLine(t.Header)) // Flush reports any error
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
	figures []float64 // in the order of [Table.Figures]; NaN where the cell is empty
}

func (t *Table) row(run int) row {
	cells, _ := decodeLine(t.lines[run]) // every line was made by encodeLine
	keys := len(t.Keys())
	r := row{values: cells[:keys], ok: cells[keys+1] == string(sim.OK)}
	for i, value := range r.values {
		r.values[i] = strings.TrimPrefix(value, "'") // the guard against spreadsheet formulas
	}
	for _, cell := range cells[keys+2 : len(cells)-len(trailer)] {
		value, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			value = math.NaN()
		}
		r.figures = append(r.figures, value)
	}
	return r
}

// configuration is the runs that differ only in their seed, in the order of the seeds.
type configuration []row

func (c configuration) values() []string { return c[0].values }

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
		sample[i] = r.figures[index]
	}
	return sample
}

// deterministic reports whether every seed gave the same run.
func (c configuration) deterministic() bool {
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return !slices.ContainsFunc(c, func(r row) bool {
		return r.ok != c[0].ok || !slices.EqualFunc(r.figures, c[0].figures, same)
	})
}

// configurations groups the rows. The seed varies fastest, so each group is a stretch of them.
func (t *Table) configurations() []configuration {
	var groups []configuration
	for _, run := range t.finished() {
		r := t.row(run)
		if last := len(groups) - 1; last >= 0 && slices.Equal(groups[last].values(), r.values) {
			groups[last] = append(groups[last], r)
		} else {
			groups = append(groups, configuration{r})
		}
	}
	return groups
}
