package explain_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/internal/observe/explain"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func drawn(t *testing.T, m explain.Map, p *sim.Pause) string {
	t.Helper()
	m.RegionSize = units.MiB
	var out strings.Builder
	require.NoError(t, m.Write(&out, p))
	return out.String()
}

// snapshots is a partial collection that touches only the first six of the given regions.
func snapshots(regions int) *sim.Pause {
	aged := func(age region.Age) sim.RegionState { return sim.RegionState{Kind: region.Aged, Age: age} }
	p := &sim.Pause{
		Kind: sim.Partial, Before: make([]sim.RegionState, regions), After: make([]sim.RegionState, regions),
		CollectionSet: []collectionset.Choice{
			{Region: 0, Reason: collectionset.ReasonNursery}, {Region: 1, Reason: collectionset.ReasonNursery},
			{Region: 2, Reason: collectionset.ReasonRateOfReturn},
		},
	}
	copy(p.Before, []sim.RegionState{{Kind: region.Eden}, {Kind: region.Eden}, aged(4), aged(12), {Kind: region.Leaf}})
	copy(p.After[3:], []sim.RegionState{aged(13), {Kind: region.Leaf}, aged(1)})
	return p
}

func TestMapReadsWithoutColor(t *testing.T) {
	plain := drawn(t, explain.Map{Width: 40}, snapshots(10))
	assert.Equal(t, `
Map of pause 0 (partial). A cell is one
region of 1 MiB, lowest address first.
Before    Chosen    After
EE4+L...  nnr--...  ...+L1..
..        ..        ..
Heap:   . free   0-9 age
        + age 10 or more   L array leaf
        E eden
Chosen: . free   - not chosen
        n nursery   r rate-of-return
`, plain)

	colored := drawn(t, explain.Map{Width: 40, Color: true}, snapshots(10))
	assert.NotEqual(t, plain, colored)
	assert.Equal(t, plain, regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(colored, ""))
}

func TestMapOfALargeHeapFitsAScreenAndKeepsTheRareChoice(t *testing.T) {
	got := drawn(t, explain.Map{Width: 100}, snapshots(100_000))
	assert.LessOrEqual(t, strings.Count(got, "\n"), 30)
	assert.NotRegexp(t, ".{101}", got)
	assert.Regexp(t, `\nE\.{31}  r\.{31}  `, got)
	assert.Contains(t, got, "A cell is 256 regions of 1 MiB;")
}
