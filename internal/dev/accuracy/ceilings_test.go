package accuracy_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/tsv"
)

var accept = flag.Bool("accept", false, "with -update, admit new misses and raise the ceilings of worse ones")

const ceilingsFile = "../../../testdata/ceilings.tsv"

// miss names a figure of one run that is outside its limit.
type miss struct{ comparison, run, figure string }

// ceilings has the size of each miss, in the unit of its figure.
type ceilings map[miss]float64

// holdUnderCeilings fails if a comparison has a miss that is new or has grown. It also fails if one
// has shrunk, so that no ceiling is left with room to spare.
func holdUnderCeilings(t *testing.T, comparison string, today ceilings) {
	files.Lock()
	defer files.Unlock()
	stored := readCeilings(t)
	wanted := stored.replace(comparison, today)
	if worse := wanted.above(stored); len(worse) > 0 && !*accept {
		t.Errorf("the model is further from the JVM than it was:\n%s\nMend it, or admit that: %s -accept",
			strings.Join(worse, "\n"), howToUpdate)
		return
	}
	if *update {
		require.NoError(t, os.WriteFile(ceilingsFile, []byte(wanted.String()), 0o600))
	} else if exact {
		assert.Equal(t, wanted.String(), stored.String(), howToUpdate)
	}
}

func readCeilings(t *testing.T) ceilings {
	stored := ceilings{}
	for _, row := range tsv.Read(t, ceilingsFile) {
		stored[miss{row["comparison"], row["run"], row["figure"]}] = row.Float(t, "ceiling")
	}
	return stored
}

// replace returns the ceilings with those of one comparison set to today's errors, rounded up.
func (c ceilings) replace(comparison string, today ceilings) ceilings {
	replaced := maps.Clone(c)
	maps.DeleteFunc(replaced, func(m miss, _ float64) bool { return m.comparison == comparison })
	for m, size := range today {
		replaced[m] = math.Ceil(size)
	}
	return replaced
}

// above describes the misses that are larger than the stored ones allow.
func (c ceilings) above(stored ceilings) (worse []string) {
	for m, size := range c {
		if ceiling, known := stored[m]; !known {
			worse = append(worse, fmt.Sprintf("%s, %s: off by %v, and was within its limit", m.run, m.figure, size))
		} else if !(size <= ceiling) {
			worse = append(worse,
				fmt.Sprintf("%s, %s: off by %v, over its ceiling of %v", m.run, m.figure, size, ceiling))
		}
	}
	slices.Sort(worse)
	return worse
}

// String returns the text of the file.
func (c ceilings) String() string {
	var rows []string
	for m, ceiling := range c {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%v\n", m.comparison, m.run, m.figure, ceiling))
	}
	slices.Sort(rows)
	return "comparison\trun\tfigure\tceiling\n" + strings.Join(rows, "")
}

func TestAMissMayShrinkButNotGrow(t *testing.T) {
	known, fresh, others := miss{"a", "h2", "pauses"}, miss{"a", "h2", "cycles"}, miss{"b", "h2", "pauses"}
	stored := ceilings{known: 25, others: 30}
	worse := func(today ceilings) []string { return stored.replace("a", today).above(stored) }

	assert.Empty(t, worse(ceilings{known: 24.2}))
	assert.Equal(t, []string{"h2, pauses: off by 26, over its ceiling of 25"}, worse(ceilings{known: 25.1}))
	assert.Equal(t, []string{"h2, cycles: off by 3, and was within its limit"}, worse(ceilings{fresh: 3}))
	assert.Len(t, worse(ceilings{known: math.NaN()}), 1)
	assert.Equal(t, ceilings{others: 30}, stored.replace("a", nil), "a mended miss loses its ceiling")
}
