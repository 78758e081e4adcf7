package experiment

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
)

//go:embed model.version
var modelVersion string

// Model numbers the simulator's behaviour: it rises whenever a scenario gives other figures than
// before. A test pins some results to it, and raises it under -update.
func Model() int {
	number, _ := strconv.Atoi(strings.TrimSpace(modelVersion))
	return number
}

// firstModel made the rows of a file that has no model column.
const firstModel = 1

// Models counts the rows that each model made.
func (t *Table) Models() map[int]int {
	column := slices.Index(t.Figures(), modelColumn)
	counts := map[int]int{}
	for run := range t.lines {
		if column < 0 {
			counts[firstModel]++
		} else {
			counts[int(t.row(run).figures[column])]++
		}
	}
	return counts
}

// ModelWarning says which rows this regionsim would not reproduce. It is empty if there are none.
func (t *Table) ModelWarning() string {
	counts := t.Models()
	delete(counts, Model())
	if len(counts) == 0 {
		return ""
	}
	var parts []string
	for _, model := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s made by model %d", prose.Count(counts[model], "row"), model))
	}
	return fmt.Sprintf("the model has changed: %s holds %s, and this regionsim has model %d, so the same runs may give "+
		"other figures now; where rows of several models meet, the column %s says which is which",
		t.Name, prose.List(parts), Model(), modelColumn)
}

// predates reports whether a figure is missing from all the rows of an older model.
func (t *Table) predates(column int) bool {
	models := t.Models()
	if len(models) < 2 {
		return false
	}
	at := slices.Index(t.Figures(), modelColumn)
	for run := range t.lines {
		if figures := t.row(run).figures; !math.IsNaN(figures[column]) {
			delete(models, int(figures[at]))
		}
	}
	delete(models, Model())
	return len(models) > 0
}
