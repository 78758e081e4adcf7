// Package numa owns the placement of regions, threads and GC workers on memory nodes, and
// HotSpot's statistics of how often a request for a node was met.
package numa

import "github.com/regionsim/regionsim/units"

// Node is the index of a memory node, from 0.
type Node int

// Any asks for memory on whichever node has some (G1NUMA::AnyNodeIndex).
const Any Node = -1

// MaxNodes is the most nodes that a machine may have.
const MaxNodes = 64

// Config describes the machine.
type Config struct {
	// Nodes is the number of memory nodes. One means no NUMA.
	Nodes int `yaml:"nodes"`
	// PageSize is the operating system's page. Regions that share a page share a node.
	PageSize units.Bytes `yaml:"page_size"`
}

// NodeOfRegion returns the node that holds the region at the given index: pages are dealt round
// the nodes in turn.
func (c Config) NodeOfRegion(index int, regionSize units.Bytes) Node {
	return c.NodeOfThread(index / c.regionsPerPage(regionSize))
}

// NodeOfThread returns the node to which a mutator thread or a GC worker is bound.
func (c Config) NodeOfThread(index int) Node { return Node(uint(index) % uint(max(1, c.Nodes))) }

// SearchDepth returns how many free regions a request inspects before it settles for another
// node (G1NUMA::max_search_depth).
func (c Config) SearchDepth(regionSize units.Bytes) int {
	return 3 * c.regionsPerPage(regionSize) * c.Nodes
}

func (c Config) regionsPerPage(regionSize units.Bytes) int {
	return int(max(1, c.PageSize/max(1, regionSize)))
}
