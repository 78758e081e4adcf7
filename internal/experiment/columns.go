package experiment

import (
	"slices"
	"strconv"
)

// widen adds the figures that only another table has. The table must have no rows yet.
func (t *Table) widen(other *Table) {
	for _, name := range other.Figures() {
		if slices.Contains(t.Figures(), name) {
			continue
		}
		at := len(t.Figures())
		if model := slices.Index(t.Figures(), modelColumn); model >= 0 {
			at = model
		}
		t.Header = slices.Insert(slices.Clone(t.Header), len(t.Keys())+2+at, name)
	}
}

// cellsOf returns a run's labels, which are its values and its seed, its outcome, and its figures by name.
func (t *Table) cellsOf(run int) (labels []string, outcome string, figures map[string]string) {
	cells, _ := decodeLine(t.lines[run]) // every line was made by encodeLine
	at := len(t.Keys()) + 1
	figures = map[string]string{modelColumn: strconv.Itoa(firstModel)}
	for i, name := range t.Figures() {
		figures[name] = cells[at+1+i]
	}
	return cells[:at], cells[at], figures
}

// lineOf lays a run out under the table's header. A figure that the run lacks is empty.
func (t *Table) lineOf(run int, labels []string, outcome string, figures map[string]string) string {
	cells := append(slices.Clip(labels), outcome)
	for _, name := range t.Figures() {
		cells = append(cells, figures[name])
	}
	return encodeLine(append(cells, strconv.Itoa(run), strconv.Itoa(t.Runs), strconv.Itoa(Version), t.Experiment))
}
