package experiment

import (
	"slices"
	"strconv"
)

// record is a row that any header can lay out. Two programs of one model can differ in their figures,
// since a collector that one of them adds brings its own kinds of pause.
type record struct {
	labels  []string // the varied values and the seed
	outcome string
	results map[string]string // by column
}

func (t *Table) record(run int) record {
	cells, _ := decodeLine(t.lines[run]) // every line was made by encodeLine
	outcome := len(t.keys()) + 1
	r := record{labels: cells[:outcome], outcome: cells[outcome], results: map[string]string{}}
	r.results[modelColumn] = strconv.Itoa(t.modelOf(cells))
	for i, name := range t.results() {
		r.results[name] = cells[outcome+1+i]
	}
	return r
}

// line lays a run out under the table's header. A figure that the run lacks is empty.
func (t *Table) line(run int, r record) string {
	cells := append(slices.Clip(r.labels), r.outcome)
	for _, name := range t.results() {
		cells = append(cells, r.results[name])
	}
	return encodeLine(append(cells, strconv.Itoa(run), strconv.Itoa(t.runs), strconv.Itoa(t.format), t.fingerprint))
}

// widen adds the figures that only another table has. The table must have no rows yet.
func (t *Table) widen(other *Table) {
	for _, name := range other.figures() {
		if !slices.Contains(t.figures(), name) {
			t.header = slices.Insert(slices.Clone(t.header), len(t.keys())+2+len(t.figures()), name)
		}
	}
}
