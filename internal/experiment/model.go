package experiment

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/prose"
)

//go:embed model.version
var modelVersion string

// model numbers the simulator's behaviour: it rises whenever a scenario gives other figures than
// before. A test pins some results to it, and raises it under -update.
func model() int {
	number, _ := strconv.Atoi(strings.TrimSpace(modelVersion))
	return number
}

// firstModel made the rows of a file that has no model column.
const firstModel = 1

// modelOf returns the model that made a row, or 0 if its cell is not a whole number.
func (t *Table) modelOf(cells []string) int {
	at := slices.Index(t.header, modelColumn)
	if at < 0 {
		return firstModel
	}
	number, _ := strconv.Atoi(cells[at])
	return number
}

func (t *Table) noteModel(number int) {
	if at, known := slices.BinarySearch(t.models, number); !known {
		t.models = slices.Insert(t.models, at, number)
	}
}

func modelName(number int) string { return "model " + strconv.Itoa(number) }

// madeBy names the models of the table's rows, as in "model 1 and model 2".
func (t *Table) madeBy() string {
	var names []string
	for _, number := range t.models {
		names = append(names, modelName(number))
	}
	return prose.List(names)
}

// ModelWarning says if this regionsim would not reproduce the rows. It is empty if it would.
func (t *Table) ModelWarning() string {
	if slices.Equal(t.models, []int{model()}) {
		return ""
	}
	warning := fmt.Sprintf("these rows were made by %s, and this regionsim has model %d, "+
		"so the same runs may give other figures now", t.madeBy(), model())
	if len(t.models) > 1 {
		warning += "; the column model says which row is which, and a plot keeps them apart"
	}
	return warning
}
