package numa_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/units"
)

// Requests for any node lower the overall ratio, because they can never be hits.
func ExampleMatrix() {
	m := numa.NewMatrix(2)
	m.Add(0, 0)
	m.Add(0, 1)
	m.Add(1, 1)
	m.Add(numa.Any, 0)
	fmt.Println(m.Total(), m.Total().Percent(), m.Row(1).Percent())
	// Output: {2 4} 50 100
}

func TestRegionsThatShareAPageShareANode(t *testing.T) {
	machine := numa.Config{Nodes: 2, PageSize: 2 * units.MiB}
	var nodes []numa.Node
	for index := range 6 {
		nodes = append(nodes, machine.NodeOfRegion(index, units.MiB))
	}
	require.Equal(t, []numa.Node{0, 0, 1, 1, 0, 0}, nodes)
	require.Equal(t, 12, machine.SearchDepth(units.MiB))
	require.Equal(t, 6, machine.SearchDepth(4*units.MiB))
}

func TestACloneKeepsItsCounts(t *testing.T) {
	m := numa.NewMatrix(2)
	m.Add(1, 0)
	clone := m.Clone()
	m.Add(1, 0)
	m.Add(7, 0)
	require.Equal(t, numa.HitRate{Requests: 1}, clone.Total())
	require.Equal(t, numa.HitRate{Requests: 2}, m.Total())
}
