package region_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// G1 takes young regions from the top of the heap and old ones from the bottom.
func ExampleTable_Take() {
	table := region.NewTable(8, units.MiB, numa.Config{Nodes: 1})
	eden, _ := table.Take(region.Request{Role: region.Role{Kind: region.Eden}, FromTop: true})
	old, _ := table.Take(region.Request{Role: region.Role{Kind: region.Old}})
	fmt.Println(eden, old, table.Count(region.Free))
	// Output: 7 0 6
}

func TestANodeIsSoughtOnlyToTheSearchDepth(t *testing.T) {
	take := func(table *region.Table, exhaustive bool) region.ID {
		id, _ := table.Take(region.Request{Role: region.Role{Kind: region.Eden}, Node: 0, Exhaustive: exhaustive})
		return id
	}
	table := region.NewTable(32, units.MiB, numa.Config{Nodes: 2, PageSize: 4 * units.KiB})
	// Each request leaves one more region of node 1 at the head of the list, and six are inspected.
	for _, want := range []region.ID{0, 2, 4, 6, 8, 10, 1} {
		require.Equal(t, want, take(table, false))
	}
	require.Equal(t, numa.HitRate{Hits: 6, Requests: 7}, table.Placement().Total())
	require.Equal(t, region.ID(12), take(table, false))
	require.Equal(t, region.ID(14), take(table, true))
}

func TestFindRunTakesTheLowestThatIsLongEnough(t *testing.T) {
	table := region.NewTable(10, units.MiB, numa.Config{Nodes: 1})
	for _, id := range []region.ID{1, 4, 8} {
		table.Assign(id, region.Role{Kind: region.Old})
	}
	for length, want := range map[int]region.ID{1: 0, 2: 2, 3: 5, 4: region.None} {
		first, found := table.FindRun(length)
		require.Equal(t, want, first)
		require.Equal(t, want != region.None, found)
	}
}

func TestRegionsAndKindsThatDoNotExistChangeNothing(t *testing.T) {
	const unknown region.Kind = 200
	table := region.NewTable(4, units.MiB, numa.Config{})
	for _, id := range []region.ID{region.None, 4} {
		table.Assign(id, region.Role{Kind: region.Old})
		require.Zero(t, table.Role(id))
	}
	table.Assign(0, region.Role{Kind: unknown})
	for _, kind := range []region.Kind{region.Free, unknown} {
		_, taken := table.Take(region.Request{Role: region.Role{Kind: kind}})
		require.False(t, taken)
	}
	_, found := table.FindRun(0)
	require.False(t, found)
	require.Zero(t, table.Count(unknown))
	require.Equal(t, 4, table.Count(region.Free))
}
