package region_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

func take(table *region.Table, kind region.Kind) region.ID {
	id, _ := table.Take(region.Request{Role: region.Role{Kind: kind}})
	return id
}

func TestShrinkingPassesOverRegionsInUse(t *testing.T) {
	table := region.ReserveTable(8, units.MiB, numa.Config{Nodes: 1})
	require.Equal(t, 4, table.Commit(4))
	table.Assign(2, region.Role{Kind: region.Old})
	require.Equal(t, 2, table.Uncommit(2))
	require.False(t, table.IsCommitted(1))
	require.Equal(t, region.ID(0), take(table, region.Old))
	require.Equal(t, region.None, take(table, region.Old))
	grown, _ := table.Take(region.Request{Role: region.Role{Kind: region.Old}, Grow: true})
	require.Equal(t, region.ID(1), grown)
	require.Equal(t, []int{3, 4}, []int{table.Committed(), table.PeakCommitted()})
}

func TestAStackHandsOutTheRegionFreedLast(t *testing.T) {
	table := region.NewTable(8, units.MiB, numa.Config{Nodes: 1})
	table.UseStacks()
	first, second := take(table, region.Eden), take(table, region.Eden)
	table.Assign(second, region.Role{})
	table.Assign(first, region.Role{})
	require.NotContains(t, []region.ID{first, second}, take(table, region.Leaf),
		"a leaf prefers a region that has held no objects")
	require.Equal(t, []region.ID{first, second}, []region.ID{take(table, region.Eden), take(table, region.Eden)})
}

func TestCountsAndWalksAgreeWithTheRoles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const regions = 70
		table := region.ReserveTable(regions, units.MiB, numa.Config{Nodes: rapid.IntRange(1, 3).Draw(t, "nodes")})
		if rapid.Bool().Draw(t, "stacks") {
			table.UseStacks()
		}
		kinds := rapid.SampledFrom([]region.Kind{region.Free, region.Eden, region.Old, region.Leaf})
		t.Repeat(map[string]func(*rapid.T){
			"commit":   func(t *rapid.T) { table.Commit(rapid.IntRange(0, 40).Draw(t, "n")) },
			"uncommit": func(t *rapid.T) { table.Uncommit(rapid.IntRange(0, 40).Draw(t, "n")) },
			"assign": func(t *rapid.T) {
				table.Assign(region.ID(rapid.IntRange(0, regions-1).Draw(t, "id")),
					region.Role{Kind: kinds.Draw(t, "kind")})
			},
			"take": func(t *rapid.T) {
				free, committed := table.Count(region.Free), table.Committed()
				require.Equal(t, free > 0, take(table, region.Old) != region.None)
				require.Equal(t, []int{max(0, free-1), committed}, []int{table.Count(region.Free), table.Committed()})
			},
			"": func(t *rapid.T) {
				var inUse, walked []region.ID
				free := 0
				for id := range region.ID(regions) {
					if table.Role(id).Kind != region.Free {
						inUse = append(inUse, id)
					} else if table.IsCommitted(id) {
						free++
					}
				}
				for id := range table.InUse() {
					walked = append(walked, id)
				}
				require.Equal(t, inUse, walked)
				require.True(t, slices.Equal(inUse, table.OfKind(region.Leaf, region.Eden, region.Old)))
				require.Equal(t, []int{free, free + len(inUse)}, []int{table.Count(region.Free), table.Committed()})
			},
		})
	})
}
